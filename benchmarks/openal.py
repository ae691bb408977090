"""OpenAL Soft, rendering offline through ALC_SOFT_loopback.

Set OPENAL_LIBRARY to the path of a current build. Import this before numpy, whose own libstdc++
can be too old for one.
"""

import ctypes
import ctypes.util
import os
from ctypes import c_char_p, c_float, c_int, c_uint, c_void_p

_PATH = os.environ.get("OPENAL_LIBRARY") or ctypes.util.find_library("openal")
_WHERE = "docs/reference/performance.md says how to get a current one"
if _PATH is None:
    raise SystemExit(f"OpenAL Soft is not installed; {_WHERE}")
_al = ctypes.CDLL(_PATH)
_al.alGetProcAddress.restype = _al.alcGetProcAddress.restype = c_void_p
_al.alcCreateContext.restype, _al.alGetString.restype = c_void_p, c_char_p


def _extension(name: str, result: type | None, *arguments: type) -> ctypes._CFuncPtr:
    address = _al.alcGetProcAddress(None, name.encode()) or _al.alGetProcAddress(name.encode())
    return ctypes.CFUNCTYPE(result, *arguments)(address)


def _enum(name: str) -> int:
    value = (_al.alcGetEnumValue(None, name.encode()) if name[2] == "C" else 0) or (
        _al.alGetEnumValue(name.encode())
    )
    if not value:
        raise SystemExit(f"this OpenAL has no {name}")
    return value


class OpenAL:
    """One loopback device with float stereo output and, if asked, an EFX reverb or its HRTF."""

    def __init__(
        self, rate: int, voices: int, resampler: str, *, occluded: bool = False, hrtf: bool = False
    ) -> None:
        self._device = c_void_p(_extension("alcLoopbackOpenDeviceSOFT", c_void_p, c_char_p)(None))
        self._render = _extension("alcRenderSamplesSOFT", None, c_void_p, c_void_p, c_int)
        attributes = [
            *(_enum("ALC_FORMAT_CHANNELS_SOFT"), _enum("ALC_STEREO_SOFT")),
            *(_enum("ALC_FORMAT_TYPE_SOFT"), _enum("ALC_FLOAT_SOFT")),
            *(_enum("ALC_FREQUENCY"), rate, _enum("ALC_MONO_SOURCES"), voices),
            *(_enum("ALC_HRTF_SOFT"), hrtf, 0),
        ]
        context = _al.alcCreateContext(self._device, (c_int * len(attributes))(*attributes))
        _al.alcMakeContextCurrent(c_void_p(context))
        in_use = c_int()
        _al.alcGetIntegerv(self._device, _enum("ALC_HRTF_SOFT"), 1, ctypes.byref(in_use))
        if bool(in_use.value) != hrtf:
            raise SystemExit("this OpenAL would not use its HRTF")
        self.version = _al.alGetString(_enum("AL_VERSION")).decode().split()[-1]
        name_of = _extension("alGetStringiSOFT", c_char_p, c_int, c_int)
        count = _al.alGetInteger(_enum("AL_NUM_RESAMPLERS_SOFT"))
        names = [name_of(_enum("AL_RESAMPLER_NAME_SOFT"), each).decode() for each in range(count)]
        matches = [index for index, name in enumerate(names) if name.startswith(resampler)]
        if not matches:
            raise SystemExit(f"OpenAL Soft {self.version} is too old; {_WHERE}")
        self._resampler = matches[0]
        self._filter, self._slot = self._occlusion() if occluded else (0, 0)

    def buffer(self, samples: bytes, rate: int) -> int:
        buffer = self._make("Buffers")
        _al.alBufferData(buffer, _enum("AL_FORMAT_MONO_FLOAT32"), samples, len(samples), rate)
        return buffer

    def loop(self, buffer: int, at: tuple[float, ...], speed: float, volume: float) -> int:
        source = self._make("Sources")
        _al.alSourcei(source, _enum("AL_BUFFER"), buffer)
        _al.alSourcei(source, _enum("AL_LOOPING"), 1)
        _al.alSourcei(source, _enum("AL_SOURCE_RESAMPLER_SOFT"), self._resampler)
        _al.alSourcef(source, _enum("AL_PITCH"), c_float(speed))
        _al.alSourcef(source, _enum("AL_GAIN"), c_float(volume))
        _al.alSourcef(source, _enum("AL_REFERENCE_DISTANCE"), c_float(10))
        _al.alSource3f(source, _enum("AL_POSITION"), *map(c_float, at))
        if self._slot:
            _al.alSourcei(source, _enum("AL_DIRECT_FILTER"), self._filter)
            _al.alSource3i(source, _enum("AL_AUXILIARY_SEND_FILTER"), self._slot, 0, 0)
        _al.alSourcePlay(source)
        if error := _al.alGetError():
            raise SystemExit(f"OpenAL failed with error {error:#x}")
        return source

    def move(self, source: int, at: tuple[float, ...]) -> None:
        _al.alSource3f(source, _enum("AL_POSITION"), *map(c_float, at))

    def render(self, address: int, frames: int) -> None:
        self._render(self._device, address, frames)

    def _make(self, kind: str) -> int:
        made = c_uint()
        _extension(f"alGen{kind}", None, c_int, c_void_p)(1, ctypes.byref(made))
        return made.value

    def _occlusion(self) -> tuple[int, int]:
        lowpass, effect, slot = map(self._make, ("Filters", "Effects", "AuxiliaryEffectSlots"))
        for setter, target, key, value in (
            ("alFilteri", lowpass, "AL_FILTER_TYPE", _enum("AL_FILTER_LOWPASS")),
            ("alFilterf", lowpass, "AL_LOWPASS_GAINHF", 0.03),
            ("alEffecti", effect, "AL_EFFECT_TYPE", _enum("AL_EFFECT_EAXREVERB")),
            ("alAuxiliaryEffectSloti", slot, "AL_EFFECTSLOT_EFFECT", effect),
        ):
            kind = c_float if isinstance(value, float) else c_int
            _extension(setter, None, c_uint, c_int, kind)(target, _enum(key), value)
        return lowpass, slot
