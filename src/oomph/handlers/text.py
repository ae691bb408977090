"""Fills in an author's text. It is never a format string, so a data file cannot reach into code."""

import re

from oomph.responses.runtime.run import Run


def filled(text: str, run: Run, *, tag: str | None = None) -> str:
    """`tag` is shown in place of the play's own."""
    context = run.context
    values = {
        "magnitude": _number(context.magnitude),
        "intensity": _number(run.intensity),
        "tag": (context.tag or "") if tag is None else tag,
    }
    return re.sub(r"\{(magnitude|intensity|tag)\}", lambda found: values[found[1]], text)


def _number(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")
