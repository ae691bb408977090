"""The tutorial's page leads to the programs in examples/tutorial, and they do what it says."""

import re
import shutil

import numpy as np
import pygame
import pytest
from support.needs import ROOT

from scripts.tutorial.player import Player

STEPS = ROOT / "examples" / "tutorial"
PAGE = ROOT / "docs" / "start" / "tutorial.md"
SLIME_GREEN = pygame.Color("seagreen3")


def follow(page):
    """Does as a reader does, and yields the two files after each section that changes them."""
    files = {"game.py": "", "feel.toml": ""}
    for section in page.split("\n## "):
        blocks = re.findall(r"^```(python|toml|diff)\n(.*?)^```$", section, re.M | re.S)
        for language, code in blocks:
            if language == "diff":
                change(files, code.splitlines(keepends=True))
            else:
                name = "game.py" if language == "python" else "feel.toml"
                files[name] = f"{files[name]}\n{code}".lstrip()
        if blocks:
            yield {name: text for name, text in files.items() if text}


def change(files, lines):
    old, new = ("".join(line[1:] or "\n" for line in lines if line[0] != sign) for sign in "+-")
    (name,) = [name for name, text in files.items() for _ in range(text.count(old))]
    files[name] = files[name].replace(old, new)


def test_the_page_leads_to_each_program():
    kept = [
        {path.name: path.read_text(encoding="utf-8") for path in step.glob("*.*")}
        for step in sorted(STEPS.iterdir())
    ]
    assert list(follow(PAGE.read_text(encoding="utf-8"))) == kept


@pytest.fixture
def player(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    return Player()


def play(player, step, script):
    """Also fails if the game ends before the script does."""
    finished = []

    def whole():
        yield from script
        finished.append(True)

    player.play(STEPS / step / "game.py", whole())
    assert finished


def pixels_of(player, color):
    return pygame.mask.from_threshold(player.game.screen, pygame.Color(color), (9, 9, 9)).count()


def loudness(player, seconds):
    return np.std(player.sound[-round(60 * seconds) :])


@pytest.mark.parametrize(("step", "felt"), [("0_plain", False), ("1_hit", True)])
def test_a_click_is_seen_and_heard_from_the_first_step_on(player, step, felt):
    def script():
        slime = player.slimes()[0]
        yield from player.click(slime)
        assert slime.lives == 2
        assert (player.game.screen.get_at(slime.rect.move(25, 20).center) != SLIME_GREEN) == felt
        assert (player.game.dt == 0) == felt
        yield from player.wait(0.1)
        assert (loudness(player, 0.1) > 0.01) == felt
        yield from player.kill(slime)
        assert not slime.alive()

    play(player, step, script())


def test_a_saved_file_changes_the_next_splat(player, tmp_path):
    folder = shutil.copytree(STEPS / "2_file", tmp_path / "slimes")

    def script():
        yield from player.kill(player.slimes()[0])
        yield from player.wait(0.2)
        assert pixels_of(player, "gold") > 200 > pixels_of(player, "hotpink")
        data = folder / "feel.toml"
        data.write_text(data.read_text().replace('"gold"', '"hotpink"'))
        yield from player.kill(player.slimes()[0])
        yield from player.wait(0.2)
        assert pixels_of(player, "hotpink") > 200

    play(player, folder, script())


def test_the_edited_kick_goes_farther():
    def reach(step):
        player, offsets = Player(), []

        def script():
            slime = player.slimes()[0]
            slime.lives = 1
            yield from player.click(slime)
            for _ in player.wait(0.2):
                offsets.append(np.hypot(*player.game.feel.frame.offset))
                yield

        play(player, step, script())
        return max(offsets)

    assert reach("3_editor") > 2 * reach("2_file") > 0


def test_low_health_reddens_the_edges_until_it_is_back(player):
    def script():
        for health, in_danger in (0.1, True), (1, False):
            player.game.health = health
            yield from player.wait(0.8)
            corner = player.game.screen.get_at((955, 5))
            assert (corner.r > 2 * corner.b) == in_danger
        assert loudness(player, 1.6) > 0.005

    play(player, "4_parameter", script())


def test_the_slimes_dance_and_the_drums_follow_health(player):
    def script():
        heights = set()
        for _ in player.wait(1):
            heights.add(player.game.feel.look(player.slimes()[0]).scale[1])
            yield
        calm = loudness(player, 1)
        assert calm > 0.02
        assert min(heights) < 0.95
        player.game.health = 0.6
        yield from player.wait(1.5)
        assert loudness(player, 1) > 1.1 * calm

    play(player, "5_music", script())


def test_the_options_pause_the_game_and_are_remembered(player):
    def script():
        yield from player.escape()
        place = player.slimes()[0].x
        yield from player.drag(player.game.sliders["volume.music"], 0)
        yield from player.wait(0.5)
        assert player.slimes()[0].x == place
        assert player.game.feel.frame.blur > 0

    def second_run(player):
        yield from player.wait(0.5)
        assert loudness(player, 0.3) < 1e-4

    play(player, "6_options", script())
    again = Player()
    play(again, "6_options", second_run(again))
