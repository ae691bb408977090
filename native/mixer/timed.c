/* Rendering for a device, and the only place in the mixer that reads a real clock. */
#include <time.h>

#include "state.h"

static double seconds(void) {
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void oomph_render_timed(OomphMixer *mixer, float *output, uint32_t frames) {
    if (!frames) return;
    const double began = seconds();
    oomph_render(mixer, output, frames);

    /* A device may ask for a few stray frames, which have no deadline of their own. */
    const double deadline = (double)greater(frames, BLOCK) / mixer->config.sample_rate;
    const float load = clamped((float)((seconds() - began) / deadline), 0, 100);
    atomic_store(&mixer->load, 0.95f * atomic_load(&mixer->load) + 0.05f * load);
    if (load > atomic_load(&mixer->worst_load)) atomic_store(&mixer->worst_load, load);
    if (load > 1) atomic_fetch_add(&mixer->late_callbacks, 1);
}
