"""Puts the compiled library into a wheel, or beside the source for an editable install."""

import os
import runpy
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class NativeHook(BuildHookInterface):
    def dependencies(self) -> list[str]:
        # Asked for only when it is needed: it has no wheel for some systems, such as macOS 12.
        return [] if os.environ.get("CC") else ["ziglang==0.17.*"]

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        native = runpy.run_path(str(Path(self.root, "native", "build.py")))
        if version == "editable":
            native["build"]()
            return
        self.scratch = tempfile.TemporaryDirectory()
        for made in native["build"](Path(self.scratch.name)):
            build_data["force_include"][str(made)] = f"oomph/native/{made.name}"
        target = native["chosen_target"]()
        build_data["extra_metadata"] |= native["runtime_licences"](target)
        # The library includes no Python.h, so one wheel serves every Python.
        build_data["tag"] = f"py3-none-{target.wheel_tag}"
        build_data["pure_python"] = False
