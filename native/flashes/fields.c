/* Counts the opposing changes of each field, and says when there are too many.
 *
 * A field changes when, within a tenth of a second, enough more of its samples rise than fall, or
 * the reverse. So the detail that moves about within an explosion cancels out, and the whole is one
 * flash. A pattern that switches over at once would cancel out too, so a field also changes when
 * enough samples turn in a frame that follows a far stiller one. It may change six times a second.
 */
#include "meter.h"

/* WCAG has a quarter. A little less covers the pixels between the samples. The margin widens after
 * three quick changes under screen effects, which the grid shows only roughly. It widens again in a
 * wary field, because what is being held back comes as near to the limit as it may. */
enum {
    LARGE = 23 * FIELD_SAMPLES / 100,
    LARGE_IF_QUICK = 17 * FIELD_SAMPLES / 100,
    LARGE_IF_WARY = 11 * FIELD_SAMPLES / 100
};
enum { ABRUPT = 4 }; /* times as many turns as in the frame before */

typedef struct {
    double memory; /* seconds for which a change counts */
    double gap;    /* seconds from the start of one flash to the next, at least */
} Pace;

/* A field is wary for a while after it has refused what came faster than EVEN. It then spreads its
 * flashes out, and leaves a margin for those that end sooner on the real picture. */
static const Pace USUAL = {SECOND, 0}, EVEN = {SECOND, 0.33}, WARY = {1.2, 0.42};
static const double WARY_FOR = 1.5;
static const double MOMENT = 0.016;
static const double SHORT_WAIT = 0.334; /* how long a flash may be made to stay */
static const double EARLY = 0.05, QUICK = 0.3;
static const double FLICKER = 0.09; /* between flashes so brief that one change is easily missed */

uint64_t oomph_meter_bytes(void) { return sizeof(OomphMeter); }

OomphFields *oomph_meter_start(OomphMeter *meter) {
    start_drawing(meter);
    start_samples(meter);
    start_greys(meter);
    for (History *past = meter->history; past < meter->history + FIELDS; past++) {
        past->wary_until = past->closed_until = -INFINITY;
        for (int g = 0; g < GROUNDS; g++)
            for (int i = 0; i < MOST_CHANGES; i++) past->changes[g][i] = -INFINITY;
    }
    return &meter->told;
}

void oomph_meter_advance(OomphMeter *meter, double now) {
    const int64_t first = (int64_t)(meter->now / MOMENT) + 1, last = (int64_t)(now / MOMENT);
    for (int64_t moment = last; moment >= first && moment > last - MOMENTS; moment--)
        memcpy(meter->lately[moment % MOMENTS], meter->level, sizeof meter->level);
    meter->again = now == meter->now, meter->now = now;
}

/* When it may next change. A flash may begin only if it can soon end, or the picture would stick at
 * its peak. */
static double free_at(const double changes[MOST_CHANGES], Pace pace, bool begins) {
    const double to_end = changes[MOST_CHANGES - 1] + pace.memory;
    const double to_begin = changes[MOST_CHANGES - 2] + pace.memory - SHORT_WAIT;
    return begins ? fmax(to_end, fmax(to_begin, changes[1] + pace.gap)) : to_end;
}

bool may_change(const OomphMeter *meter, const double changes[MOST_CHANGES], bool begins) {
    return meter->now >= free_at(changes, USUAL, begins);
}

static Pace pace_of(const OomphMeter *meter, const History *past) {
    return meter->now < past->wary_until ? WARY : USUAL;
}

/* When a flash may begin on every ground. It is a little early, because a flash starts sooner on
 * one ground than on another. */
static double all_free_at(const OomphMeter *meter, const History *past) {
    double at = past->closed_until;
    for (int g = 0; g < GROUNDS; g++)
        at = fmax(at, free_at(past->changes[g], pace_of(meter, past), true));
    return at - EARLY;
}

/* Whether a ground between these may have had three flashes: one of these has had three in quick
 * succession, or has just had two where another had fewer. So may a field with two tones in it, if
 * screen effects have just moved them opposite ways twice. */
static bool is_in_doubt(const OomphMeter *meter, int field, int ground) {
    const History *past = meter->history + field;
    bool two = false, fewer = false, up = false, down = false;
    for (int g = 0; g < GROUNDS; g++) {
        const double *changes = past->changes[g];
        if (meter->now < free_at(changes, USUAL, false) && changes[1] - changes[3] < QUICK)
            return true;
        const bool twice = meter->now - changes[3] < QUICK;
        /* Any sooner is the same event, unless this is the one that changes, and it flickers. */
        const bool flickers = g == ground && changes[1] - changes[3] < FLICKER;
        two |= twice && (flickers || meter->now - changes[0] > 2 * EARLY);
        fewer |= !twice && meter->now - changes[0] < QUICK;
        if (twice && g < BY_REDNESS) *(meter->heading[field][g] > 0 ? &up : &down) = true;
    }
    return (two && fewer) || (up && down && meter->filtered);
}

void oomph_meter_spent(OomphMeter *meter) {
    for (int i = 0; i < FIELDS; i++)
        meter->told.spent[i] = meter->now < all_free_at(meter, meter->history + i);
}

/* Puts the sum of each run of `length` items in `out`, which may be where the items are. */
static inline void sum_runs(const Sums *items, int count, int length, int stride, Sums *out,
                            int out_stride) {
    Sums sum = {0};
    for (int i = 0; i < count; i++) {
        const Sums next = items[i * stride];
        sum.rises += next.rises, sum.falls += next.falls, sum.departures += next.departures;
        const int first = i - length + 1;
        if (first < 0) continue;
        const Sums old = items[first * stride];
        out[first * out_stride] = sum;
        sum.rises -= old.rises, sum.falls -= old.falls, sum.departures -= old.departures;
    }
}

static void sum_fields(Sums *blocks, Sums *fields) {
    for (Sums *row = blocks; row < blocks + BLOCKS; row += BLOCKS_ACROSS)
        sum_runs(row, BLOCKS_ACROSS, FIELD_WIDTH, 1, row, 1);
    for (int x = 0; x < FIELDS_ACROSS; x++)
        sum_runs(blocks + x, BLOCKS_DOWN, FIELD_HEIGHT, BLOCKS_ACROSS, fields + x, FIELDS_ACROSS);
}

typedef uint16_t Wrapping __attribute__((vector_size(sizeof(Levels)), aligned(8)));

/* How large a rise and a fall the drawing would take a field to, if it moves it that way at all. */
static inline void find_swings(const OomphMeter *meter, int field, Levels *rise, Levels *fall) {
    const Sums sums = meter->sums[field];
    const Levels net = sums.rises - sums.falls;
    Levels up = {0}, down = {0};
    for (int i = 0; i < MOMENTS; i++) {
        const Levels since =
            (Levels)((Wrapping)meter->level[field] - (Wrapping)meter->lately[i][field]);
        up = higher(up, since), down = lower(down, since);
    }
    const Levels abrupt = sums.rises + sums.falls > ABRUPT * meter->stir[field];
    *rise = higher((net > 0) & (up + net), abrupt & sums.rises);
    *fall = higher((net < 0) & -(down + net), abrupt & sums.falls);
}

/* Until now it kept only a narrow margin, so the real picture may have made changes that it missed.
 * It begins no flash until the first of those that it did see is forgotten. */
static void make_wary(History *past, double now) {
    if (now >= past->wary_until) {
        double first = INFINITY;
        for (int g = 0; g < GROUNDS; g++)
            for (int i = 0; i < MOST_CHANGES && now - past->changes[g][i] < SECOND; i++)
                first = fmin(first, past->changes[g][i]);
        if (first <= now) past->closed_until = first + WARY.memory;
    }
    past->wary_until = now + WARY_FOR;
}

/* So does each field that shares half of its width and height, since a real one may lie between. */
static void grow_wary(OomphMeter *meter, int field) {
    for (int dy = -FIELD_HEIGHT / 2; dy <= FIELD_HEIGHT / 2; dy++)
        for (int dx = -FIELD_WIDTH / 2; dx <= FIELD_WIDTH / 2; dx++) {
            const int x = field % FIELDS_ACROSS + dx, y = field / FIELDS_ACROSS + dy;
            if (x >= 0 && x < FIELDS_ACROSS && y >= 0 && y < FIELDS_DOWN)
                make_wary(meter->history + y * FIELDS_ACROSS + x, meter->now);
        }
    meter->wary_until = meter->now + WARY_FOR;
    OomphFields *told = &meter->told;
    told->spent_until = fmax(told->spent_until, all_free_at(meter, meter->history + field));
}

static bool field_allows(OomphMeter *meter, int field) {
    Levels rise, fall;
    find_swings(meter, field, &rise, &fall);
    meter->turn[field] = every(0);
    if (!any(higher(rise, fall) > LARGE_IF_WARY)) return true;
    History *past = meter->history + field;
    const bool wary = meter->now < past->wary_until;
    const Sums sums = meter->sums[field];
    bool refused = false, too_fast = false;
    for (int g = 0; g < GROUNDS; g++) {
        const double *changes = past->changes[g];
        /* After a quiet second, the next change counts whichever way it goes. */
        const int heading = meter->now - changes[0] < SECOND ? meter->heading[field][g] : 0;
        const int way = heading ? -heading : rise[g] > fall[g] ? 1 : -1;
        const int swing = way > 0 ? rise[g] : fall[g];
        const bool quick = meter->filtered && meter->now - changes[2] < QUICK;
        const int large = quick ? LARGE_IF_QUICK : LARGE;
        /* What is held back for one field may reach into another, which keeps the margin too. */
        if (swing <= (meter->now < meter->wary_until ? LARGE_IF_WARY : large)) continue;
        if (wary || swing > large) meter->turn[field][g] = (int16_t)way;
        /* What comes back long after it left is no longer the end of that flash. */
        const bool late = meter->now < past->closed_until && meter->now - changes[0] > SHORT_WAIT;
        /* What soon opposes the start of a flash ends it, even by going past the ground's level. */
        const bool ends = !wary && meter->began[field][g] && meter->now - changes[0] < SHORT_WAIT;
        const bool begins = (sums.departures[g] > 0 && !ends) || late;
        meter->begins[field][g] = begins;
        /* Gradual flashes at a steady three a second do not each take the same time. */
        const bool steady = fmin(changes[0] - changes[2], changes[2] - changes[4]) >= EVEN.gap;
        const bool gradual = higher(sums.rises, sums.falls)[g] <= LARGE;
        const double slack = steady && gradual && !wary ? 2 * EARLY : 0;
        refused |= meter->now + slack < free_at(changes, pace_of(meter, past), begins);
        /* The real ground may be like one that is spent in some ways, and like this in others. */
        const bool spent =
            begins && (wary ? meter->now < all_free_at(meter, past) : is_in_doubt(meter, field, g));
        refused |= spent;
        too_fast |=
            swing > large && (meter->now < free_at(changes, EVEN, begins) || (spent && !wary));
    }
    if (refused && too_fast) grow_wary(meter, field);
    return !refused;
}

bool oomph_meter_allows(OomphMeter *meter, OomphPath path, const OomphEffects *effects,
                        uint32_t *scratch) {
    find_turns(meter, path, effects, scratch);
    const bool plain = !(effects || meter->was_filtered);
    bool allowed = plain || greys_allow(meter, path, effects, scratch);
    memset(meter->told.marked, 0, sizeof meter->told.marked);
    if (!meter->turned) return allowed;
    sum_fields(meter->blocks, meter->sums);
    for (int i = 0; i < FIELDS; i++)
        allowed &= !(meter->told.marked[i] = !field_allows(meter, i));
    return allowed;
}

static void record_changes(OomphMeter *meter, int field) {
    const Levels turn = meter->turn[field];
    History *past = meter->history + field;
    OomphFields *told = &meter->told;
    for (int i = 0; i < MOMENTS; i++)
        meter->lately[i][field] = choose(turn != 0, meter->level[field], meter->lately[i][field]);
    meter->heading[field] = choose(turn != 0, turn, meter->heading[field]);
    meter->began[field] = choose(turn != 0, meter->begins[field], meter->began[field]);
    for (int g = 0; g < GROUNDS; g++) {
        if (!turn[g]) continue;
        double *changes = past->changes[g];
        add_change(changes, meter->now);
        told->crowded_until = fmax(told->crowded_until, changes[2] + WARY.memory);
    }
    told->spent_until = fmax(told->spent_until, all_free_at(meter, past));
}

void oomph_meter_show(OomphMeter *meter) {
    if (meter->filtered || meter->was_filtered) record_greys(meter);
    record_samples(meter);
    if (!meter->again) memset(meter->stir, 0, sizeof meter->stir);
    for (int i = 0; meter->turned && i < FIELDS; i++) {
        const Sums sums = meter->sums[i];
        meter->level[i] = (Levels)((Wrapping)meter->level[i] + (Wrapping)(sums.rises - sums.falls));
        meter->stir[i] = lower(meter->stir[i] + sums.rises + sums.falls, every(FIELD_SAMPLES));
        if (any(meter->turn[i])) record_changes(meter, i);
    }
}
