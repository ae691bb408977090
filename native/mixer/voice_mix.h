/* The last steps of a voice's block: its filters, its reverb send, the HRTF, and its gains. */
#pragma once

#include "bus.h"
#include "voice.h"

/* The second of `channels` is NULL for a mono voice. It may change `sides`. */
void voice_mix(Voice *voice, const float *const *channels, Gain *sides, Bus *bus, OomphMixer *mixer, Block block);

/* Reads and mixes a plain block in one pass, to the same samples. Otherwise it does nothing, and returns false. */
bool voice_mix_plainly(Voice *voice, OomphMixer *mixer, Block block);
