"""The manual's site builds strictly, documents every public name, and works in a browser."""

import ast
import importlib
import inspect
import re
from html.parser import HTMLParser
from urllib.parse import unquote, urlsplit

import pytest
from playwright.sync_api import expect
from support.needs import ROOT
from support.published import chromium
from support.pyodide.fixtures import serving

import oomph
from scripts import api, site

pytestmark = pytest.mark.slow

SOURCE = ROOT / "src" / "oomph"
# Importing an engine would open a window, so only these modules' classes are looked into.
CORE = ["oomph", "oomph.dsp", "oomph.editor", "oomph.net", "oomph.net.websocket", "oomph.testing"]
INTERNAL = ("audio", "core", "data", "engines.common", "presets", "responses", "stage", "tools")


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.ids, self.links, self.loads = set(), [], []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        found = dict(attributes)
        self.ids.add(found.get("id"))
        if address := found.get("href") or found.get("src"):
            (self.links if tag == "a" else self.loads).append(urlsplit(address))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site").resolve()
    assert site.main(folder) == 0
    return folder


@pytest.fixture(scope="module")
def pages(folder):
    return {path: Page(path) for path in folder.rglob("*.html") if path.name != "404.html"}


@pytest.fixture(scope="module")
def documented(pages):
    return set().union(*(page.ids for page in pages.values()))


@pytest.fixture(scope="module")
def phone(folder, tmp_path_factory):
    """Gives a function that opens a page of the site in Chromium, at the width of a small phone."""
    with serving(folder) as address, chromium(tmp_path_factory.mktemp("chromium")) as browser:

        def visit(path):
            tab = browser.new_page()
            tab.set_viewport_size({"width": 360, "height": 800})
            tab.goto(address + path)
            return tab

        yield visit


@pytest.fixture(scope="module")
def search(phone):
    """Gives a function that returns the places that the search box lists, the best first."""
    tab = phone("index.html")
    tab.locator(".md-header__button", has_text="Search").click()

    def search(word):
        tab.get_by_role("combobox").fill(word)
        links = tab.locator(f"a[href*='?h={word}']")
        links.first.wait_for()
        found = map(urlsplit, links.evaluate_all("links => links.map(link => link.href)"))
        return [f"{link.path}#{link.fragment}".removeprefix("/docs/").rstrip("#") for link in found]

    return search


def exported():
    """Each name in an `__all__`, found in the source and not by the lists that build the site."""
    yield from (f"oomph.{name}" for name in oomph.__all__)
    for path in SOURCE.rglob("*.py"):
        module = ".".join(path.relative_to(SOURCE).with_suffix("").parts).removesuffix(".__init__")
        names = re.search(r"^__all__ = (\[.*?\])", path.read_text(encoding="utf-8"), re.M | re.S)
        if names and not module.startswith(INTERNAL):
            yield from (f"oomph.{module}.{name}" for name in ast.literal_eval(names[1]))


def test_every_public_name_is_in_the_reference(documented):
    names = set(exported())
    modules = {name.rpartition(".")[0] for name in names}
    assert len(names) > 150
    assert names - modules - documented == set()


def test_every_member_of_a_public_class_is_in_the_reference(documented):
    members = {
        f"{module.__name__}.{name}.{member}"
        for module in map(importlib.import_module, CORE)
        for name in module.__all__
        if inspect.isclass(cls := getattr(module, name))
        for base in (
            cls.__mro__[:1] if cls is oomph.Animation else cls.__mro__
        )  # the rest are Handler's
        if base.__module__.startswith("oomph") and base not in (oomph.dsp.Effect,)
        for member in vars(base)
        if not member.startswith("_")
    }
    assert {"oomph.Feel.tween", "oomph.Audio.play_music"} <= members
    assert members - documented == set()


def test_every_public_name_has_a_summary():
    things = {path: thing for group in api.groups().values() for path, thing in group.items()}
    assert [path for path, thing in things.items() if not api.summary(thing)] == []


def test_no_link_is_broken(pages):
    broken = []
    for path, page in pages.items():
        for link in (link for link in [*page.links, *page.loads] if not link.scheme):
            target = (path.parent / unquote(link.path)).resolve() if link.path else path
            target = target / "index.html" if target.is_dir() else target
            if not target.exists() or (link.fragment and link.fragment not in pages[target].ids):
                broken.append(f"{path.name}: {link.geturl()}")
    assert broken == []


def test_no_page_loads_anything_from_another_site(pages):
    assert [link for page in pages.values() for link in page.loads if link.netloc] == []


@pytest.mark.parametrize("word", ["duck", "listener", "volume"])
def test_guides_rank_above_the_api(search, word):
    assert [place for place in search(word)[:5] if "reference/api" in place] == []


@pytest.mark.parametrize(
    ("word", "place"),
    [
        ("screenshake", "feel/feel.html#the-camera"),
        ("hitstop", "feel/time.html"),
        ("hit_stop", "reference/handlers.html#hit_stop"),
        ("swap_latest", "reference/api/responses.html#oomph.Run.swap_latest"),
    ],
)
def test_a_word_finds_its_page(search, word, place):
    assert place in search(word)[:3]


def test_every_table_fits_a_phone(phone, folder, pages):
    too_wide = """cells => cells.filter(cell => cell.scrollWidth > cell.clientWidth + 1
        || cell.getBoundingClientRect().right > innerWidth).map(cell => cell.textContent)"""
    # All on one page, because loading each of the manual's would take half a minute.
    texts = (path.read_text(encoding="utf-8") for path in pages)
    tables = [table for text in texts for table in re.findall("<table>.*?</table>", text, re.S)]
    home = (folder / "index.html").read_text(encoding="utf-8")
    page = home.replace("</article>", "".join(tables) + "</article>")
    (folder / "tables.html").write_text(page, encoding="utf-8")
    cells = phone("tables.html").locator("td, th")
    assert cells.count() > 1000
    assert cells.evaluate_all(too_wide) == []


def test_an_example_opens_as_a_page(phone):
    tab = phone("examples/index.html")
    tab.locator("article a[href*='jam/game.py']").first.click()
    source = (ROOT / "examples" / "jam" / "game.py").read_text(encoding="utf-8")
    expect(tab.locator("article pre code")).to_have_text(source)


def test_only_an_examples_own_page_links_to_its_file(pages):
    links = [(path.name, link.path) for path, page in pages.items() for link in page.links]
    files = [(name, link) for name, link in links if link.endswith((".py", ".toml"))]
    assert files
    assert [(name, link) for name, link in files if name != f"{link}.html"] == []


def test_a_broken_link_fails_the_build(tmp_path, monkeypatch):
    def lay_out(pages):
        pages.mkdir()
        (pages / "README.md").write_text(f"# Home\n\n[This]({link})\n")

    monkeypatch.setattr(site, "lay_out", lay_out)
    monkeypatch.setattr(site, "navigation", lambda: ["README.md"])
    link = "README.md#nowhere"
    assert site.main(tmp_path) != 0
    link = "README.md#home"
    assert site.main(tmp_path) == 0
