"""The demo's camera, HUD, menu and held presets."""

import numpy as np
import pygame
import pytest

import oomph
from oomph.tools.art.drawing import GOLD, PANEL
from oomph.tools.demo import arena
from oomph.tools.demo.app import Demo
from oomph.tools.demo.effects import Effects
from oomph.tools.demo.game import Controls
from oomph.tools.demo.options import Options
from oomph.tools.window import SIZE

POOL = (1280, 270)


@pytest.fixture
def demo():
    pygame.display.init()  # for the keys
    screen, audio = pygame.Surface(SIZE), oomph.Audio.offline(space=oomph.Space.SCREEN, seed=1)
    return Demo(screen, audio, Effects(screen, audio, music=None, sound=None), scripted=False)


def run(demo, seconds, **controls):
    origins = []
    for _ in range(round(seconds * 25)):
        demo.game.bodies[1:] = []
        demo.game.update(demo.effects.update(0.04), Controls(**controls))
        demo.audio.render(1920)
        origins.append(demo.effects.feel.view_origin)
    return np.array(origins)


def gold_in(demo, area):
    return pygame.mask.from_threshold(demo.screen.subsurface(area), GOLD, (9, 9, 9)).count()


def test_the_camera_leads_the_hero_to_the_edge_of_the_map(demo):
    demo.game.hero.position.y = POOL[1]
    xs, ys = run(demo, 4, move=pygame.Vector2(1, 0)).T
    assert (xs[0], xs[-1], set(ys)) == (0, arena.BOUNDS[2] - SIZE[0], {0})
    assert 0 <= np.diff(xs).min() < np.diff(xs).max() < 20


@pytest.mark.parametrize("on", [False, True])
def test_water_low_health_and_focus_are_held_only_with_oomph_on(demo, on):
    demo.effects.switch(on)
    feel, hero = demo.effects.feel, demo.game.hero
    hero.position.update(POOL)
    hero.health = 1
    run(demo, 0.6, focus=True)
    held = {session.name for session in feel.snapshot().sessions}
    assert held == ({"underwater", "low_health", "bullet_time"} if on else set())
    assert feel.effective_time_scale == pytest.approx(0.25 if on else 1)
    hero.position.update(400, 290)
    hero.health = 5
    run(demo, 2)
    assert not held & {session.name for session in feel.snapshot().sessions}


def test_the_score_counts_up_and_a_wave_brings_a_banner(demo):
    score, banner = (860, 10, 150, 36), (362, 100, 300, 60)
    demo.game.score, demo.game.wave = 500, 3
    seen = []
    for dt in (0.01, 0.1, 0.6, 1.5):
        demo.game.bodies[1:] = []
        demo.step(dt)
        seen.append((gold_in(demo, score) > 0, gold_in(demo, banner) > 1000))
    assert (seen[0], seen[1][0], seen[2][1], seen[3]) == ((True, False), True, True, (False, False))


def test_the_options_slide_in_and_answer_each_key_in_the_pause(demo, tmp_path):
    feel, settings = demo.effects.feel, oomph.Settings(path=tmp_path / "settings.toml")
    options = Options(settings, feel)

    def covers_the_arena(dt):
        demo.step(dt)
        options.draw(demo.screen)
        return demo.screen.get_at((262, 500))[:3] == PANEL

    assert [covers_the_arena(0.01), covers_the_arena(0.5)] == [False, True]
    assert (feel.paused, feel.frame.blur > 0) == (True, True)
    for key in (pygame.K_DOWN, pygame.K_RIGHT, pygame.K_LEFT):
        options.press(key)
    played = [session.name for session in feel.snapshot().sessions]
    assert played == ["pause_menu", "ui_hover", "ui_deny", "ui_press"]
    options.point((567, 193), pressed=True)
    options.close()
    assert (covers_the_arena(0.5), options.gone, feel.paused) == (False, True, False)
    saved = oomph.Settings(path=tmp_path / "settings.toml")
    assert (saved["volume.music"], saved["volume.sfx"]) == (0.9, 0.5)


def test_the_captions_switch_shows_a_spoken_line(demo, tmp_path):
    feel, settings = demo.effects.feel, oomph.Settings(path=tmp_path / "settings.toml")
    feel.bind_settings(settings)
    demo.effects.say("Here they come.")

    def white_pixels():
        demo.step(0.05)
        low = demo.screen.subsurface((300, 440, 424, 90))
        return pygame.mask.from_threshold(low, (255, 255, 255), (9, 9, 9)).count()

    assert white_pixels() == 0
    options = Options(settings, feel)
    for key in [pygame.K_DOWN] * 6 + [pygame.K_RIGHT]:
        options.press(key)
    options.close()
    assert white_pixels() > 50


def test_the_theme_changes_on_every_screen_and_comes_round_again(demo):
    def responses():
        arena, horde = demo.effects.feel, demo.horde.feel
        return arena.response("hit"), arena.response("blast"), horde.response("hit")

    seen = [responses()]
    for _ in range(3):
        demo.next_theme()
        assert demo.gallery.feel.theme == demo.effects.feel.theme
        seen.append(responses())
    assert all(a != b != c for a, b, c in zip(*seen[:3], strict=True))
    assert seen[3] == seen[0]
