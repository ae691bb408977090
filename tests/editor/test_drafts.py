"""The game runs what a fresh start would load from the drafts, and a save always starts."""

import hashlib
import json
import os
import sys
import tomllib

import pytest
from support.editing import Rig, edit_on_disk, remembered, write_tone

import oomph
from oomph import testing

ZAP = """\
[sounds.zap]
file = "zap.wav"

[responses.hit]
handlers = [{ type = "sound", name = "oomph:hit" }, { type = "kick" }]
"""
WORDS = """\
params.surface.values = ["stone", "wood"]
responses.step.handlers = [
  { type = "kick", distance = { by = "surface", map = { stone = 1, wood = 2 } } },
]
"""


@pytest.fixture
def zap(file):
    write_tone(file.with_name("zap.wav"))
    file.write_text(ZAP)
    return file


def restarted(*files):
    feel = testing.offline()
    for file in files:
        feel.load(file)
    return feel


def refusal(rig, name, table, section="responses"):
    return rig.reply("change", section=section, name=name, table=table)["problem"]


def playing(sound):
    return {"handlers": [{"type": "sound", "name": sound}]}


def test_a_muted_handler_is_checked_like_any_other(zap):
    with Rig(zap) as rig:
        rig.ask("mute_handlers", section="responses", name="hit", handlers=[0])
        problem = refusal(rig, "hit", playing("nope"))
        assert problem["path"] == ["handlers", 0, "name"]
        assert problem["message"].startswith("unknown sound 'nope'")
        rig.set("hit", 0, name="zap")
        assert not rig.feel.response("hit").handlers[0].enabled
        rig.ask("save")
    assert restarted(zap).response("hit").handlers[0].enabled


def test_a_new_entry_goes_in_a_file_that_loads_before_what_uses_it(zap):
    (level := zap.parent / "levels" / "one.toml").parent.mkdir()
    level.write_text("")
    with Rig(zap, level) as rig:
        rig.change("Lasers", {"volume": 0.5}, "buses")
        rig.change("pew", {"file": "../zap.wav", "bus": "lasers"}, "sounds")
        rig.change("unused", {"file": "../zap.wav"}, "sounds")
        rig.set("hit", 0, name="pew")
        rig.ask("undo")
        assert {one["file"] for one in rig.state["pending"]} == {"one.toml"}
        rig.ask("redo")
        assert rig.ask("save") == ["feel.toml", "one.toml"]
    assert tomllib.loads(zap.read_text())["sounds"]["pew"] == {"file": "zap.wav", "bus": "lasers"}
    assert list(tomllib.loads(level.read_text())["sounds"]) == ["unused"]
    assert restarted(zap, level).play("hit")


def test_a_save_that_would_not_start_writes_nothing_and_points_at_the_control(zap):
    with Rig(zap) as rig:
        rig.set("hit", 0, name="zap")
        edit_on_disk(zap, "sounds.zap", "sounds.laser")
        before, problem = zap.read_text(), rig.reply("save")["problem"]
        assert (problem["name"], problem["path"]) == ("hit", ["handlers", 0, "name"])
        assert zap.read_text() == before
        rig.change("other", {"handlers": []})  # the rest is still live
        assert rig.feel.play("hit")
        assert "other" in rig.feel.names
        rig.set("hit", 0, name="laser")
        rig.ask("save")
    assert restarted(zap).play("hit")


def test_a_save_notices_a_sound_whose_file_has_gone(zap):
    with Rig(zap) as rig:
        rig.set("hit", 1, distance=3)
        zap.with_name("zap.wav").unlink()
        assert rig.reply("save")["problem"]["path"] == ["file"]


def test_a_parameters_words_and_their_users_change_together(file):
    file.write_text(WORDS)
    with Rig(file) as rig:
        rig.change("surface", {"values": ["stone", "timber"]}, "params")
        assert rig.reply("save")["problem"]["name"] == "step"
        assert file.read_text() == WORDS
        rig.set("step", 0, distance={"by": "surface", "map": {"stone": 1, "timber": 2}})
        rig.feel.params["surface"] = "wood"  # the game's code has not caught up
        rig.until(lambda: "cannot be 'wood'" in (rig.news["failure"] or ""))
        rig.ask("save")
    assert restarted(file).play("step", params={"surface": "timber"})


def test_what_was_created_and_taken_back_cannot_be_used(zap):
    with Rig(zap) as rig:
        rig.change("radio", {}, "buses")
        rig.ask("revert", section="buses", name="radio")
        rig.change("pew", {"file": "zap.wav"}, "sounds")
        rig.ask("undo")
        table = {"file": "zap.wav", "bus": "radio"}
        assert "unknown bus" in refusal(rig, "zap", table, "sounds")["message"]
        assert "unknown sound" in refusal(rig, "hit", playing("pew"))["message"]
        assert "radio" not in dict(rig.news["names"]["buses"])


def test_what_the_games_code_needs_cannot_be_removed(zap):
    own = oomph.Response([oomph.handlers.Sound("zap")])
    with Rig(zap, then=lambda feel: feel.register("own", own)) as rig:
        reply = rig.reply("change", section="sounds", name="zap", table=None)
        assert "own uses it" in reply["error"]


def test_what_an_earlier_run_played_cannot_be_removed(file):
    with Rig(file) as rig:
        rig.feel.play("big")
    with Rig(file) as rig:
        reply = rig.reply("change", section="responses", name="big", table=None)
        assert "the game plays it" in reply["error"]
        rig.ask("play", section="responses", name="hit")  # the page's own plays do not count
        rig.change("hit", None)
        assert rig.ask("save") == ["feel.toml"]


def test_music_that_the_game_has_played_cannot_be_removed(zap):
    zap.write_text(ZAP + '[music.theme]\ntracks = "zap"\n[music.spare]\ntracks = "zap"\n')
    with Rig(zap) as rig:
        rig.audio.play_music("theme")
        rig.ask("play", section="music", name="spare")
    with Rig(zap) as rig:
        reply = rig.reply("change", section="music", name="theme", table=None)
        assert "the game plays it" in reply["error"]
        rig.change("spare", None, "music")


def test_what_an_earlier_preview_played_can_be_removed(file, monkeypatch):
    monkeypatch.setattr(sys, "argv", [str(file)])
    with Rig(file) as rig:
        rig.feel.play("big")
    with Rig(file) as rig:
        rig.change("big", None)
        assert rig.ask("save") == ["feel.toml"]


def test_a_removal_is_not_saved_once_the_game_has_played_the_entry(file):
    before = file.read_text()
    with Rig(file) as rig:
        rig.change("big", None)
        rig.feel.play("big")
        assert rig.reply("save")["problem"]["name"] == "big"
        rig.until(lambda: rig.warnings)
        assert "the game plays it" in rig.warnings[0]
        rig.set("hit", 1, distance=5)  # other edits go on
    with Rig(file) as rig:
        assert "the game plays it" in rig.reply("save")["error"]
        assert file.read_text() == before
        rig.ask("revert", section="responses", name="big")
        rig.ask("save")
    assert file.read_text() == before.replace("distance = 2", "distance = 5")


def test_a_removal_is_listed_and_can_be_undone_after_a_restart(file):
    before = file.read_text()
    with Rig(file) as rig:
        table = rig.table("big")
        rig.set("hit", 1, distance=5)
        rig.change("big", None)
    with Rig(file) as rig:
        changes = {one["name"]: one["changes"] for one in rig.state["pending"]}
        assert changes == {
            "big": [{"where": [], "old": table, "new": None}],
            "hit": [{"where": ["kick", "distance"], "old": 2, "new": 5}],
        }
        assert [rig.ask("undo"), rig.ask("undo")] == [["responses", "big"], ["responses", "hit"]]
        assert rig.ask("save") == []
    assert file.read_text() == before


def test_one_change_is_reverted_and_the_others_stay(rig):
    flash, kick = rig.table("hit")["handlers"]
    rig.change("hit", {"handlers": [{"type": "blur"}, kick | {"distance": 5}, flash]})
    for where in ["order"], ["cooldown"], ["blur"]:
        rig.ask("revert", section="responses", name="hit", where=where)
    assert rig.table("hit") == {"cooldown": 0.5, "handlers": [flash, kick | {"distance": 5}]}


def test_a_fader_that_the_games_code_defeats_says_so_before_and_after_a_save(file):
    with Rig(file, then=lambda feel: feel.audio.add_bus("radio")) as rig:
        rig.change("radio", {"volume": "-6 dB"}, "buses")
        assert "no effect" in rig.warnings[0]
        rig.ask("save")
    with Rig(file, then=lambda feel: feel.audio.add_bus("radio")) as rig:
        assert "no effect" in rig.ask("open", section="buses", name="radio")["warnings"][0]


def test_a_fader_that_is_back_at_0_db_leaves_no_table(rig, file):
    before = file.read_text()
    for table in {"volume": "-6 dB"}, {}:
        rig.change("sfx", table, "buses")
        rig.ask("save")
    assert file.read_text() == before


def test_undo_takes_back_a_sound_that_the_game_has_played(zap):
    with Rig(zap) as rig:
        rig.change("pew", {"file": "zap.wav"}, "sounds")
        rig.set("hit", 0, name="pew")
        rig.feel.play("hit")
        rig.ask("undo")
        rig.ask("undo")
        assert (rig.edited, rig.ask("save")) == ([], [])


@pytest.mark.parametrize("how", ["compare", "undo", "remove", "reload"])
def test_a_name_that_the_game_may_still_play_does_not_go(file, how):
    with Rig(file, watch=True) as rig:
        rig.change("fresh", {"handlers": [{"type": "kick"}]})
        assert rig.feel.play("fresh")
        if how == "reload":
            rig.feel.load(file)
        elif how == "compare":
            rig.ask("compare", saved=True)
        else:
            rig.ask("undo")
        if how == "remove":
            rig.change("big", None)
        assert rig.feel.play("fresh")
        assert rig.feel.play("big")


def test_a_callback_that_an_edit_breaks_does_not_end_the_game(rig):
    rig.feel.on(oomph.Signal, lambda event: event.data["size"])
    rig.change("big", {"handlers": [{"type": "emit", "name": "boom"}]})
    rig.ask("play", section="responses", name="big")
    rig.until(lambda: "KeyError" in (rig.news["failure"] or ""))


def test_a_parameter_is_warned_of_if_misspelt_and_refused_words_if_a_number(file):
    file.write_text("params.rpm.range = [800, 7000]\n")
    with Rig(file) as rig:
        rig.change("a", {"handlers": [], "intensity": {"by": "rmp", "map": [[0, 1]]}})
        assert "'rmp'; did you mean" in rig.warnings[0]
        table = {"handlers": [], "intensity": {"by": "rpm", "map": {"fast": 1}}}
        assert "is a number" in refusal(rig, "a", table)["message"]


def test_a_file_that_is_not_toml_is_mended_as_text(rig, file):
    before = file.read_text()
    edit_on_disk(file, "trauma = 0.5", "trauma = ")
    rig.until(lambda: rig.state["broken"])
    old = rig.state["broken"][0]["excerpt"][1]
    assert "meanwhile" in rig.reply("mend", file="feel.toml", old="other", new="")["error"]
    rig.ask("mend", file="feel.toml", old=old, new=old.replace("trauma = ", "trauma = 0.5"))
    assert (file.read_text(), rig.state["broken"]) == (before, [])


def test_mending_keeps_what_changed_on_disk_meanwhile(rig, file):
    wanted = file.read_text().replace("usual", "common")
    edit_on_disk(file, "cooldown = 0.5", "cooldown = = 0.5")
    rig.until(lambda: rig.state["broken"])
    old = rig.state["broken"][0]["excerpt"][1]
    edit_on_disk(file, "Only when", "When")
    rig.until(lambda: rig.state["broken"][0]["excerpt"][1] != old)
    clash = old.replace("Only when", "If")
    assert "meanwhile" in rig.reply("mend", file="feel.toml", old=old, new=clash)["error"]
    rig.ask(
        "mend", file="feel.toml", old=old, new=old.replace("= =", "=").replace("usual", "common")
    )
    assert file.read_text() == wanted.replace("Only when", "When")


COMMENTED = """\
# The file.
format = 1

# spare one
[responses.spare]  # c-spare
handlers = [ {type="kick"} ]

[responses.thud]
intensity = 0.50  # half
cooldown = 1

# kick one
[[responses.thud.handlers]]
type = "kick"
distance = 1  # small

[[responses.thud.handlers]]
type = "kick"
distance = 9  # large
"""


@pytest.mark.parametrize("meanwhile", ["", "a text editor", "another save"])
@pytest.mark.parametrize("removed", ["entry", "handler", "key"])
def test_undo_past_a_save_brings_back_comments_and_order(file, removed, meanwhile):
    file.write_text(wanted := COMMENTED)
    with Rig(file) as rig:
        thud = rig.table("thud")
        if removed == "entry":
            rig.change("spare", None)
        else:
            thud["handlers"].pop(0) if removed == "handler" else thud.pop("intensity")
            rig.change("thud", thud)
        rig.ask("save")
        if meanwhile == "another save":
            rig.change("thud", thud | {"cooldown": 2})
            rig.ask("save")
            rig.ask("undo")
    if meanwhile == "a text editor":
        edit_on_disk(file, "The file", "My file")
        wanted = wanted.replace("The file", "My file")
    with Rig(file) as rig:
        rig.ask("undo")
        rig.ask("save")
    assert file.read_text() == wanted


@pytest.mark.parametrize("part", ["handler", "key"])
def test_undo_brings_back_the_comments_of_an_entry_that_was_removed_in_two_saves(file, part):
    file.write_text(COMMENTED)
    with Rig(file) as rig:
        thud = rig.table("thud")
        thud["handlers"].pop(0) if part == "handler" else thud.pop("intensity")
        for table in thud, None:
            rig.change("thud", table)
            rig.ask("save")
        rig.ask("undo")
        rig.ask("undo")
        rig.ask("save")
    assert file.read_text() == COMMENTED


def test_bringing_back_one_key_does_not_lose_the_comment_of_another(file):
    file.write_text("[responses.a]\nhandlers = []\ncooldown = 1 # slow\nradius = 9\n")
    with Rig(file) as rig:
        for keys in {"radius": 9}, {}, {"cooldown": 1}, {"cooldown": 1, "radius": 9}:
            rig.change("a", {"handlers": []} | keys)
            rig.ask("save")
            assert ("# slow" in file.read_text()) == ("cooldown" in keys)


# Unsaved edits


def test_unsaved_edits_belong_to_their_file(file, monkeypatch):
    (other := file.with_name("other.toml")).write_text(text := file.read_text())
    with Rig(file) as rig:
        rig.set("hit", 1, distance=9)
    with Rig(other) as rig:
        assert (rig.ask("undo"), rig.ask("save"), other.read_text()) == (None, [], text)
    monkeypatch.setattr(sys, "argv", ["another_program.py"])
    with Rig(file) as rig:
        assert rig.feel.response("hit").handlers[1].distance == 9


def test_two_running_copies_keep_both_sets_of_edits(file):
    with Rig(file) as one, Rig(file) as two:
        tables = one.table("hit"), two.table("hit")
        one.change("hit", tables[0] | {"drama": 1}, base=tables[0])
        two.change("hit", tables[1] | {"cooldown": 2}, base=tables[1])
        two.set("big", 0, trauma=0.25)
    with Rig(file) as rig:
        rig.ask("save")
    feel = restarted(file)
    assert (feel.response("hit").drama, feel.response("hit").cooldown) == (1, 2)
    assert feel.response("big").handlers[0].trauma == 0.25


def test_unsaved_edits_in_format_1_move_to_their_files(file):
    def kick(distance):
        return {"handlers": [{"type": "kick", "distance": distance}]}

    def edit(name, base, table, clashes=(), theirs=None):
        found = {"section": "responses", "name": name, "base": base, "table": table}
        return found | {"clashes": clashes, "theirs": theirs}

    line = "responses.{}.handlers = [{{ type = 'kick', distance = 1 }}]\n"
    file.write_text("".join(map(line.format, ["changed", "removed", "disputed"])))
    (level := file.with_name("level.toml")).write_text(line.format("later"))
    edits = [
        edit("changed", kick(1), kick(2)),
        edit("removed", kick(1), None),
        edit("disputed", kick(1), kick(3), ["handlers[0].distance"], kick(1)),
        edit("new", None, kick(4)),
        edit("later", kick(1), kick(5)),
    ]
    name = hashlib.sha256(os.fsencode(file.with_name("game.py").resolve())).hexdigest()[:24]
    (stored := file.parent / "state" / "oomph" / "editor" / f"{name}.json").parent.mkdir(
        parents=True
    )
    stored.write_text(json.dumps({"token": "t" * 32, "port": 0, "made": None, "edits": edits}))
    with Rig(file) as rig:
        assert "t" * 32 in rig.editor.url
        assert rig.conflicts == [{"where": ["kick", "distance"], "old": 1, "new": 3}]
    assert b"later" not in remembered(file)
    with Rig(file, level) as rig:
        rig.ask("resolve", section="responses", name="disputed", mine=True)
        rig.ask("save")
    wanted = {"changed": kick(2), "disputed": kick(3), "new": kick(4)}
    assert tomllib.loads(file.read_text())["responses"] == wanted
    assert tomllib.loads(level.read_text())["responses"] == {"later": kick(5)}
    assert json.loads(stored.read_text())["edits"] == []


# Merging


def test_an_edit_stays_with_its_handler_when_another_of_its_type_comes_first(file):
    line = '  {{ type = "particles", style = "{}", count = {} }},\n'
    head = "[responses.hit]\nhandlers = [\n"
    file.write_text(head + line.format("spark", 10) + line.format("dot", 20) + "]\n", newline="")
    with Rig(file) as rig:
        rig.set("hit", 0, spread=45)
        edit_on_disk(file, "count = 10", "count = 11")
        edit_on_disk(file, head, head + line.format("smoke", 30))
        rig.ask("save")
    handlers = tomllib.loads(file.read_text())["responses"]["hit"]["handlers"]
    found = [(one["count"], one.get("spread")) for one in handlers]
    assert found == [(30, None), (11, 45), (20, None)]


def test_both_sides_order_is_kept(file):
    def listing(*types):
        return f"responses.a.handlers = [{', '.join(f'{{ type = {one!r} }}' for one in types)}]\n"

    file.write_text(listing("kick", "flash", "shake"))
    with Rig(file) as rig:
        rig.change("a", {"handlers": [*rig.table("a")["handlers"], {"type": "blur"}]})
        file.write_text(listing("shake", "zoom", "kick", "flash"))
        rig.ask("save")
        found = [one["type"] for one in rig.table("a")["handlers"]]
    assert found == ["shake", "zoom", "kick", "flash", "blur"]


def test_each_conflict_names_its_handler_and_is_settled_on_its_own(rig, file):
    rig.set("hit", 0, duration=0.4)
    rig.set("hit", 1, distance=5)
    edit_on_disk(file, "0.20", "0.9")
    edit_on_disk(file, "distance = 2", "distance = 7")
    rig.until(lambda: len(rig.conflicts) == 2)
    assert rig.conflicts[1] == {"where": ["kick", "distance"], "old": 7, "new": 5}
    rig.ask("resolve", section="responses", name="hit", where=["kick", "distance"], mine=False)
    assert [one["where"] for one in rig.conflicts] == [["flash", "duration"]]
    rig.ask("resolve", section="responses", name="hit", where=["flash", "duration"], mine=True)
    rig.ask("save")
    flash, kick = restarted(file).response("hit").handlers
    assert (flash.duration, kick.distance) == (0.4, 7)


def test_a_change_from_a_page_that_is_behind_undoes_nothing(rig):
    stale = rig.table("hit")
    rig.set("hit", 1, distance=5)
    rig.change("hit", stale | {"drama": 1}, base=stale)
    assert rig.table("hit")["handlers"][1]["distance"] == 5


BLOCKS = {
    kind: f'# about {kind}\n[[responses.r.handlers]]  # {kind}\ntype = "{kind}"\n# under {kind}\n'
    for kind in ("kick", "shake", "flash")
}


@pytest.mark.parametrize("order", ["flash shake kick", "shake flash", "kick flash", "kick"])
def test_comments_go_with_their_tables(file, order):
    head, tail = "[responses.r]\ncooldown = 0.1\n", "# about z\n[responses.z]\nhandlers = []"
    file.write_text("\n".join([head, *BLOCKS.values(), tail]))
    with Rig(file) as rig:
        rig.change("r", {"cooldown": 0.1, "handlers": [{"type": one} for one in order.split()]})
        rig.ask("save")
    assert file.read_text() == "\n".join([head, *map(BLOCKS.get, order.split()), tail])


def test_a_handler_is_added_to_a_file_with_no_last_line_end(file):
    file.write_text(text := '[[responses.a.handlers]]\ntype = "kick" # the last line')
    with Rig(file) as rig:
        rig.change("a", {"handlers": [{"type": "kick"}, {"type": "blur"}], "drama": 1})
        rig.ask("save")
    added = '\n\n[[responses.a.handlers]]\ntype = "blur"'
    assert file.read_text() == f"[responses.a]\ndrama = 1\n\n{text}{added}"
