#include "loudness.h"

/* The standard gives its two filters only at 48 kHz. These pitches and dampings match them. */
void loudness_init(Loudness *meter, uint32_t sample_rate) {
    const double lift = pow(10, 3.99984 / 20), shelf = 1 / 0.707175, rumble = 1 / 0.500327;
    section_tune(&meter->weighting[0], warped(1681.974, sample_rate), shelf, (Blend){lift, sqrt(lift) * shelf, 1});
    section_tune(&meter->weighting[1], warped(38.1355, sample_rate), rumble, (Blend){1.005, 0, 0});
    meter->step_frames = sample_rate / 10;
}

static double energy_of(Loudness *meter, const float *output, uint32_t frames) {
    Section shelf = meter->weighting[0], rumble = meter->weighting[1];
    Sides energy = {0, 0};
    for (uint32_t i = 0; i < frames; i++) {
        const Sides weighted = section_step(&rumble, section_step(&shelf, (Sides){output[2 * i], output[2 * i + 1]}));
        energy += weighted * weighted;
    }
    section_settle(&shelf), section_settle(&rumble);
    meter->weighting[0] = shelf, meter->weighting[1] = rumble;
    return energy[0] + energy[1];
}

void loudness_add(Loudness *meter, const float *output, Block block) {
    for (uint32_t done = 0, frames; done < block.frames; done += frames) {
        const uint64_t now = block.now + done;
        const uint32_t left = meter->step_frames - (uint32_t)(now % meter->step_frames);
        frames = (uint32_t)lesser(block.frames - done, left);
        if (output) meter->gathered += energy_of(meter, output + 2 * done, frames);
        if (frames < left) break;
        meter->energies[now / meter->step_frames % LOUDNESS_STEPS] = meter->gathered;
        double total = meter->gathered = 0;
        for (int i = 0; i < LOUDNESS_STEPS; i++) total += meter->energies[i];
        atomic_store_explicit(&meter->power, (float)(total / LOUDNESS_STEPS / meter->step_frames), memory_order_relaxed);
    }
}
