/* Ogg pages (RFC 3533) of Vorbis or Opus. */
#include <string.h>

#include "packets.h"

enum { HEADER = 27, FULL_SEGMENT = 255, CONTINUED = 1, LAST_PAGE = 4, IRREGULAR = -1 };

static uint32_t little_endian(const uint8_t *bytes) {
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

/* Blocks overlap, so a packet gives a quarter of its own and a quarter of the one before. */
static int vorbis_frames(OomphWalk *walk, const uint8_t *packet) {
    const uint32_t before = walk->last_block, block = walk->blocks[packet[0] >> 1 & walk->mode_mask & 63];
    if (packet[0] & 1 || !block) return IRREGULAR;
    walk->last_block = block;
    return before ? (int)(before + block) / 4 : 0;
}

/* RFC 6716, section 3.1. */
static int opus_frames(const uint8_t *packet, uint32_t size) {
    static const int silk[4] = {480, 960, 1920, 2880};
    const int setup = packet[0] >> 3, code = packet[0] & 3;
    const int each = setup < 12 ? silk[setup & 3] : setup < 16 ? 480 << (setup & 1) : 120 << (setup & 3);
    if (code < 3) return code ? 2 * each : each;
    return size < 2 ? IRREGULAR : each * (packet[1] & 63);
}

static bool walk_page(OomphWalk *walk, const uint8_t *page, uint64_t until) {
    const uint8_t *segments = page + HEADER, *packet = segments + page[26];
    const bool is_vorbis = walk->blocks[0];
    bool begins = !(page[5] & CONTINUED);
    for (uint32_t i = 0; i < page[26]; packet += segments[i++]) {
        if (begins) {
            if (!segments[i]) return false;
            const int frames = is_vorbis ? vorbis_frames(walk, packet) : opus_frames(packet, segments[i]);
            if (frames == IRREGULAR) return false;
            if (i == 0) {
                /* A Vorbis decoder gives nothing for the first packet that it sees. */
                const uint64_t first = walk->at.frames + (is_vorbis ? (uint32_t)frames : 0);
                if (first > until) return false;
                walk->earlier = walk->mark;
                walk->mark = (OomphPlace){walk->at.offset, first};
            }
            walk->at.frames += walk->last_frames = (uint32_t)frames;
        }
        begins = segments[i] < FULL_SEGMENT;
    }
    return true;
}

bool oomph_walk_ogg(OomphWalk *walk, const uint8_t *data, uint32_t size, uint64_t until) {
    while (size >= HEADER && size >= HEADER + (uint32_t)data[26]) {
        /* Only a decoder that has seen an earlier page can trim the last one. */
        if (memcmp(data, "OggS", 4) || data[5] & LAST_PAGE) return false;
        if (little_endian(data + 14) != walk->identity || little_endian(data + 18) != walk->sequence) return false;
        uint32_t bytes = HEADER + (uint32_t)data[26];
        for (uint32_t i = 0; i < data[26]; i++) bytes += data[HEADER + i];
        if (bytes > size) break;
        if (!walk_page(walk, data, until)) return false;
        walk->at.offset += bytes;
        walk->sequence++;
        data += bytes, size -= bytes;
    }
    return true;
}
