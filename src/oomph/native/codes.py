"""The numbers of native/include/mixer.h, for code that is imported before the library is."""

SLOT_BITS = 16
MAX_TAPS = 128
SINC_PHASES = 128

LOOP, FOLD, FILTERED, EQUAL_POWER, MUTED = 1, 2, 4, 8, 16

(
    VOICE_VOLUME,
    VOICE_SPEED,
    VOICE_OCCLUSION,
    VOICE_PAUSED,
    VOICE_MUTED,
    VOICE_SPARED,
    BUS_VOLUME,
    BUS_PLAYER_VOLUME,
    BUS_SEND,
    BUS_OPENNESS,
    BUS_PAUSED,
    MONO,
) = range(12)
