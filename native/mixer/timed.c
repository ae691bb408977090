/* Rendering for a device, and the only place in the mixer that reads a real clock. */
#include <time.h>

#include "state.h"

static double seconds(void) {
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

/* Callbacks come unevenly, so each moves the estimate only a little. After a stall it starts again. */
static void keep_time(OomphMixer *mixer, double now) {
    const double epoch = atomic_load(&mixer->epoch);
    const double error = now - (double)oomph_clock(mixer) / mixer->config.sample_rate - epoch;
    atomic_store(&mixer->epoch, epoch + (fabs(error) > 0.05 ? 1 : 0.02) * error);
}

double oomph_smooth_clock(OomphMixer *mixer) {
    const double clock = (double)oomph_clock(mixer), epoch = atomic_load(&mixer->epoch);
    /* It may run a little ahead of a callback that is late, but not on through a stall. */
    const double latest = clock + mixer->config.sample_rate / 50;
    return epoch ? fmin((seconds() - epoch) * mixer->config.sample_rate, latest) : clock;
}

void oomph_render_timed(OomphMixer *mixer, float *output, uint32_t frames) {
    if (!frames) return;
    const double began = seconds();
    keep_time(mixer, began);
    oomph_render(mixer, output, frames);

    /* A device may ask for a few stray frames, which have no deadline of their own. */
    const double deadline = (double)greater(frames, BLOCK) / mixer->config.sample_rate;
    const float load = clamped((float)((seconds() - began) / deadline), 0, 100);
    atomic_store(&mixer->load, 0.95f * atomic_load(&mixer->load) + 0.05f * load);
    if (load > atomic_load(&mixer->worst_load)) atomic_store(&mixer->worst_load, load);
    if (load > 1) atomic_fetch_add(&mixer->late_callbacks, 1);
}
