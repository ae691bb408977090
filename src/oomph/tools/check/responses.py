"""Checks responses and profiles with the game's own loader, then plays each against the clock."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec

from oomph import handlers
from oomph.audio.audio import Audio
from oomph.base.convert import dotted
from oomph.feel import Feel
from oomph.responses.files.read import PROBLEMS_LISTED, Reading, Sections
from oomph.responses.response import Response
from oomph.tools.check.report import Report

_FRAME = 1 / 60
_FRAMES_WATCHED = 600
_ENTRY = re.compile(r"""\b(?:responses|profiles)\.(?:[\w-]+|'[^']*'|"[^"]*")""")


def check_responses(
    report: Report, documents: Mapping[Path, Sections], audio: Audio, own_handlers: set[str]
) -> None:
    library = Feel(audio=audio)._library
    homes = {name: file for file, document in documents.items() for name in document.responses}
    library.responses = dict.fromkeys(homes, Response([]))  # a chain may lead to a later file
    for file, document in documents.items():
        tables = {name: _without(own_handlers, one) for name, one in document.responses.items()}
        sections = msgspec.structs.replace(document, sounds={}, responses=tables)
        reading = Reading(library, file, None, sections)
        reading.install()
        for problem in reading.problems:
            entry = _ENTRY.search(str(problem).removeprefix(str(file)))
            report.error(file, entry[0] if entry else "", "invalid", problem)
        if len(reading.problems) >= PROBLEMS_LISTED:
            message = f"its responses were checked only as far as problem {PROBLEMS_LISTED}"
            report.warning(file, "", "cut_short", message)

    screen = Feel(seed=0)
    screen._library.responses = {name: _light_of(one) for name, one in library.responses.items()}
    for name, file in homes.items():
        with report.noting(file, dotted("responses", name), "invalid"):
            if _trips_the_flash_limit(screen, name):
                report.warning(
                    file,
                    dotted("responses", name),
                    "flash_limit",
                    "it flashes the screen more than three times in a second, so the flash limit "
                    "will hold some back",
                )


def _without(own_handlers: set[str], response: Any) -> Any:
    """Only the game knows its handlers' options. A blank keeps the others' places in the list."""

    def blanked(handler: Any) -> Any:
        items = handler.items() if isinstance(handler, dict) else ()
        types = {str(value).casefold() for key, value in items if key.casefold() == "type"}
        return {"type": "kick", "enabled": False} if types & own_handlers else handler

    if not isinstance(response, dict):
        return response
    return {
        key: list(map(blanked, value))
        if key.casefold() == "handlers" and isinstance(value, list)
        else value
        for key, value in response.items()
    }


def _light_of(response: Response) -> Response:
    """The part of a response that can light the screen, with nothing left to chance or to tags."""
    lights = [
        handler.replace(chance=1.0, target_tags=(), source_tags=(), min_quality=0.0)
        for handler in response.handlers
        if handler.kind == "post" or isinstance(handler, handlers.Chain)
    ]
    return Response(lights, intensity=response.intensity)


def _trips_the_flash_limit(screen: Feel, name: str) -> bool:
    if not screen.response(name).handlers:
        return False
    screen.stop_all()
    screen.update(2.0)  # so that the limit forgets the last response
    limit, director = screen._stage.flash_limit, screen._director
    held = limit.held
    screen.play(name, at=(0, 0, 0))
    for _ in range(_FRAMES_WATCHED):
        screen.update(_FRAME)
        if limit.held > held or not director.sessions:
            break
    return limit.held > held
