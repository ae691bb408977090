"""Makes the table of the HRTF: `python -m scripts.hrtf [MIT_KEMAR_normal_pinna.sofa]`.

The measurements are by Bill Gardner and Keith Martin, MIT Media Laboratory, 1994. Debian's
libmysofa1 has them, and reading them needs h5py.
"""

import sys
from pathlib import Path

import h5py
import numpy as np

from oomph.audio.spatial.hrtf import DECIBEL_STEP, HERTZ, TABLE, minimum_phase
from oomph.native.codes import AZIMUTHS, ELEVATIONS

SOFA = Path("/usr/share/libmysofa/MIT_KEMAR_normal_pinna.sofa")
RATE, SIZE = 44_100, 1024
FREQUENCIES = np.fft.rfftfreq(SIZE, 1 / RATE)
LOUDNESS_SPREAD = 1.0  # decibels: how far from the plain pan a direction may be, for pink noise


def measurements(path):
    """Each direction's clockwise azimuth and elevation in degrees, and its two ears' responses."""
    with h5py.File(path) as file:
        anticlockwise, elevations, _ = file["SourcePosition"][:].T
        return -anticlockwise % 360, elevations, file["Data.IR"][:]


def equalised_power(elevations, responses):
    """Divided by the mean over all directions, which is the loudspeaker and the ear canal."""
    power = np.abs(np.fft.rfft(responses, SIZE)) ** 2
    rings = np.unique(elevations, return_counts=True, return_inverse=True)
    areas = np.cos(np.radians(np.minimum(elevations, 87.5))) / rings[2][rings[1]]
    return power / np.average(power.mean(axis=1), axis=0, weights=areas)


def time_difference(left, right):
    """Seconds by which the left is later, from their correlation below 3 kHz."""
    cross = np.fft.rfft(left, SIZE) * np.fft.rfft(right, SIZE).conj()
    correlation = np.fft.irfft(cross / (1 + (FREQUENCIES / 3_000) ** 8), 16 * SIZE)
    lags = np.arange(-RATE * 16 // 1000, RATE * 16 // 1000)
    return lags[correlation[..., lags].argmax(axis=-1)] / (16 * RATE)


def levels_of(power):
    """Decibels at `HERTZ`, smoothed to what a short filter can follow."""
    nearness = np.maximum(1 - np.abs(FREQUENCIES - HERTZ[:, np.newaxis]) / (1.25 * HERTZ[1]), 0)
    nearness[:, FREQUENCIES < 150] = 0  # the loudspeaker had little to say down there
    power = power @ (nearness / nearness.sum(axis=1, keepdims=True)).T
    pink = 1 / np.maximum(HERTZ, HERTZ[1] / 4)
    loudness = 10 * np.log10(np.average(power.mean(axis=1), axis=-1, weights=pink))
    excess = loudness - np.clip(loudness, -LOUDNESS_SPREAD, LOUDNESS_SPREAD)
    return 10 * np.log10(power) - excess[:, np.newaxis, np.newaxis]


def on_the_grid(azimuths, elevations, values):
    """Rows from straight down to straight up. Below the lowest ring, it fades to its mean."""
    columns, rows = np.arange(AZIMUTHS) * 360 / AZIMUTHS, []
    for elevation in np.linspace(-90, 90, ELEVATIONS):
        ring = elevations == max(elevation, elevations.min())
        row = np.array(
            [np.interp(columns, azimuths[ring], each, period=360) for each in values[ring].T]
        ).T
        share = min((elevation + 90) / (elevations.min() + 90), 1)
        rows.append(share * row + (1 - share) * row.mean(axis=0))
    return np.array(rows)


def table(path):
    azimuths, elevations, responses = measurements(path)
    power = equalised_power(elevations, responses)
    levels = levels_of(power)
    # The filters have a little delay of their own.
    filters = minimum_phase(levels, RATE)
    flattened = np.fft.irfft(np.sqrt(power) * np.exp(1j * np.angle(np.fft.rfft(responses, SIZE))))
    lags = time_difference(*flattened.swapaxes(0, 1)) - time_difference(*filters.swapaxes(0, 1))
    grid = on_the_grid(azimuths, elevations, np.column_stack([levels[:, 0], lags * 1e6]))
    return {
        "levels": np.round(grid[..., :-1] / DECIBEL_STEP).clip(-127, 127).astype(np.int8),
        "microseconds": np.round(grid[..., -1]).astype(np.int16),
    }


if __name__ == "__main__":
    np.savez_compressed(TABLE, **table(sys.argv[1] if sys.argv[1:] else SOFA))
    print(f"{TABLE.name}: {TABLE.stat().st_size / 1000:.0f} kB")
