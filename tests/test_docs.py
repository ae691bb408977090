"""Every Python example in the manual runs.

The blocks of one page run in order, in one namespace, in a fresh process and an empty folder.
Each sound file that the page names in quotes is there as a two-second tone, and so is each TOML
block whose first line is `# NAME.toml`. A block after `<!-- from examples/FILE.py -->` needs a
window or a server: it is compared with that file, which another test runs.
"""

import re
import subprocess
import sys
import textwrap
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest
import soundfile
from support.needs import ROOT

FENCE = re.compile(
    r"^(?: *<!-- from (?P<origin>\S+) -->\n+)?"
    r"(?P<indent> *)```(?P<language>\w*).*\n(?P<code>(?s:.*?))^(?P=indent)```$",
    re.MULTILINE,
)
SOUND_FILE = re.compile(r"""["'](\w[\w ./-]*\.(?:wav|ogg|flac|mp3|opus))["']""")
TOML_NAME = re.compile(r"# (\w[\w./-]*\.toml)\n")
RUNNER = """
import sys, warnings, oomph
warnings.simplefilter("error", oomph.OomphWarning)
exec(compile(sys.stdin.buffer.read(), sys.argv.pop(), "exec"))
"""


class Block(NamedTuple):
    language: str
    code: str
    line: int
    origin: str | None


def blocks(page, language):
    text = page.read_text(encoding="utf-8")
    found = [
        Block(
            fence["language"],
            textwrap.dedent(fence["code"]),
            text.count("\n", 0, fence.start("code")),
            fence["origin"],
        )
        for fence in FENCE.finditer(text)
    ]
    return [block for block in found if block.language == language]


def script(page):
    """The page's own blocks, each on the lines it has there, so that a traceback points at it."""
    lines = []
    for block in blocks(page, "python"):
        if not block.origin:
            lines += [""] * (block.line - len(lines)) + block.code.splitlines()
    return "\n".join(lines)


def lay_out_files(page, folder):
    tone = 0.25 * np.sin(2 * np.pi * 440 * np.arange(96_000) / 48_000)
    for name in set(SOUND_FILE.findall(page.read_text(encoding="utf-8"))):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        kind = {"format": "OGG", "subtype": "OPUS"} if name.endswith(".opus") else {}
        soundfile.write(folder / name, tone, 48_000, **kind)
    for block in blocks(page, "toml"):
        if named := TOML_NAME.match(block.code):
            (folder / named[1]).parent.mkdir(parents=True, exist_ok=True)
            (folder / named[1]).write_text(block.code, encoding="utf-8")


def run_page(page, folder):
    lay_out_files(page, folder)
    command = [sys.executable, "-c", RUNNER, str(page)]
    code = script(page).encode()
    return subprocess.run(command, input=code, cwd=folder, capture_output=True, timeout=180)


def is_excerpt(code, source):
    wanted, lines = code.splitlines(), source.splitlines()
    return any(
        textwrap.dedent("\n".join(lines[start : start + len(wanted)])) == "\n".join(wanted)
        for start in range(len(lines))
    )


def name_of(page):
    return page.relative_to(ROOT).as_posix()


PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
EXCERPTS = [
    pytest.param(block, id=f"{name_of(page)}:{block.line}")
    for page in PAGES
    for block in blocks(page, "python")
    if block.origin
]


@pytest.mark.slow
@pytest.mark.parametrize("page", [page for page in PAGES if script(page)], ids=name_of)
def test_the_examples_on_a_page_run(page, tmp_path):
    done = run_page(page, tmp_path)
    assert done.returncode == 0, done.stderr.decode(errors="replace")


@pytest.mark.parametrize("block", EXCERPTS)
def test_an_excerpt_matches_its_example(block):
    assert Path(block.origin).parts[0] == "examples"
    source = (ROOT / block.origin).read_text(encoding="utf-8")
    assert is_excerpt(block.code, source), f"not in {block.origin}:\n{block.code}"


def test_a_broken_example_fails_at_its_line_of_the_page(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        '```toml\n# bank.toml\nfile = "sfx/a.ogg"\n```\n'
        '```python\nsize = len(open("bank.toml").read() + open("sfx/a.ogg").name)\n```\n'
        "Then:\n\n  ```python\n  size / 0\n  ```\n"
    )
    error = run_page(page, tmp_path).stderr.decode()
    assert 'page.md", line 11' in error
    assert "ZeroDivisionError" in error


def anchors(page):
    headings = re.findall(
        r"^#+ (.*)", FENCE.sub("", page.read_text(encoding="utf-8")), re.MULTILINE
    )
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def links(page):
    prose = FENCE.sub("", page.read_text(encoding="utf-8"))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        yield (page.parent / path).resolve() if path else page, anchor


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CONTRIBUTING.md"], ids=name_of)
def test_every_link_on_a_page_leads_somewhere(page):
    broken = [
        f"{target}#{anchor}"
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert not broken


def test_the_readme_lists_every_page():
    readme, *manual = PAGES
    assert set(manual) <= {target for target, _ in links(readme)}
