/* Plans the passes for a frame's effects, and leaves the work on pixels to a path's kernels.
 *
 * A blurred picture has no fine detail to keep, so it is shrunk first and enlarged last, and
 * every other effect runs on the small copy. */
#include "copies.h"
#include "crew.h"

enum { FIRST_SPARE, SECOND_SPARE, SMALL, WIDENED, UNDITHERED, SCRATCH_IMAGES };
enum { CROWD = 500 }; /* quads, from which it pays to keep stamps */

static const float LUMA[3] = {38 / 128.f, 75 / 128.f, 15 / 128.f}; /* Rec. 601 */
static const float LARGEST_GAIN = 12;  /* what the grade's 16 bits can hold */
static const float LEAST_SIGMA = 0.3f; /* a narrower blur changes no pixel */

static size_t row_words(int width) { return (size_t)(width + 15) / 16 * 16 + 3 * MARGIN; }
static size_t image_words(int width, int height) { return row_words(width) * (size_t)(height + 2); }

static size_t images_end(int width, int height) {
    return OOMPH_CREW * WORK_ROWS * row_words(width) + SCRATCH_IMAGES * image_words(width, height);
}

uint64_t oomph_pixels_scratch(int32_t width, int32_t height) {
    return images_end(width, height) + (sizeof(Stamps) + 63) / 64 * 16;
}

/* An image in scratch, `factor` times smaller than `like`. Slots are the size of `like`, so a blur's
 * small images share memory that earlier frames have used: the first touch of a page is slow. */
static Image scratch_image(const OomphPicture *picture, uint32_t *scratch, int slot, Image like,
                           int factor) {
    scratch += OOMPH_CREW * WORK_ROWS * row_words(picture->width) + MARGIN;
    scratch += (size_t)slot * image_words(like.width, like.height);
    const int width = (like.width + factor - 1) / factor,
              height = (like.height + factor - 1) / factor;
    return (Image){(uint8_t *)scratch, width, height, (ptrdiff_t)(4 * row_words(width))};
}

static Job job_for(const OomphPicture *picture, uint32_t *scratch, int factor, int member) {
    const float scale = 1 / (float)factor;
    Job job = {.crisp = picture->crisp && factor == 1, .scale = scale};
    job.centre_x = (float)picture->width * scale / 2,
    job.centre_y = (float)picture->height * scale / 2;
    for (int i = 0; i < 3; i++) job.rgb[i] = picture->rgb[i] & 3;
    for (int i = 0; i < WORK_ROWS; i++)
        job.rows[i] =
            scratch + MARGIN + (size_t)(member * WORK_ROWS + i) * row_words(picture->width);
    return job;
}

/* The kernels want four bytes a pixel, so a picture of three is widened and narrowed again. */
static Image open_picture(const OomphPicture *picture, uint32_t *scratch) {
    const Image image = {picture->pixels, picture->width, picture->height, picture->pitch};
    if (picture->pixel_bytes == 4) return image;
    const Image wide = scratch_image(picture, scratch, WIDENED, image, 1);
    for (int y = 0; y < image.height; y++) {
        const uint8_t *from = row_of(image, y);
        uint8_t *to = row_of(wide, y);
        for (int x = 1; x < image.width; x++, from += 3, to += 4) memcpy(to, from, 4);
        memcpy(to, from, 3);
    }
    return wide;
}

static void close_picture(const OomphPicture *picture, Image wide) {
    for (int y = 0; picture->pixel_bytes == 3 && y < wide.height; y++) {
        const uint8_t *from = row_of(wide, y);
        uint8_t *to = picture->pixels + (ptrdiff_t)y * picture->pitch;
        for (int x = 1; x < wide.width; x++, from += 4, to += 3) memcpy(to, from, 4);
        memcpy(to, from, 3);
    }
}

static void amplify(const Job *job, Image image, float gain) {
    const int times = (int)(clamp_float(gain, 0, 100) * 256);
    for (int y = job->top; y < job->bottom; y++) {
        uint8_t *row = row_of(image, y);
        for (int i = 0; i < 4 * image.width; i++)
            row[i] = (uint8_t)clamp_int(row[i] * times >> 8, 0, 255);
    }
}

/* How many times smaller to blur. Any smaller, and the small copy's pixels would show, and large
 * ones show sooner. */
static int factor_for(float sigma) {
    return sigma >= 24 ? 16 : sigma >= 12 ? 8 : sigma >= 3.9f ? 4 : sigma >= 1.95f ? 2 : 1;
}

/* Shrinking and enlarging blur too, with a variance of a quarter of a small pixel. */
static float sigma_left(float sigma, int factor) {
    sigma = clamp_float(sigma / (float)factor, 0, MOST_TAPS / 2);
    return factor == 1 ? sigma : sqrtf(clamp_float(sigma * sigma - 0.25f, 0.25f, INFINITY));
}

/* Saturation, contrast, brightness, tint and fade are all linear, so they fold into one step. */
static Grade grade_for(const Job *job, const OomphEffects *e) {
    const float vivid = 1 + clamp_float(e->saturation, -1, 2),
                steep = 1 + clamp_float(e->contrast, -1, 2);
    const float lift = 255 * ((1 - steep) / 2 + clamp_float(e->brightness, -1, 1));
    const float fade = clamp_float(e->fade, 0, 1), largest = fmaxf(1, vivid) * fmaxf(1, steep);
    Grade grade = {.active = vivid != 1 || steep != 1 || lift != 0 || fade > 0};
    grade.mixes = vivid != 1;
    const int alpha = (6 - job->rgb[0] - job->rgb[1] - job->rgb[2]) & 3;
    grade.own[alpha] = 1, grade.high[alpha] = 255;
    grade.vignette = clamp_float(e->vignette, 0, 1);
    for (int i = 0; i < 3; i++) {
        const int byte = job->rgb[i];
        const float gain =
            clamp_float(e->tint[i], 0, fminf(4, LARGEST_GAIN / largest)) * (1 - fade);
        const float veil = 255 * fade * clamp_float(e->fade_color[i], 0, 1),
                    room = 255 * (1 - fade);
        grade.active |= gain != 1;
        grade.luma[byte] = LUMA[i];
        grade.own[byte] = gain * steep * vivid;
        grade.grey[byte] = gain * steep * (1 - vivid);
        grade.lift[byte] = gain * lift + veil;
        grade.low[byte] = veil, grade.high[byte] = veil + room;
        grade.edge[byte] = veil + room * clamp_float(e->vignette_color[i], 0, 1);
    }
    return grade;
}

/* One thread's way through the passes. Those that cannot work in place go to and fro between two
 * spare images, so the picture may be in any of three. */
typedef struct {
    const Kernels *kernels;
    const OomphPicture *picture;
    uint32_t *scratch;
    Job job;
    Worker worker;
    Image whole; /* the game's picture */
    Image home;  /* that, or a small copy of it */
    Image now;   /* where the last pass left its result */
} Passes;

/* Runs the statement that follows on each band of an image that falls to this thread. */
#define OVER(image) while (next_band(&p->worker, &p->job, (image).height))

static bool same(Image a, Image b) { return a.pixels == b.pixels; }

/* The spare image that is not in use, `factor` times smaller than the picture. */
static Image spare(const Passes *p, int factor) {
    const bool first = !same(p->now, scratch_image(p->picture, p->scratch, FIRST_SPARE, p->now, 1));
    return scratch_image(p->picture, p->scratch, first ? FIRST_SPARE : SECOND_SPARE, p->now,
                         factor);
}

static void copy_to(Passes *p, Image to) {
    if (!same(p->now, to)) OVER(to) copy(&p->job, p->now, to);
    p->now = to;
}

/* For a kernel that reads beyond its source. */
static void copy_to_scratch(Passes *p) {
    if (same(p->now, p->whole)) copy_to(p, spare(p, 1));
}

static bool can_be_sampled(Image image) {
    const bool in_words = ((uintptr_t)image.pixels | (uintptr_t)image.pitch) % 4 == 0;
    return in_words && image.width > 1 && image.height > 1;
}

/* The camera, shockwaves and the ripple. */
static void move(Passes *p, const OomphEffects *e) {
    const float x = e->offset[0] * p->job.scale, y = e->offset[1] * p->job.scale;
    const bool shifts = x != 0 || y != 0, rings = e->ring_count > 0;
    const bool bends = e->roll != 0 || e->zoom != 1 || e->ripple != 0 || x != floorf(x) ||
                       y != floorf(y) || fabsf(x) + fabsf(y) > 3e4f;
    if (!(bends || shifts || rings)) return;
    if ((bends || rings) && !can_be_sampled(p->now)) copy_to_scratch(p);
    const Image from = p->now, to = spare(p, 1);
    OVER(to) {
        if (shifts && !bends) slide(&p->job, from, to, (float[]){x, y});
        if (bends || rings) p->kernels->warp(&p->job, from, to, e, !bends);
    }
    if (bends || shifts)
        p->now = to;
    else
        OVER(to) copy_rings(&p->job, to, from, e);
}

static void split_colors(Passes *p, float pixels, bool last) {
    copy_to_scratch(p);
    const Image to = last && !same(p->now, p->home) ? p->home : spare(p, 1);
    const float corner = hypotf((float)p->whole.width, (float)p->whole.height) / 2;
    OVER(to) p->kernels->split(&p->job, p->now, to, pixels / corner);
    p->now = to;
}

/* Light changes slowly across a picture, so it is summed on a small map. With no darkness, only the
 * box round the lights is touched. If it is the `last` pass, it leaves the picture at home. */
static void cast_light(Passes *p, const OomphEffects *e, bool last) {
    const bool dark = e->darkness[0] > 0 || e->darkness[1] > 0 || e->darkness[2] > 0;
    const float scale = p->job.scale, size[] = {(float)p->now.width, (float)p->now.height};
    float low[] = {dark ? 0 : size[0], dark ? 0 : size[1]};
    float high[] = {dark ? size[0] : 0, dark ? size[1] : 0}, smallest = INFINITY;
    for (int i = 0; i < clamp_int(e->light_count, 0, OOMPH_MOST_LIGHTS); i++) {
        const float radius = e->lights[i].radius * scale, at[] = {e->lights[i].x, e->lights[i].y};
        smallest = fminf(smallest, radius);
        for (int axis = 0; axis < 2; axis++) {
            low[axis] = fminf(low[axis], fmaxf(at[axis] * scale - radius - 8, 0));
            high[axis] = fmaxf(high[axis], fminf(at[axis] * scale + radius + 8, size[axis]));
        }
    }
    const int corner[] = {(int)low[0] & ~7, (int)low[1] & ~7};
    Image box = {NULL, (int)high[0] - corner[0], (int)high[1] - corner[1], p->now.pitch};
    if (box.width <= 0 || box.height <= 0) return;
    box.pixels = row_of(p->now, corner[1]) + 4 * corner[0];
    int factor = 8;
    while (factor > (size[1] < 540 ? 1 : 2) && smallest < 6.f * (float)factor) factor /= 2;
    Image map = spare(p, 1);
    map.width = (box.width + factor - 1) / factor, map.height = (box.height + factor - 1) / factor;
    OVER(map) p->kernels->map_lights(&p->job, map, factor, corner, e);
    const Image to = last ? p->home : p->now;
    const Image lit = {row_of(to, corner[1]) + 4 * corner[0], box.width, box.height, to.pitch};
    OVER(box) p->kernels->light(&p->job, box, lit, map, factor);
    if (!same(p->now, to)) OVER(to) copy_around(&p->job, p->now, to, corner, box);
    p->now = to;
}

static void blur_picture(Passes *p, float sigma) {
    copy_to_scratch(p);
    const Image to = same(p->now, p->home) ? spare(p, 1) : p->home;
    OVER(to) p->kernels->blur(&p->job, p->now, to, sigma);
    p->now = to;
}

/* Bloom, the grade, the vignette and the fade. They leave the picture at home. */
static void change_colors(Passes *p, const OomphEffects *e, const Grade *grade) {
    Glow glow = {0};
    if (e->bloom > 0) {
        const float sigma = e->bloom_sigma * p->job.scale;
        const int threshold = (int)clamp_float(e->bloom_threshold * 255, 0, 254);
        glow.factor = clamp_int(factor_for(sigma), 2, 16);
        const Image bright = glow.image = spare(p, glow.factor);
        glow.image.pixels = row_of(bright, bright.height + 1); /* each is a quarter at most */
        OVER(bright) p->kernels->shrink(&p->job, p->now, bright, glow.factor, threshold);
        OVER(bright) {
            p->kernels->blur(&p->job, bright, glow.image, sigma_left(sigma, glow.factor));
            amplify(&p->job, glow.image, e->bloom);
        }
    }
    if (glow.factor || grade->active || grade->vignette > 0) {
        OVER(p->home)
        p->kernels->finish(&p->job, p->now, p->home, glow.factor ? &glow : NULL, grade);
        p->now = p->home;
    }
    copy_to(p, p->home);
}

/* The fade has been drawn already, so the shapes that belong under it take on its colour. */
static void draw_shapes(Passes *p, const OomphEffects *e) {
    if (e->speed_lines > 0 || e->letterbox >= 1) {
        OomphEffects faded = *e;
        const float fade = clamp_float(e->fade, 0, 1);
        for (int i = 0; i < 3; i++) {
            faded.speed_color[i] += (e->fade_color[i] - e->speed_color[i]) * fade;
            faded.letterbox_color[i] += (e->fade_color[i] - e->letterbox_color[i]) * fade;
        }
        OVER(p->whole) {
            if (e->speed_lines > 0) p->kernels->speed_lines(&p->job, p->whole, &faded);
            oomph_letterbox(&p->job, p->whole, &faded);
        }
    }
    if (e->curtain > 0) OVER(p->whole) p->kernels->curtain(&p->job, p->whole, e);
}

/* The filters that imitate a display. */
static void show_on_display(Passes *p, const OomphEffects *e) {
    const Image whole = p->whole;
    if (e->pixelate >= 2) {
        /* Two lines of the grid cross at the centre, so blocks that grow spread from there. */
        const int side = (int)fminf(e->pixelate, OOMPH_LARGEST_SIDE);
        const int corner[] = {(whole.width / 2 % side - side) % side,
                              (whole.height / 2 % side - side) % side};
        const Image blocks = {.height = (whole.height - corner[1] + side - 1) / side};
        OVER(blocks) oomph_pixelate(&p->job, whole, side, corner);
    }
    if (e->slice_count > 0) OVER(whole) oomph_glitch(&p->job, whole, e);
    if (!(e->crt > 0)) return;
    if (e->crt_curvature > 0) {
        if (!can_be_sampled(whole)) copy_to_scratch(p);
        const Image to = spare(p, 1);
        OVER(to) p->kernels->curve(&p->job, p->now, to, clamp_float(e->crt_curvature, 0, 1));
        p->now = to;
    }
    OVER(whole) p->kernels->scanlines(&p->job, p->now, whole, e);
}

void oomph_pixels_apply(OomphPath path, const OomphPicture *picture, const OomphEffects *effects,
                        uint32_t *scratch, OomphCrew *crew, int32_t member) {
    if (picture->pixel_bytes == 3 && member) return; /* widening it is not shared */
    const Job sharp = job_for(picture, scratch, 1, member);
    const Image whole = open_picture(picture, scratch);
    Passes *p =
        &(Passes){kernels_for(path), picture, scratch, sharp, {.crew = crew}, whole, whole, whole};
    p->worker.band = take_band(&p->worker);

    const bool dithers = effects->color_count > 0, blurs = effects->blur >= LEAST_SIGMA;
    const Image undithered = scratch_image(picture, scratch, UNDITHERED, whole, 1);
    if (dithers) { /* it needs the picture as it is once it has moved, and before anything else */
        move(p, effects);
        copy_to(p, whole);
        OVER(whole) copy(&p->job, whole, undithered);
    }
    const int factor = factor_for(effects->blur);
    if (factor > 1) {
        p->job = job_for(picture, scratch, factor, member);
        const Image small = scratch_image(picture, scratch, FIRST_SPARE, whole, factor);
        p->now = p->home = scratch_image(picture, scratch, SMALL, small, 1);
        OVER(p->home) p->kernels->shrink(&p->job, whole, p->home, factor, 0);
    }
    if (!dithers) move(p, effects);
    if (effects->chromatic != 0) split_colors(p, effects->chromatic, !blurs);
    const Grade grade = grade_for(&p->job, effects);
    cast_light(p, effects, !(blurs || effects->bloom > 0 || grade.active || grade.vignette > 0));
    if (blurs) blur_picture(p, sigma_left(effects->blur, factor));
    change_colors(p, effects, &grade);
    if (factor > 1) OVER(whole) p->kernels->enlarge(&p->job, p->home, whole, factor);
    p->job = sharp, p->now = p->home = whole;
    draw_shapes(p, effects);
    if (dithers) OVER(whole) oomph_dither(&p->job, whole, undithered, effects);
    show_on_display(p, effects);
    if (!member) await_earlier_passes(&p->worker);
    close_picture(picture, whole);
}

void oomph_pixels_quads(OomphPath path, const OomphPicture *picture, const OomphQuads *quads,
                        uint32_t *scratch) {
    const Job job = job_for(picture, scratch, 1, 0);
    const Image image = open_picture(picture, scratch);
    Stamps *stamps = NULL;
    if (quads->count >= CROWD) {
        stamps = (Stamps *)(scratch + images_end(picture->width, picture->height));
        memset(stamps->slots, 0, sizeof stamps->slots);
        stamps->used = 0;
    }
    kernels_for(path)->quads(&job, image, quads, stamps,
                             scratch_image(picture, scratch, FIRST_SPARE, image, 1));
    close_picture(picture, image);
}

double oomph_pixels_quads_area(const float *rows, int32_t stride, int32_t count) {
    double twice = 0;
    for (int i = 0; i < count; i++) {
#define CORNER(corner, axis) rows[(ptrdiff_t)(OOMPH_CORNERS + 3 * (corner) + (axis)) * stride + i]
        twice += fabsf((CORNER(2, 0) - CORNER(0, 0)) * (CORNER(3, 1) - CORNER(1, 1)) -
                       (CORNER(2, 1) - CORNER(0, 1)) * (CORNER(3, 0) - CORNER(1, 0)));
#undef CORNER
    }
    return twice / 2;
}
