"""The presets of one `Feel`. Each response and sound is made when it is first wanted."""

from collections.abc import Mapping

from oomph.audio.audio import Audio
from oomph.base.space import Space
from oomph.presets.profiles import profiles
from oomph.presets.responses import RESPONSES, SOUND_PREFIX, Kit
from oomph.responses.profile import Profile
from oomph.responses.response import Response


class Presets:
    response_names = tuple(RESPONSES)
    sound_names = tuple(SOUND_PREFIX + name for name in RESPONSES)

    def __init__(self, space: Space, audio: Audio | None) -> None:
        self._audio = audio
        self._kit = Kit(space, ("music", "sfx", "ambient") if audio is None else audio.buses)
        self._made: dict[str, Response] = {}
        self.profiles: Mapping[str, Profile] = profiles()

    def response(self, name: str) -> Response:
        if name not in self._made:
            self._made[name] = RESPONSES[name](self._kit)
        return self._made[name]

    def register_sound(self, name: str) -> None:
        from oomph.presets.sounds import synthesise

        audio, unit = self._audio, self._kit.space.unit
        assert audio is not None
        # In 2D the whole view is close by, however far its edge is from its centre.
        near = 40 if self._kit.space.dimensions == 2 else 15
        audio.register(
            name,
            synthesise(name.removeprefix(SOUND_PREFIX), audio.sample_rate),
            sample_rate=audio.sample_rate,
            near=near * unit,
            far=(near + 160) * unit,
            max_instances=8,
        )
