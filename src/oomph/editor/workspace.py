"""Makes, undoes and saves the edits, and keeps the game running what the drafts say."""

import contextlib
from collections.abc import Set
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from oomph.core.errors import OomphError
from oomph.data.keys import spelling
from oomph.editor.files.draft import Draft
from oomph.editor.files.edits import Key, Table, Tables
from oomph.editor.files.merge import Difference, differences, merge
from oomph.editor.folder import Changes, Folder, relocated
from oomph.editor.game.definitions import Inventory
from oomph.editor.game.game import Game, StalledError
from oomph.editor.game.trial import Problem, Trial
from oomph.editor.saved_state import Change, SavedState
from oomph.editor.undo import UndoHistory
from oomph.responses.files.read import SECTIONS

_PLAYED = "the game plays it; if it no longer does, remove it in a text editor"


class RefusedError(OomphError):
    """A change or a save that the game could not start with."""

    def __init__(self, message: str, problem: Problem, **more: Table | None) -> None:
        super().__init__(message)
        self.problem, self.more = problem, more


class Workspace:
    """Owns the drafts and their history. Call `sync` before anything else.

    A change is refused if its own entry would not load. The drafts may still not load as a whole,
    as after an undo or a change on disk. The game then runs the part that does, and Save refuses.
    """

    game: Game
    inventory: Inventory

    def __init__(self, program: Path, state: SavedState) -> None:
        self.folder, self.history, self._state = Folder(program, state), UndoHistory(state), state
        self.revision = 0
        """Goes up whenever an entry may have changed."""
        self.problems: list[Problem] = []
        self.showing_saved = False
        self._outdated = True
        """Whether the game may be running something other than it should."""
        self._installed: object = None
        """The game's files, as the editor last left them."""

    async def sync(self, game: Game, inventory: Inventory) -> None:
        """Follows a change on disk, a reload in the game, or a game that has just been attached."""
        is_known = self.revision and game is self.game and inventory == self.inventory
        if is_known and self._is_as_left():  # the inventory is new only because of an edit
            self.inventory = inventory
        if not self.revision or inventory is not self.inventory:
            self.game, self.inventory = game, inventory
            self.folder.track(inventory.files)
            self._touch()
        elif self.folder.refresh():
            self._touch()
        await self._push()

    async def note_played(self, keys: Set[Key]) -> None:
        """An entry may be played after its removal, which then cannot be saved."""
        self._state.add_played(keys)
        if self.revision:
            noted = [problem for problem in self.problems if problem.message == _PLAYED]
            if noted != self._played_but_removed(self.folder.tables({})):
                self._touch()
                await self._push()

    async def open(self, key: Key) -> dict[str, Any]:
        draft, definitions = self.folder.draft_for(key), self.game.definitions
        saved = draft.saved.tables.get(key)
        table = saved if self.showing_saved else draft.table(key)
        found: dict[str, Any] = {"file": self.folder.label(draft.path), "filed": table is not None}
        if table is None or saved is None:
            try:
                original = await self._original(key, draft)
                table, saved = (original if one is None else one for one in (table, saved))
            except OomphError as error:
                found["locked"] = str(error) if table is None else None
        if table and key[0] == "responses" and (base := table.get(spelling(table, "extends"))):
            inherited = partial(definitions.inherited, key[1], draft.path, str(base))
            with contextlib.suppress(StalledError):
                found["inherited"] = await self.game.call(inherited)
        warnings = definitions.warnings(key, draft.path)
        return {"table": table, "saved": saved, "warnings": warnings, **found}

    # Changes

    def check_is_free(self, key: Key) -> None:
        if self.folder.draft_for(key).table(key) is not None or self._is_provided(key):
            raise OomphError(f"there is already a {SECTIONS[key[0]].kind} of that name")

    async def change(
        self, key: Key, table: Table | None, base: Table | None, gesture: str | None
    ) -> None:
        draft = self.folder.draft_for(key)
        if self.showing_saved and key in draft.edits and table is not None:
            raise OomphError("this is the saved version; switch to Edited to change it")
        await self.compare(False)
        current = draft.table(key)
        if None not in (base, current, table):
            table = merge(base, table, current)
        changes: Changes = {(draft.path, key): await self._unless_idle(key, draft, table)}
        trial = self._try(self.folder.tables(changes))
        while moves := self._moves(trial, changes):
            changes |= moves
            trial = self._try(self.folder.tables(changes))
        if table is None:
            self._check_removal(key, trial)
        elif problem := self._objection(key, draft, trial):
            raise RefusedError(problem.message, problem, table=table, base=current)
        await self._apply(changes, gesture and (key, gesture), trial)

    async def revert(self, draft: Draft, key: Key, where: list[str] | None) -> None:
        await self.compare(False)
        if edit := draft.edits.get(key):
            one = None if where is None else _difference(edit.base, edit.table, where)
            await self._apply({(draft.path, key): one.new_without_it if one else edit.base})

    async def resolve(self, draft: Draft, key: Key, where: list[str] | None, mine: bool) -> None:
        await self.compare(False)
        if (edit := draft.edits.get(key)) is None:
            return
        one = None if where is None else _difference(edit.theirs, edit.table, where)
        theirs = edit.theirs
        if mine:
            theirs = one.old_with_it if one else edit.table
        else:
            await self._apply({(draft.path, key): one.new_without_it if one else edit.theirs})
        if edit := draft.edits.get(key):
            draft.keep(msgspec.structs.replace(edit, theirs=theirs))
        self.revision += 1

    async def undo_or_redo(self, *, back: bool) -> Key | None:
        """Undoes or redoes one step, and leaves alone what the disk has changed since."""
        step = self.history.go(self.folder.drafts, back=back)
        for one in step:
            draft, key = self.folder.drafts[Path(one.file)], (one.section, one.name)
            start, end = (one.after, one.before) if back else (one.before, one.after)
            draft.put(key, merge(start, end, draft.table(key)))
        self.showing_saved = False
        self._touch()
        await self._push()
        return (step[0].section, step[0].name) if step else None

    async def compare(self, saved: bool) -> None:
        if saved != self.showing_saved:
            self.showing_saved = saved
            self._touch()
            await self._push()

    async def save(self, create: bool) -> list[str]:
        """Writes every edit or none, and returns the names of the files that it wrote."""
        if self.folder.refresh() or self.showing_saved or not self._is_as_left():
            self._touch()
        self.showing_saved, self.revision = False, self.revision + 1
        await self._push()
        drafts = self.folder.drafts.values()
        if not (edited := [draft for draft in drafts if draft.edits]):
            return []
        for draft in drafts:
            if draft.problem:
                raise OomphError(f"nothing was saved, because {draft.path.name} {draft.problem}")
            if any(edit.theirs != edit.table for edit in draft.edits.values()):
                raise OomphError("the file has changed too; choose which values to keep, and save")
            if draft.offered and draft.edits and not create:
                raise OomphError("the game has loaded no data file; make one to save in")
        contents = {each.path: each.rewritten() if each.edits else each.saved for each in drafts}
        tables = {path: each.tables for path, each in contents.items()}
        self.problems = self._try(tables, afresh=True).problems
        for problem in self.problems[:1]:
            name = f"{problem.key[1]}: " if problem.key else ""
            why = f"nothing was saved, because the game could not start: {name}{problem.message}"
            raise RefusedError(why, problem)
        made = [str(draft.path) for draft in edited if draft.offered]
        with contextlib.ExitStack() as all_written:
            for draft in edited:
                all_written.enter_context(draft.writing(contents[draft.path].text))
        for draft in edited:
            draft.note_saved(contents[draft.path])
        self.folder.refresh()
        if made:
            self._state.stored.made, self._state.changed = made[0], True
            self._state.write()
        return [self.folder.label(draft.path) for draft in edited]

    # Checks

    def _try(self, tables: dict[Path, Tables], *, afresh: bool = False) -> Trial:
        trial = Trial(self.game.definitions.loader, tables, self.game.last_run, afresh=afresh)
        trial.problems += self._played_but_removed(tables)
        return trial

    def _played_but_removed(self, tables: dict[Path, Tables]) -> list[Problem]:
        from_code = self.game.last_run.names if self.game.last_run else self.inventory.names
        return [
            Problem(path, key, (), _PLAYED)
            for path, draft in self.folder.drafts.items()
            for key in sorted(self._state.played & draft.saved.tables.keys())
            if key not in tables[path]
            and key[1] not in from_code.get(key[0], ())
            and not any(key in others for others in tables.values())
        ]

    def _objection(self, key: Key, draft: Draft, trial: Trial) -> Problem | None:
        """A loop may be reported for another entry of the section."""
        for problem in sorted(trial.problems, key=lambda problem: problem.key != key):
            if problem.key == key:
                return problem
            if problem.key and problem.key[0] == key[0] and problem not in self.problems:
                return problem._replace(key=key, path=())
        for file in trial.files:
            entry = file.entries[key[0]].get(key[1])
            if entry and (why := self.game.definitions.word_for_a_number(entry)):
                return Problem(draft.path, key, (), why)
        return None

    def _check_removal(self, key: Key, trial: Trial) -> None:
        for problem in trial.problems:
            if problem not in self.problems:
                user = problem.key and problem.key != key and problem.key[1]
                why = f"{user} uses it" if user else problem.message
                raise OomphError(f"{key[1]} cannot be removed, because {why}")
        files = trial.all_files.values()
        stays = self._is_provided(key) or any(key[1] in file.entries[key[0]] for file in files)
        if key in self._state.played and not stays:  # it may be one that was never saved
            raise OomphError(f"{key[1]} cannot be removed, because the game plays it")

    def _moves(self, trial: Trial, changes: Changes) -> Changes:
        """Takes a new entry to the first file that uses it, if that is loaded before its own."""
        order = list(self.folder.drafts)
        edits = {
            (path, key): edit.table
            for path, draft in self.folder.drafts.items()
            for key, edit in draft.edits.items()
        }
        for (path, key), table in (edits | changes).items():
            saved = any(key in draft.saved.tables for draft in self.folder.drafts.values())
            if table is None or path == order[0] or saved or self._is_provided(key):
                continue
            if (user := trial.first_user(key)) and order.index(user) < order.index(path):
                return {(path, key): None, (user, key): relocated(key[0], table, path, user)}
        return {}

    def _is_provided(self, key: Key) -> bool:
        return key[1] in self.inventory.names.get(key[0], ())

    async def _original(self, key: Key, draft: Draft) -> Table:
        if not self._is_provided(key):
            raise OomphError(f"the game has no {SECTIONS[key[0]].kind} called {key[1]!r}")
        return await self.game.call(partial(self.game.definitions.original, key, draft.path))

    async def _unless_idle(self, key: Key, draft: Draft, table: Table | None) -> Table | None:
        """None for a table that would only repeat what the game has without it."""
        saved = [each for each in self.folder.drafts.values() if key in each.saved.tables]
        if table is not None and (not saved or (saved == [draft] and not table)):
            with contextlib.suppress(OomphError):
                if table != draft.saved.tables.get(key):
                    return None if table == await self._original(key, draft) else table
        return table

    # The game

    def _is_as_left(self) -> bool:
        """False if the game has loaded or reloaded a file since the last edit."""
        return self.game.definitions.loader.files is self._installed

    def _touch(self) -> None:
        self.revision, self._outdated = self.revision + 1, True

    async def _apply(
        self, changes: Changes, gesture: object = None, trial: Trial | None = None
    ) -> None:
        step = []
        for (path, key), table in changes.items():
            draft = self.folder.drafts[path]
            step.append(Change(str(path), *key, draft.table(key), table))
            draft.put(key, table)
        self.history.add(step, gesture)
        self._touch()
        await self._push(trial)

    async def _push(self, trial: Trial | None = None) -> None:
        """If the game is not updating, or has loaded a file meanwhile, it stays outdated."""
        if not self._outdated:
            return
        if self.showing_saved:
            trial = self._try({path: one.saved.tables for path, one in self.folder.drafts.items()})
        else:
            trial = trial or self._try(self.folder.tables({}))
            self.problems = trial.problems
        if self.game.last_run:
            self._outdated = False
            return
        good = trial.good_part() if trial.problems else trial
        self.game.guarding |= bool(good.files)
        install = partial(self.game.layers.install, good.files, good.based_on)
        try:
            self._installed = await self.game.call(install)
            self._outdated = self._installed is None
        except StalledError:
            pass
        except OomphError as error:
            self._outdated, self.game.failure = False, str(error)


def _difference(old: Table | None, new: Table | None, where: list[str]) -> Difference:
    for each in differences(old, new):
        if list(each.where) == where:
            return each
    raise OomphError("that value has changed meanwhile")
