/* Counts the sound in a compressed file from its packets' headers, without decoding any, to find a
 * place where a decoder can start. The positions that a file states for itself are not trusted. */
#pragma once

#include "api.h"

typedef struct {
    uint64_t offset; /* bytes into the file */
    uint64_t frames; /* of sound before it; in Opus, at 48 kHz */
} OomphPlace;

typedef struct {
    OomphPlace at;            /* the next Ogg page or MP3 frame */
    OomphPlace mark, earlier; /* the last two places that were found to start from */
    uint32_t identity;        /* the Ogg serial number, or any MP3 header of the file */
    uint32_t sequence;        /* the next Ogg page's number */
    uint32_t mode_mask;       /* Vorbis: the bits of a packet that give its mode */
    uint16_t blocks[64];      /* Vorbis: each mode's block size. All 0 for Opus. */
    uint32_t last_block;
    uint32_t last_frames; /* Ogg: what the last packet held */
} OomphWalk;

/* Each walks through `data`, which starts at `walk->at`, and marks places up to `until` frames.
 * It returns true if it ran out of data, and false at `until` or at anything irregular. */
OOMPH_API bool oomph_walk_ogg(OomphWalk *walk, const uint8_t *data, uint32_t size, uint64_t until);
/* Marks are 32 MP3 frames apart, which is enough to fill a decoder's bit reservoir. */
OOMPH_API bool oomph_walk_mp3(OomphWalk *walk, const uint8_t *data, uint32_t size, uint64_t until);
