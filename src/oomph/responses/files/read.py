"""The sections that a `Feel` reads from a data file. To add one, give it a line in `SECTIONS`."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from oomph.audio.sections import AUDIO_SECTIONS
from oomph.core import checks
from oomph.core.errors import OomphError, hint
from oomph.core.space import Space
from oomph.data.convert import convert, from_table
from oomph.data.entries import Entry
from oomph.data.keys import without_tag
from oomph.data.loader import EntryReader, Loader
from oomph.data.registry import Layers
from oomph.data.sections import PARAMS, Destination, Section
from oomph.responses.choreography import Choreography
from oomph.responses.faults import clamped, faults
from oomph.responses.handler import Handler
from oomph.responses.library import Library, _chained_by
from oomph.responses.profile import Profile, profile_key
from oomph.responses.response import Response
from oomph.stage.particles.links import link_checker
from oomph.stage.particles.style import ParticleStyle
from oomph.stage.particles.styles import Styles
from oomph.stage.theme import Theme, with_colors

HANDLER_LISTS = ("handlers", "extra_handlers")
"""The options of a response whose tables are handlers."""
_BUILT_IN_STYLES = tuple(Styles(Space.SCREEN))


class FeelLoader(Loader):
    """Loads files into a `Library`, which knows the game's types of handler."""

    def __init__(self, library: Library) -> None:
        super().__init__(SECTIONS, library)

    def reads_with(self) -> object:
        return self.owner.handler_types.copy()

    def is_built_in(self, title: str, name: str) -> bool:
        """A file may write a built-in style in any letter case."""
        return super().is_built_in(title, name.casefold() if title == "particles" else name)

    def handler(self, table: Any, key: str) -> Handler:
        if not isinstance(table, dict):
            raise checks.wrong(key, 'a table, such as { type = "kick" }', table)
        written, options = without_tag(table, "type", key)
        types, name = self.owner.handler_types.copy(), convert(written, str, key=f"{key}.type")
        if name.casefold() not in types:
            raise OomphError(f"{key}.type: unknown handler {name!r}{hint(name, types)}")
        handler: Handler = from_table(types[name.casefold()], options, key)
        return handler


def faults_in(entries: Iterable[Entry]) -> list[tuple[str, str]]:
    """Options that load, but can do nothing: each handler's key, and what is wrong."""
    handlers = [
        (key, one) for each in entries for key, one in each.parts if isinstance(one, Handler)
    ]
    return [(key, fault) for key, handler in handlers for fault in faults(handler)]


def _handlers(reader: EntryReader, tables: Any, key: str) -> list[Handler]:
    """One that is wrong is noted, and the rest are still read."""
    if not isinstance(tables, list):
        raise checks.wrong(key, 'a list, such as [{ type = "kick" }]', tables)
    handlers = []
    for index, table in enumerate(tables):
        with reader.file.problems.noted(reader.file.given):
            handlers.append(reader.loader.handler(table, f"{key}[{index}]"))
            reader.entry.add_part(handlers[-1], f"{key}[{index}]")
            reader.entry.warnings += [f"{key}[{index}]: {why}" for why in clamped(handlers[-1])]
    return handlers


def _choreography(value: Any, key: str) -> Any:
    return from_table(Choreography, {"group": value} if isinstance(value, str) else value, key)


def _parts_of_a_response(reader: EntryReader) -> dict[str, Callable[[Any, str], Any]]:
    lists = dict.fromkeys(HANDLER_LISTS, partial(_handlers, reader))
    return {**lists, "choreography": _choreography}


def _of_the_audio(section: Section) -> Section:
    """With no audio, as on a server, its entries are checked and its files are not opened."""
    return section._replace(
        destination=lambda library: library.audio and section.destination(library.audio._engine)
    )


def _particles(library: Library) -> Destination:
    styles = library.styles
    return Destination(
        styles.registered,
        _BUILT_IN_STYLES,
        lambda _, style, file: styles.prepare(style, file.parent),
        checker=lambda layers: link_checker(layers.get),
    )


def _images_of(style: ParticleStyle) -> Iterable[str]:
    return [style.image] if isinstance(style.image, str) else style.image or ()


def _responses(library: Library) -> Destination:
    checker = partial(_response_checker, library)
    return Destination(library.responses, library.built_ins.response_names, checker=checker)


def _response_checker(library: Library, layers: Layers[Response]) -> Callable[[str], object]:
    """Most responses of a file build on no other and chain to none, and so cannot fail."""
    check, linked = library.checker(layers.versions), set(layers.registered)
    for layer in layers.files.values():
        entries = layer.entries.items()
        linked.update(name for name, one in entries if one.extends or _chained_by(one))
    return lambda name: name in linked and check(name)


def _theme(library: Library) -> Destination:
    return Destination(
        library.themes,
        ("theme",),
        lambda _, theme, file: with_colors(theme, file.parent, library.styles.read_image),
    )


def _palette_file(theme: Theme) -> Iterable[str]:
    return [theme.palette] if isinstance(theme.palette, str) else ()


SECTIONS = {
    "params": PARAMS,
    **{title: _of_the_audio(section) for title, section in AUDIO_SECTIONS.items()},
    "particles": Section("style", ParticleStyle, _particles, _images_of),
    "profiles": Section(
        "profile", Profile, lambda library: Destination(library.profiles), key=profile_key
    ),
    "responses": Section("response", Response, _responses, nested=_parts_of_a_response),
    "theme": Section("theme", Theme, _theme, _palette_file, key=lambda _: "theme"),
}
