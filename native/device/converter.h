/* Takes the mix to the rate of a device that has its own, through a Kaiser-windowed sinc. The band
 * up to 0.43 of the lower rate is flat, and aliases and images stay about 90 dB down. */
#pragma once

#include "mixer.h"

typedef struct Converter Converter;

/* NULL if memory is short. It is one block, for `free`. */
Converter *converter_create(uint32_t mixer_rate, uint32_t device_rate);
/* Renders as much of the mix as makes that many stereo frames. */
void converter_render(Converter *converter, OomphMixer *mixer, float *output, uint32_t frames);
