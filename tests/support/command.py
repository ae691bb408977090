"""Runs the `oomph` command as a user does."""

import subprocess
import sys


def oomph(*arguments, without=(), **options):
    """The finished process. `without` names libraries that it should find not installed."""
    hide = f"import sys; sys.modules.update(dict.fromkeys({list(without)}))"
    start = "import runpy; runpy.run_module('oomph', run_name='__main__')"
    program = ["-c", f"{hide}; {start}"] if without else ["-m", "oomph"]
    command = [sys.executable, *program, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, **options)
