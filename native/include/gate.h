/* A gate stands between one sound device and the mixer. A device can stall or hang at any time, so
 * its gate counts its calls, and can cut it off from the mixer without its help. */
#pragma once

#include "mixer.h"

typedef struct OomphGate OomphGate;

/* A new gate is disconnected, and its device plays silence. NULL if memory is short. */
OOMPH_API OomphGate *oomph_gate_create(OomphMixer *mixer);
OOMPH_API void oomph_gate_destroy(OomphGate *gate);
/* Only while its device is stopped. Both are 8,000 Hz or more. False if memory is short. */
OOMPH_API bool oomph_gate_set_rates(OomphGate *gate, uint32_t mixer_rate, uint32_t device_rate);
OOMPH_API void oomph_gate_connect(OomphGate *gate);
/* False while a call that began earlier is still inside the mixer: ask again. */
OOMPH_API bool oomph_gate_disconnect(OomphGate *gate);
OOMPH_API uint32_t oomph_gate_calls(OomphGate *gate);
OOMPH_API uint32_t oomph_gate_notices(OomphGate *gate);

/* miniaudio's data and notification callbacks. They find the gate `offset` bytes into the device. */
OOMPH_API void oomph_gate_set_offset(uint32_t offset);
OOMPH_API void oomph_gate_on_data(void *device, void *output, const void *input, uint32_t frames);
OOMPH_API void oomph_gate_on_notice(void *const *notification);

/* Stands in for ALSA's error printer. */
OOMPH_API void oomph_ignore(void);
