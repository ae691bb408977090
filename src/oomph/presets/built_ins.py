"""The presets of one `Feel`, and the thread that makes their sounds and pictures ahead.

What a preset is made of depends on nothing but its name and the game's space, buses, theme and
sample rate. So it is made once for the whole program, whichever thread gets there first.
"""

import contextlib
import functools
import importlib
import threading
from collections import deque
from collections.abc import Iterator, Mapping
from typing import TypeAlias

from msgspec.structs import replace

from oomph.audio.audio import Audio
from oomph.audio.mixing.reverb_design import design
from oomph.audio.mixing.reverb_presets import Reverb
from oomph.core import threads
from oomph.core.errors import OomphError
from oomph.core.space import Space
from oomph.handlers import soundtrack
from oomph.handlers.particles import Styled
from oomph.presets import sounds
from oomph.presets.builder import SOUND_PREFIX, PresetBuilder
from oomph.presets.held import HELD, PARAMS
from oomph.presets.profiles import profiles
from oomph.presets.recolor import recolored
from oomph.presets.responses import RESPONSES
from oomph.presets.ui import UI_RESPONSES
from oomph.responses.profile import Profile
from oomph.responses.response import Response
from oomph.stage.palette import Palette
from oomph.stage.particles import Particles
from oomph.stage.theme import Theme

_PRESETS = RESPONSES | HELD | UI_RESPONSES
_KINDS_KEPT = 4

_Kind: TypeAlias = tuple[Space, tuple[str, ...], Theme, int, Palette | None]
"""Of game: its space, buses, theme and sample rate, and its palette if it is pixel art."""
_begun: dict[_Kind, list[_Kind]] = {}
"""For each kind that a thread has begun, what a game that asked for it wants now."""
_packed_art: deque[object] = deque(maxlen=_KINDS_KEPT)


class Presets:
    """Owns the presets that have been made, for one space and one set of buses."""

    param_names: tuple[str, ...] = PARAMS
    response_names = tuple(_PRESETS)

    def __init__(self, space: Space, audio: Audio | None) -> None:
        self._space = space
        self._buses = ("music", "sfx", "ambient") if audio is None else tuple(audio.buses)
        self._made: dict[str, Response] = {}
        self.profiles: Mapping[str, Profile] = profiles()
        # With no device, no frame can be late, and nothing is made ahead.
        self._sample_rate = audio.sample_rate if audio and not audio._engine.mixer.offline else 0
        self._audio, self.theme = audio, Theme()
        self._pixel_art: Palette | None = None
        self._wanted: list[_Kind] = []  # the one latest, which its threads look at
        if audio is not None and SOUND_PREFIX + "hit" not in audio._engine.bank.offered:
            sounds.offer(audio, SOUND_PREFIX, self.theme.sounds)  # unless another `Feel` has
        self.use_theme(self.theme)

    def use_theme(self, theme: Theme) -> None:
        if self._audio is not None and theme.sounds != self.theme.sounds:
            sounds.offer(self._audio, SOUND_PREFIX, theme.sounds)
        self.theme, self._made = theme, {}
        self._make_ahead()

    def use_pixel_art(self, palette: Palette | None) -> None:
        self._pixel_art = palette
        self._make_ahead()

    def response(self, name: str) -> Response:
        # Once, so that a reload's thread cannot put an old theme's preset among a new one's.
        if name not in (made := self._made):
            made[name] = _response(name, self._space, self._buses, self.theme)
        return made[name]

    def _make_ahead(self) -> None:
        """Starts a thread, once for each kind of game."""
        kind = self._space, self._buses, self.theme, self._sample_rate, self._pixel_art
        self._wanted[:] = [kind]
        if not self._sample_rate or (earlier := _begun.get(kind)) == [kind]:
            return
        if len(_begun) >= 2 * _KINDS_KEPT:
            _begun.clear()
        _begun[kind] = self._wanted
        if earlier is None:
            work = functools.partial(_make, kind)
            threads.Thread(target=work, name="oomph presets", daemon=False).start()


@functools.lru_cache(maxsize=_KINDS_KEPT * len(_PRESETS))
def _response(name: str, space: Space, buses: tuple[str, ...], theme: Theme) -> Response:
    response = _PRESETS[name](PresetBuilder(space, buses, theme))
    if theme.palette:
        response = recolored(response, Palette(theme.palette))
    if name not in RESPONSES:  # the rest are about the player or a menu, wherever those are
        return response
    return replace(response, offscreen_radius=response.offscreen_radius or 1.0)


def _make(kind: _Kind) -> None:
    """The thread. It stops early if the program ends, or the game comes to want another kind."""
    # A preset that does not fit this game says so when it is played, on the game's thread.
    with contextlib.suppress(OomphError):
        for _ in _making(*kind):
            if _begun.get(kind, [kind]) != [kind] or not threading.main_thread().is_alive():
                _begun.pop(kind, None)
                return
            threads.give_way()


def _making(
    space: Space, buses: tuple[str, ...], theme: Theme, rate: int, pixel_art: Palette | None
) -> Iterator[object]:
    """Makes one thing at each step, the most used presets first."""
    from oomph.stage.particles.atlas import Packer
    from oomph.stage.particles.native_styles import make_ahead

    yield importlib.import_module("oomph.native.flashes")
    # The size of pixel art follows the space's unit.
    art = theme.art, theme.palette, space.dimensions if pixel_art is None else (space, pixel_art)
    particles, packer = Particles(space), None if art in _packed_art else Packer()
    for name in _PRESETS:
        response = _response(name, space, buses, theme)
        for handler in response.handlers:
            if isinstance(handler, Styled):
                emitter = handler.precompute(space, particles)
                yield (sheet := make_ahead(emitter.style, emitter._overrides, space, pixel_art))
                if packer:
                    packer.add(sheet)
            elif isinstance(handler, soundtrack.Reverb):
                yield design(Reverb.preset(handler.name), rate)
        for need in response.needs():
            if need.kind == "sound":
                sound = need.name.removeprefix(SOUND_PREFIX)
                yield sounds.options_for(sound, space, buses)
                yield sounds.clips_for(sound, rate, theme.sounds)
    if packer:
        packer.finish()
        _packed_art.append(art)
