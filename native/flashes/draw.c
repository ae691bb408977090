/* Begins a meter's drawing, on a ground that moves with the camera, and measures its area. */
#include "pen.h"

void start_drawing(OomphMeter *meter) {
    /* Off the lines of the grid, so that a thin straight beam cannot run between the samples. */
    for (int j = 0; j < ROWS; j++) meter->nudge_x[j] = fmodf(0.3f + 0.7548777f * (float)j, 1);
    for (int i = 0; i < COLUMNS; i++) meter->nudge_y[i] = fmodf(0.3f + 0.618034f * (float)i, 1);
    meter->view.size[0] = 16, meter->view.size[1] = 9;
    oomph_meter_move(meter, 0, 0, 0, 1);
    oomph_meter_clear(meter);
    memcpy(meter->shown, meter->drawing, sizeof meter->shown);
}

/* For a distance from the middle of the picture, in fields. A block just fits in one, so that a
 * zoom or a blur moves all of its edges the same way there. */
static inline bool is_on_block(float distance) {
    const float side = 0.9f, period = 1.5f;
    const float turns = within((fabsf(distance) + side / 2) / period, 0, 1e3f);
    return turns - (float)(int)turns < side / period;
}

/* Finds which samples then show a block of the patterned ground. */
void oomph_meter_move(OomphMeter *meter, float right, float up, float roll, float zoom) {
    const Camera camera = {right, up, roll, zoom};
    if (!memcmp(&camera, &meter->camera, sizeof camera)) return;
    meter->camera = camera;
    const float stretch = stretch_of(&meter->view);
    const float cos = cosf(roll * DEGREE) / zoom, sin = sinf(roll * DEGREE) / zoom;
    for (int j = 0; j < ROWS; j++)
        for (int i = 0; i < COLUMNS; i++) {
            const float x = ((float)i + meter->nudge_x[j] - COLUMNS / 2) * stretch,
                        y = (float)j + meter->nudge_y[i] - ROWS / 2;
            const float across = (x * cos + y * sin + right * ROWS) * (3 / stretch / COLUMNS),
                        down = (y * cos - x * sin - up * ROWS) * (3.f / ROWS);
            Overlay *blank = meter->blank + j * COLUMNS + i;
            blank->ground = 255, blank->on_block = is_on_block(across) && is_on_block(down);
        }
}

void oomph_meter_look(OomphMeter *meter, const OomphViewpoint *view, bool hud) {
    meter->view = *view, meter->on_hud = hud;
}

void oomph_meter_clear(OomphMeter *meter) {
    memcpy(meter->drawing, meter->blank, sizeof meter->blank);
}

void oomph_meter_put_under(OomphMeter *meter) {
    memcpy(meter->under, meter->drawing, sizeof meter->under);
    oomph_meter_clear(meter);
}

void oomph_meter_areas(OomphMeter *meter) {
    int drawn[BLOCKS] = {0};
    for (int i = 0; i < SAMPLES; i++) {
        const Overlay o = meter->drawing[i];
        const int faint = (int)(255 * FAINT);
        const bool lit = o.color[0] > faint || o.color[1] > faint || o.color[2] > faint;
        if (lit || o.ground < 255 - faint) drawn[block_of(i)]++;
    }
    for (int field = 0; field < FIELDS; field++) {
        int sum = 0;
        for (int i = 0; i < FIELD_WIDTH * FIELD_HEIGHT; i++) sum += drawn[block_in(field, i)];
        meter->told.area[field] = (float)sum / FIELD_SAMPLES;
    }
}
