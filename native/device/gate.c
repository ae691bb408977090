#include "gate.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "converter.h"

enum { CONNECTED = 1, RENDERING = 2 };

struct OomphGate {
    OomphMixer *mixer;
    Converter *converter; /* NULL while the device runs at the mixer's rate */
    _Atomic uint32_t state, calls, notices;
};

/* A fact about how miniaudio was compiled, and so the same for every device in the process. */
static _Atomic uint32_t user_data_offset;

static OomphGate *gate_of(const void *device) {
    OomphGate *gate;
    memcpy(&gate, (const char *)device + atomic_load(&user_data_offset), sizeof gate);
    return gate;
}

OomphGate *oomph_gate_create(OomphMixer *mixer) {
    OomphGate *gate = malloc(sizeof *gate);
    if (gate) *gate = (OomphGate){.mixer = mixer};
    return gate;
}

void oomph_gate_destroy(OomphGate *gate) {
    free(gate->converter);
    free(gate);
}

bool oomph_gate_set_rates(OomphGate *gate, uint32_t mixer_rate, uint32_t device_rate) {
    free(gate->converter);
    gate->converter = mixer_rate == device_rate ? NULL : converter_create(mixer_rate, device_rate);
    return gate->converter || mixer_rate == device_rate;
}

void oomph_gate_connect(OomphGate *gate) { atomic_fetch_or(&gate->state, CONNECTED); }

bool oomph_gate_disconnect(OomphGate *gate) { return !(atomic_fetch_and(&gate->state, RENDERING) & RENDERING); }

uint32_t oomph_gate_calls(OomphGate *gate) { return atomic_load(&gate->calls); }

uint32_t oomph_gate_notices(OomphGate *gate) { return atomic_load(&gate->notices); }

void oomph_gate_set_offset(uint32_t offset) { atomic_store(&user_data_offset, offset); }

void oomph_gate_on_data(void *device, void *output, const void *input, uint32_t frames) {
    (void)input;
    OomphGate *gate = gate_of(device);
    atomic_fetch_add(&gate->calls, 1);
    uint32_t expected = CONNECTED;
    /* miniaudio has already filled the output with silence. */
    if (!atomic_compare_exchange_strong(&gate->state, &expected, CONNECTED | RENDERING)) return;
    if (gate->converter) {
        converter_render(gate->converter, gate->mixer, output, frames);
    } else {
        oomph_render_timed(gate->mixer, output, frames);
    }
    atomic_fetch_and(&gate->state, CONNECTED);
}

/* A notification begins with its device. */
void oomph_gate_on_notice(void *const *notification) { atomic_fetch_add(&gate_of(*notification)->notices, 1); }

void oomph_ignore(void) {}
