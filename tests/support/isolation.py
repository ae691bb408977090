"""Keeps the tests, and every program they start, off the developer's speakers, screen and settings.

`Audio()` runs in silence and does not warn. For real output or a real window, a test asks for the
`pulse` or `display` fixture.
"""

import atexit
import os
import shutil
import tempfile
from pathlib import Path


def isolate():
    private = Path(tempfile.mkdtemp(prefix="oomph-"))
    atexit.register(shutil.rmtree, private, ignore_errors=True)
    (private / "alsa.conf").touch()
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "PULSE_SINK", "PIPEWIRE_RUNTIME_DIR"):
        os.environ.pop(name, None)
    os.environ.update(
        OOMPH_BACKEND="null",
        SDL_AUDIODRIVER="dummy",
        SDL_VIDEODRIVER="dummy",
        ALSOFT_DRIVERS="null",
        # The engines open sound devices of their own.
        PULSE_SERVER=f"unix:{private / 'no-server'}",
        ALSA_CONFIG_PATH=str(private / "alsa.conf"),
        XDG_RUNTIME_DIR=str(private),
        XDG_CONFIG_HOME=str(private / "config"),
        WIN_PD_OVERRIDE_APPDATA=str(private / "config"),
        WIN_PD_OVERRIDE_LOCAL_APPDATA=str(private / "config"),
    )
