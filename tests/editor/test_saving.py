"""Saving changes only what was edited, and loses neither side's edits."""

import copy
import os
import pathlib
import random
import stat
import sys
import tomllib

import pytest
from support.editing import Rig, edit_on_disk, remembered

import oomph

LAYOUTS = {
    "lines": """[responses.hit]\nhandlers = [\n  { type = "flash", duration = 0.2 }, # a
  { type = "kick", distance = 2 }, # b\n]\n\n# c\n[responses.z]\nhandlers = []\n""",
    "tables": """[responses.hit]\n[[responses.hit.handlers]] # a\ntype = "flash"\nduration = 0.2\n
[[responses.hit.handlers]] # b\ntype = "kick"\ndistance = 2\n\n# c\n[responses.z]\nhandlers = []""",
    "inline": """[responses] # a
hit = { handlers = [{ type = "flash", duration = 0.2 }, { type = "kick" }] } # b\n# c\n""",
    "dotted": """# a\n[responses]
hit.handlers = [{ type = "flash", duration = 0.2 }, { type = "kick" }] # b\n# c\n""",
    "tight": """[Responses."hit"] # a\nhandlers=[\n\t{type='flash',duration = 0.2}, # b
\t{type='kick'} # c\n]""",
}


@pytest.mark.parametrize(("mark", "end"), [("", "\n"), ("\ufeff", "\r\n")])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_one_changed_value_is_all_that_changes(file, layout, mark, end):
    file.write_bytes(before := (mark + LAYOUTS[layout].replace("\n", end)).encode())
    with Rig(file) as rig:
        rig.set("hit", 0, duration=0.35)
        assert rig.ask("save") == ["feel.toml"]
    assert file.read_bytes() == before.replace(b"0.2", b"0.35")


@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_run_of_edits_reads_back_and_keeps_comments_and_line_ends(file, layout):
    file.write_bytes(LAYOUTS[layout].replace("\n", "\r\n").encode())
    chance = random.Random(layout)
    with Rig(file) as rig:
        table = rig.table("hit")
        for _ in range(25):
            table = copy.deepcopy(table)
            handlers = table["handlers"]
            one, added = chance.choice(handlers), [h for h in handlers if h["type"] == "emit"]
            match chance.randrange(6):
                case 0:
                    chance.shuffle(handlers)
                case 1:
                    fresh = {"type": "emit", "name": f'é"\\\n#{chance.random()}'}
                    handlers.insert(chance.randint(0, len(handlers)), fresh)
                case 2 if added:
                    handlers.remove(added[0])
                case 3:
                    one["delay"] = chance.choice([0.5, 1, {"by": "age", "map": [[0, 0], [1, 1]]}])
                case 4:
                    one.pop("delay", None)
                case _ if table.pop("cooldown", None) is None:
                    table["cooldown"] = 0.25
            rig.change("hit", table)
            rig.ask("save")
            text = file.read_bytes().decode()
            assert next(iter(tomllib.loads(text).values()))["hit"] == table
            assert all(f"# {letter}" in text for letter in "abc"), text
            assert text.count("\n") == text.count("\r\n")


NEIGHBOURS = {
    "an inner table": '[responses.a]\nhandlers = []\n[responses.a.intensity]\nby = "age"\n'
    "map = [\n[0, 0],\n[1, 1]\n]\n",
    "another section": "[particles.a]\nspeed = [1, 2]\n",
    "a header in a string": '''[[responses.a.handlers]]\ntype = "emit"\nname = """
[responses.hit]\nhandlers = [{ type = "flash", duration = 0.2 }]\n"""\n''',
    "an entry in two places": "[responses]\nz.cooldown = 1\n",
    "another letter case": "[Responses.a]\nhandlers = []\n['responses'.b]\nhandlers = [] # b\n",
}


@pytest.mark.parametrize("before", NEIGHBOURS)
def test_the_entries_around_an_edit_are_left_as_they_are(file, before):
    own = '\n# own\n[responses.hit]\nhandlers = [{ type = "flash", duration = 0.1 }]\n'
    after = '\n# z\n[[responses.z.handlers]]\ntype = "kick"\n\n[responses.y]\nhandlers = []\n# y\n'
    file.write_bytes((text := NEIGHBOURS[before] + own + after).encode())
    with Rig(file) as rig:
        names = rig.news["names"]
        rig.set("hit", 0, duration=0.35)
        rig.ask("save")
        assert file.read_bytes().decode() == text.replace("0.1", "0.35")
        assert rig.news["names"] == names
        rig.change("hit", None)
        rig.ask("save")
        assert file.read_bytes().decode() == text.replace(own, "")


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_KEYS"])
def test_a_file_is_not_saved_over_a_limit(rig, file, monkeypatch, limit):
    before = file.read_bytes()
    monkeypatch.setattr(f"oomph.data.datafile.{limit}", len(before) if limit == "MAX_BYTES" else 15)
    if limit == "MAX_BYTES":
        monkeypatch.setattr("oomph.editor.files.draft.MAX_BYTES", len(before))
    rig.set("big", 0, delay=0.5, chance=0.5)
    assert "nothing was saved" in rig.reply("save")["error"]
    assert file.read_bytes() == before


def test_a_handler_that_is_moved_takes_its_comment_along(rig, file):
    lines, table = file.read_text().splitlines(), rig.table("hit")
    rig.change("hit", table | {"handlers": table["handlers"][::-1]})
    rig.ask("save")
    lines[4], lines[5] = lines[5], lines[4]
    assert file.read_text().splitlines() == lines


def test_it_takes_the_comments_above_it_too(file):
    head, tail = "[responses.hit]\nhandlers = [ # all\n", "  # the end\n]\n"
    flash = '  # white\n\n  # and short\n  { type = "flash" }, # a\n'
    kick, shake = '  { type = "kick" },\n', '  # last\n  { type = "shake" },\n'
    file.write_text(head + flash + kick + shake + tail)
    with Rig(file) as rig:
        rig.change("hit", {"handlers": rig.table("hit")["handlers"][::-1]})
        rig.ask("save")
    assert file.read_text() == head + shake + kick + flash + tail


def test_moving_a_commented_handler_onto_a_shared_line_hides_nothing(file):
    flash, kick, shake = (f'{{ type = "{name}" }}' for name in ("flash", "kick", "shake"))
    file.write_text(f"[responses.hit]\nhandlers = [{flash}, {kick},\n  # a\n  {shake} # b\n]\n")
    for order in [2, 0, 1], [1, 2, 0], [2, 1, 0]:
        with Rig(file) as rig:
            handlers = [rig.table("hit")["handlers"][index] for index in order]
            rig.change("hit", {"handlers": handlers})
            rig.ask("save")
        assert tomllib.loads(text := file.read_text())["responses"]["hit"]["handlers"] == handlers
        assert text.index("# a") < text.index("shake") < text.index("# b")


def test_a_new_option_goes_with_its_entry_and_the_rest_keep_their_spelling(rig, file):
    before = file.read_text()
    rig.set("hit", 0, amount=0.5)
    rig.change("hit", rig.table("hit") | {"drama": 2})
    rig.ask("save")
    wanted = before.replace("0.20 }", "0.20, amount = 0.5 }").replace("\n]\n", "\n]\ndrama = 2\n")
    assert file.read_text() == wanted


def test_removing_an_entry_leaves_the_next_one_its_comment_and_uncovers_the_preset(rig, file):
    rig.change("hit", None)
    rig.ask("save")
    assert "# Only when it matters.\n[responses.big]" in file.read_text()
    assert "hit" not in tomllib.loads(file.read_text())["responses"]
    assert rig.feel.response("hit") == oomph.Feel().response("hit")


def test_edits_on_disk_and_in_the_editor_are_both_kept(rig, file):
    rig.set("hit", 0, duration=0.4)
    edit_on_disk(file, "distance = 2", "distance = 3")
    edit_on_disk(file, "handlers = [\n", 'handlers = [\n  { type = "blink" },\n')
    rig.ask("save")
    blink, flash, kick = tomllib.loads(file.read_text())["responses"]["hit"]["handlers"]
    assert (blink["type"], flash["duration"], kick["distance"]) == ("blink", 0.4, 3)
    rig.ask("undo")
    _, flash, kick = rig.feel.response("hit").handlers
    assert (flash.duration, kick.distance) == (0.2, 3)


@pytest.mark.parametrize(("mine", "kept"), [(True, 0.4), (False, 0.9)])
def test_a_value_that_both_changed_waits_for_a_choice(rig, file, mine, kept):
    rig.set("hit", 0, duration=0.4, amount=0.5)
    edit_on_disk(file, "0.20", "0.9")
    before = file.read_text()
    assert "choose" in rig.reply("save")["error"]
    assert file.read_text() == before
    assert rig.conflicts == [{"where": ["flash", "duration"], "old": 0.9, "new": 0.4}]
    rig.ask("resolve", section="responses", name="hit", mine=mine)
    rig.ask("save")
    flash = tomllib.loads(file.read_text())["responses"]["hit"]["handlers"][0]
    assert (flash["duration"], flash["amount"]) == (kept, 0.5)


def test_a_broken_file_is_not_written_and_the_edit_waits(rig, file):
    rig.set("hit", 0, duration=0.4)
    edit_on_disk(file, "cooldown = 0.5", "cooldown = ")
    assert "not valid TOML" in rig.reply("save")["error"]
    assert "not valid TOML" in rig.state["broken"][0]["message"]
    edit_on_disk(file, "cooldown = ", "cooldown = 1.5")
    rig.ask("save")
    assert "duration = 0.4" in file.read_text()
    assert rig.feel.response("hit").cooldown == 1.5


# On Windows, reading the remembered edits can make the editor wait for its next try to write them.
@pytest.mark.filterwarnings("ignore:the editor cannot keep unsaved edits")
def test_a_save_that_fails_leaves_the_file_whole_and_the_edit_unsaved(rig, file, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    before = file.read_bytes()
    rig.set("hit", 0, duration=0.4)
    rig.until(lambda: b"0.4" in remembered(file))
    monkeypatch.setattr(os, "fsync", full)
    assert "No space left" in rig.reply("save")["error"]
    assert file.read_bytes() == before
    assert not list(file.parent.glob(".*"))
    assert rig.edited == [["responses", "hit"]]


def test_unsaved_edits_are_kept_once_the_disk_takes_them_again(rig, file, monkeypatch):
    refusals = []

    def busy(_):
        refusals.append(error := PermissionError(13, f"In use, {len(refusals)}"))
        raise error

    def edit():
        rig.set("hit", 0, duration=0.4)
        rig.until(lambda: len(refusals) >= 3)

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", busy)
        with pytest.warns(oomph.OomphWarning) as warnings:
            edit()
    assert ["cannot keep unsaved edits" in str(each.message) for each in warnings] == [True]
    rig.until(lambda: b"0.4" in remembered(file))


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege there")
def test_a_link_stays_a_link_and_the_file_keeps_its_permissions(file):
    file.chmod(0o640)
    (link := file.with_name("link.toml")).symlink_to(file)
    with Rig(link) as rig:
        rig.set("hit", 0, duration=0.4)
        rig.ask("save")
    assert link.is_symlink()
    assert "0.4" in file.read_text()
    assert stat.S_IMODE(file.stat().st_mode) == 0o640


def test_an_entry_is_saved_in_the_file_that_it_came_from(file):
    (other := file.with_name("other.toml")).write_text("[responses.tap]\nhandlers = []\n")
    with Rig(file, other) as rig:
        rig.set("big", 0, trauma=0.9)
        assert rig.ask("save") == ["feel.toml"]
    assert "trauma = 0.9" in file.read_text()


def test_unsaved_edits_and_the_address_outlast_a_restart(file):
    with Rig(file) as rig:
        url = rig.editor.url
        rig.set("hit", 0, duration=0.4)
    edit_on_disk(file, "distance = 2", "distance = 3")
    with Rig(file) as rig:
        flash, kick = rig.feel.response("hit").handlers
        assert (rig.editor.url, flash.duration, kick.distance) == (url, 0.4, 3)
        assert rig.edited == [["responses", "hit"]]


def test_unsaved_edits_outlast_the_games_own_reload(file):
    with Rig(file, watch=True) as rig:
        reloads, rig.dt = [], 0.05
        rig.feel.on(oomph.Reloaded, reloads.append)
        rig.set("hit", 0, duration=0.4)
        edit_on_disk(file, "trauma = 0.5", "trauma = 0.25")
        rig.until(lambda: reloads and rig.feel.response("hit").handlers[0].duration == 0.4)


def test_with_no_file_it_offers_one_and_never_takes_a_file_that_is_not_its_own(file, monkeypatch):
    before, made = file.read_bytes(), file.with_name("feel-2.toml")
    with Rig() as rig:
        rig.change("jump", rig.table("jump") | {"intensity": 2})
        assert rig.state["offer"] == str(made)
        assert "no data file" in rig.reply("save")["error"]
        assert not made.exists()
        rig.ask("save", create=True)
        line = rig.state["line"]
    monkeypatch.chdir(file.parent.parent)  # the game is started from another folder
    exec(line, {"feel": (feel := oomph.Feel()), "pathlib": pathlib, "__file__": sys.argv[0]})
    assert feel.response("jump").intensity == 2
    assert made.read_text().endswith('[responses.jump]\nextends = "jump"\nintensity = 2\n')
    assert file.read_bytes() == before
    with Rig() as rig:  # the line has not been added yet
        assert (rig.feel.response("jump").intensity, bool(rig.state["line"])) == (2, True)
    with Rig(made) as rig:
        assert (rig.feel.response("jump").intensity, rig.state["line"]) == (2, None)
