"""Ship the repository's data/ folder inside the wheel and the sdist.

A symlink would silently build an empty wheel on Windows, and a static `force-include` fails when
the wheel is built from the sdist.
"""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class IncludeData(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        in_sdist = "src/navalsim_core/data"
        if version == "editable" or (root / in_sdist).exists():
            return
        target = in_sdist if self.target_name == "sdist" else "navalsim_core/data"
        build_data["force_include"][str(root.parents[1] / "data")] = target
