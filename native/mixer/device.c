/* The function that the device calls, and the only place in the mixer that reads a real clock. */
#include <string.h>
#include <time.h>

#include "state.h"

/* A fact about how miniaudio was compiled, and so the same for every device in the process. */
static _Atomic uint32_t user_data_offset;

void oomph_set_user_data_offset(uint32_t offset) { atomic_store(&user_data_offset, offset); }

static double seconds(void) {
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void oomph_device_callback(void *device, void *output, const void *input, uint32_t frames) {
    (void)input;
    if (!frames) return;
    OomphMixer *mixer;
    memcpy(&mixer, (char *)device + atomic_load(&user_data_offset), sizeof mixer);
    const double began = seconds();
    oomph_render(mixer, output, frames);

    /* A device may ask for a few stray frames, which have no deadline of their own. */
    const double deadline = (double)greater(frames, BLOCK) / mixer->config.sample_rate;
    const float load = clamped((float)((seconds() - began) / deadline), 0, 100);
    atomic_store(&mixer->load, 0.95f * atomic_load(&mixer->load) + 0.05f * load);
    if (load > atomic_load(&mixer->worst_load)) atomic_store(&mixer->worst_load, load);
    if (load > 1) atomic_fetch_add(&mixer->late_callbacks, 1);
}
