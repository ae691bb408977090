"""Effects for a bus: `audio.set_bus_effects("voice", [dsp.Filter(low=400), dsp.Drive()])`.

Each is a frozen definition. Gains may be written as "-6 dB", and any number may be a `By`.
"""

from oomph.audio.mixing.effects import Compressor, Drive, Echo, Effect, Equalizer, Filter

__all__ = ["Compressor", "Drive", "Echo", "Effect", "Equalizer", "Filter"]
