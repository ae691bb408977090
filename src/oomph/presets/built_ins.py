"""The presets of one `Feel`. Each response and sound is made when it is first wanted."""

from collections.abc import Mapping

from oomph.audio.audio import Audio
from oomph.base.space import Space
from oomph.presets import sounds
from oomph.presets.held import HELD, PARAMS
from oomph.presets.profiles import profiles
from oomph.presets.responses import RESPONSES, SOUND_PREFIX, Kit
from oomph.presets.ui import UI_RESPONSES
from oomph.responses.profile import Profile
from oomph.responses.response import Response

_MAKERS = RESPONSES | HELD | UI_RESPONSES


class Presets:
    """Owns the presets that have been made, for one space and one set of buses."""

    param_names: tuple[str, ...] = PARAMS
    response_names = tuple(_MAKERS)
    sound_names = tuple(SOUND_PREFIX + name for name in sounds.NAMES)

    def __init__(self, space: Space, audio: Audio | None) -> None:
        self._kit = Kit(space, ("music", "sfx", "ambient") if audio is None else audio.buses)
        self._made: dict[str, Response] = {}
        self.profiles: Mapping[str, Profile] = profiles()
        if audio is not None:
            sounds.offer(audio, SOUND_PREFIX)

    def response(self, name: str) -> Response:
        if name not in self._made:
            self._made[name] = _MAKERS[name](self._kit)
        return self._made[name]
