/* Renders seeded scenes on every vector path that this CPU runs, and compares each with the scalar
 * twin. Each scene has one feature, and must sound different with it, so every kernel is reached. */
#include <string.h>

#include "testing.h"

enum { RATE = 48000, FRAMES = 9000, VOICES = 11, SOURCE_FRAMES = 3000, TAPS = 32 };

typedef enum { PLAIN, CUBIC, SINC, RAMPS, DUCKS, OCCLUSION, LOWPASS, REVERB, LIMITER, HRTF, EFFECTS, SCENES = EFFECTS + OOMPH_EFFECT_KINDS } Scene;

static const char *const SCENE_NAMES[] = {"plain", "cubic", "sinc", "ramps", "ducks", "occlusion", "lowpass", "reverb", "limiter", "hrtf",
                                          "filter", "equalizer", "compressor", "echo", "drive"};
static const char *const PATH_NAMES[] = {"scalar", "sse2", "avx2", "neon"};

static const float EFFECT_VALUES[OOMPH_EFFECT_KINDS][OOMPH_EFFECT_VALUES] = {
    [OOMPH_FILTER] = {9, 1, 12, 1},  [OOMPH_EQUALIZER] = {11, -2, 1, 0}, [OOMPH_COMPRESSOR] = {-5, 0.75f, 1, 0.01f, 0.1f, 1},
    [OOMPH_ECHO] = {501, 0.5f, 0.5f}, [OOMPH_DRIVE] = {2, 16, 0, 0.5f},
};

/* Each way of finding the cubic's taps, and both sides of where one gives way to the next. */
static const float SPEEDS[VOICES] = {0.3f, 0.85714f, 0.85715f, 0.93f, 0.99999f, 1.00001f, 1.14285f, 1.14286f, 1.4f, 2.7f, 7};

static OomphChain *give_an_effect(OomphMixer *mixer, OomphEffectKind kind) {
    OomphEffect effect = {.kind = kind};
    memcpy(effect.values, EFFECT_VALUES[kind], sizeof effect.values);
    OomphChain *chain = oomph_chain_create(mixer, &effect, 1);
    CHECK(chain && oomph_set_chain(mixer, 1, chain, 0));
    return chain;
}

/* Between them the voices are mono, stereo and folded, each in floats and in 16 bits. */
static void play(OomphMixer *mixer, Scene scene, uint32_t voice, const float *samples, const int16_t *narrow, const float *sinc) {
    const OomphSource source = {.samples = voice % 4 < 2 ? NULL : samples, .narrow = narrow,
                                .sinc = scene == SINC ? sinc : NULL, .taps = TAPS,
                                .sample_rate = RATE, .channels = 1 + voice % 2, .frames = SOURCE_FRAMES - voice};
    OomphPlay options = {.start = 37 * voice, .voice = voice, .bus = 1, .gains = {scene == LIMITER ? 16 : 1, 1}};
    options.flags = (voice % 3 ? OOMPH_LOOP : 0) | (voice / 4 == 1 ? OOMPH_FOLD : 0) | (scene == OCCLUSION ? OOMPH_FILTERED : 0);
    options.speeds[1] = 1;
    options.speeds[0] = scene == CUBIC || scene == SINC ? SPEEDS[voice] : 1;
    options.fade_in = scene == RAMPS ? 700 : 0;
    options.left = (float)voice / VOICES, options.right = 1 - options.left, options.occlusion = options.left;
    CHECK(oomph_play(mixer, &source, &options));
}

static void change(OomphMixer *mixer, Scene scene) {
    const uint32_t voice = below(VOICES);
    const float amount = uniform(0.2f, 1);
    if (scene == CUBIC || scene == SINC) oomph_set_voice(mixer, voice, OOMPH_VOICE_SPEED, 0, 2 * amount, 400);
    if (scene == RAMPS) oomph_set_voice(mixer, voice, OOMPH_VOICE_GAIN, 0, amount, 400);
    if (scene == RAMPS) oomph_place(mixer, voice, amount, 1 - amount, 1);
    if (scene == OCCLUSION) oomph_set_voice(mixer, voice, OOMPH_VOICE_OCCLUSION, 0, amount, 400);
    if (scene == LOWPASS) oomph_set_bus(mixer, 1, OOMPH_BUS_CUTOFF, 0, amount, 400);
    if (scene == HRTF) oomph_set_voice(mixer, voice, (OomphVoiceControl)OOMPH_VOICE_AIMED, 0, voice % 5, 0);
    if (scene == HRTF) oomph_aim(mixer, below(VOICES), amount - 0.6f, 0.5f, 0.3f);
    if (scene == DUCKS) oomph_duck(mixer, &(OomphDuck){.hold = 300, .duck = voice, .bus = 1, .attack = 200, .release = 200, .scale = amount});
}

static float *render(OomphPath path, Scene scene) {
    chance = 7;
    float *samples = noise(2 * SOURCE_FRAMES, 0.1f), *sinc = noise((2 << OOMPH_SINC_PHASE_BITS) * TAPS, 0.2f);
    int16_t *narrow = narrow_noise(2 * SOURCE_FRAMES, 0.1f);
    float *output = noise(2 * FRAMES, 1);
    const OomphReverbDesign room = plausible_room();
    OomphMixer *mixer = oomph_create(&(OomphConfig){RATE, VOICES, VOICES, 2, 256, true, path});
    oomph_set_bus(mixer, 1, OOMPH_BUS_SEND, 0, 1, 0);
    if (scene == HRTF) give_a_head(mixer, 40);
    OomphChain *chain = scene >= EFFECTS ? give_an_effect(mixer, (OomphEffectKind)(scene - EFFECTS)) : NULL;
    if (scene == REVERB) oomph_reverb(mixer, &room, 500);
    for (uint32_t voice = 0; voice < VOICES; voice++) play(mixer, scene, voice, samples, narrow, sinc);
    for (uint32_t done = 0, frames; done < FRAMES; done += frames) {
        frames = 1 + below(FRAMES - done < 700 ? FRAMES - done : 700);
        oomph_render(mixer, output + 2 * done, frames);
        change(mixer, scene);
    }
    oomph_destroy(mixer);
    if (chain) oomph_chain_destroy(chain);
    free(samples), free(narrow), free(sinc);
    return output;
}

/* Frees `other`. A NaN in either is the widest gap of all. */
static float widest_gap(const float *one, float *other) {
    float widest = 0;
    for (int i = 0; i < 2 * FRAMES; i++) {
        const float gap = fabsf(one[i] - other[i]);
        widest = isnan(gap) ? INFINITY : fmaxf(widest, gap);
    }
    free(other);
    return widest;
}

int main(void) {
    for (Scene scene = PLAIN; scene < SCENES; scene++) {
        float *scalar = render(OOMPH_SCALAR, scene);
        CHECK(widest_gap(scalar, render(OOMPH_SCALAR, scene == PLAIN ? CUBIC : PLAIN)) > 0.01f);
        for (OomphPath path = OOMPH_SSE2; path <= OOMPH_NEON; path++) {
            if (!oomph_path_available(path)) continue;
            const float gap = widest_gap(scalar, render(path, scene));
            printf("%s %s %.1e\n", PATH_NAMES[path], SCENE_NAMES[scene], gap);
            fflush(stdout);
            CHECK(gap < 1e-5f);
        }
        free(scalar);
    }
}
