import numpy as np
import pytest
from support.feel import Thing, run

import oomph
from oomph import Feel, Space, testing
from oomph import handlers as fx

PRESETS = [
    "hit",
    "heavy_hit",
    "critical",
    "explosion",
    "land",
    "jump",
    "dash",
    "shoot",
    "pickup",
    "hurt",
    "death",
    "level_up",
]


@pytest.mark.parametrize("space", [Space.SCREEN, Space.Z_UP])
@pytest.mark.parametrize("name", PRESETS)
def test_a_preset_is_seen_and_heard_with_no_set_up_and_then_settles(name, space):
    feel, target = testing.offline(space=space), Thing(space.unit, 2 * space.unit)
    session = feel.play(name, target=target)
    start = run(feel, 0.05, targets=[target])
    assert np.abs(start.samples).max() > 0.05
    assert not start.looks(target)[0].at_rest
    assert feel.particles.count or feel.frame.has_post
    run(feel, 3, 10)
    assert (session.done, feel.at_rest, feel.audio.active_count) == (True, True, 0)
    assert testing.passes_flash_limit(feel, name)


def test_presets_fit_a_games_own_buses_and_can_be_copied_or_replaced():
    feel = Feel(audio=oomph.Audio.offline(buses=["world"]))
    assert list(feel.names)[: len(PRESETS)] == PRESETS
    assert all(map(feel.play, PRESETS))
    hit = feel.response("hit")
    feel.register("hit", hit.replace(intensity=2, handlers=[*hit.handlers, fx.Spin()]))
    assert feel.play("hit", target=1).timeline[-1].handler == fx.Spin()
    assert Feel().response("hit").intensity == 1
