/* MPEG audio frames of layers II and III. */
#include "packets.h"

enum { HEADER = 4, FRAMES_PER_MARK = 32 };

/* Sync, version, layer and sample rate, and whether it is mono. */
static uint32_t kind_of(uint32_t header) { return (header & 0xFFFE0C00) | ((header & 0xC0) == 0xC0); }

/* 0 if it is no header, or one that does not give its frame's size. */
static uint32_t bytes_of(uint32_t header, uint32_t *frames) {
    static const uint16_t kilobits[3][16] = {
        {0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160},      /* MPEG 2 and 2.5 */
        {0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320},  /* layer III */
        {0, 32, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384}, /* layer II */
    };
    static const uint32_t rates[4] = {44100, 48000, 32000}, divisors[4] = {4, 0, 2, 1};
    const uint32_t version = header >> 19 & 3, layer = header >> 17 & 3, rate = rates[header >> 10 & 3];
    if (header >> 21 != 0x7FF || !divisors[version] || !rate || layer < 1 || layer > 2) return 0;
    const uint32_t bitrate = kilobits[version == 3 ? layer : 0][header >> 12 & 15];
    *frames = version == 3 || layer == 2 ? 1152 : 576;
    return bitrate ? *frames * bitrate * 125 / (rate / divisors[version]) + (header >> 9 & 1) : 0;
}

bool oomph_walk_mp3(OomphWalk *walk, const uint8_t *data, uint32_t size, uint64_t until) {
    while (size >= HEADER) {
        const uint32_t header = (uint32_t)data[0] << 24 | (uint32_t)data[1] << 16 | (uint32_t)data[2] << 8 | data[3];
        uint32_t frames = 0;
        const uint32_t bytes = bytes_of(header, &frames);
        if (!bytes || kind_of(header) != kind_of(walk->identity) || walk->at.frames > until) return false;
        if (walk->at.frames - walk->mark.frames >= FRAMES_PER_MARK * frames) {
            walk->earlier = walk->mark;
            walk->mark = walk->at;
        }
        if (bytes > size) break;
        walk->at = (OomphPlace){walk->at.offset + bytes, walk->at.frames + frames};
        data += bytes, size -= bytes;
    }
    return true;
}
