#include "occlusion.h"

#include <string.h>

#include "lowpass.h"

/* These corners put the mids at 400–4,000 Hz, and leave the bass within 1 dB. */
#define MID_CORNER 270.0f
#define HIGH_CORNER 3000.0f

void occlusion_init(Occlusion *occlusion, uint32_t sample_rate) {
    const float rate = (float)sample_rate;
    const Svf high = svf_design(HIGH_CORNER / rate);
    occlusion->poles = (ShelfPoles){1 - expf(-2 * PI * MID_CORNER / rate), high.a1, high.a2, high.a3};
}

void occlusion_add(Occlusion *occlusion, Voice *voice, Signal signal, Block block) {
    const uint32_t lane = occlusion->count++;
    occlusion->voices[lane] = voice;
    occlusion->frames[lane] = signal.frames;

    ShelfLanes *lanes = &occlusion->lanes;
    lanes->input[lane] = signal.channels[0];
    lanes->low[lane] = voice->shelf_low, lanes->s1[lane] = voice->shelf_s1, lanes->s2[lane] = voice->shelf_s2;
    /* Both ramps are always started together. One frame past the end is safely "all the way". */
    const Ramp *timing = voice->high.length ? &voice->high : &voice->mid;
    lanes->elapsed[lane] = (float)lesser(block.now - timing->start, (uint64_t)timing->length + 1);
    lanes->per_frame[lane] = timing->per_frame;
    lanes->mid[lane] = voice->mid.from, lanes->mid_change[lane] = voice->mid.to - voice->mid.from;
    lanes->high[lane] = voice->high.from, lanes->high_change[lane] = voice->high.to - voice->high.from;
}

void occlusion_filter(Occlusion *occlusion, Block block, const Kernels *kernels) {
    static const Samples SILENCE = {0};
    ShelfLanes *lanes = &occlusion->lanes;
    for (uint32_t lane = occlusion->count; lane < LANES; lane++) lanes->input[lane] = SILENCE;
    kernels->shelve(lanes, occlusion->poles, block.frames);

    for (uint32_t lane = 0; lane < occlusion->count; lane++) {
        Voice *voice = occlusion->voices[lane];
        voice->shelf_low = lanes->low[lane], voice->shelf_s1 = lanes->s1[lane], voice->shelf_s2 = lanes->s2[lane];
        /* A filter that rang on would be cut off wherever the block happened to end. */
        const uint32_t frames = occlusion->frames[lane];
        if (frames < block.frames) memset(lanes->output[lane] + frames, 0, (block.frames - frames) * sizeof(float));
    }
}
