"""Puts one platform's programs into the wheel as scripts, so that an installer puts them on PATH."""

import os
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


def setting(name: str) -> str:
    if name not in os.environ:
        raise RuntimeError("the wheel needs the compiled programs; in the top folder, run: go run ./packaging/build -here -only python")
    return os.environ[name]


class ProgramsHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        build_data["pure_python"] = False
        build_data["tag"] = "py3-none-" + setting("BASHRISK_WHEEL_TAG")
        build_data["shared_scripts"] = {str(program): program.name for program in Path(setting("BASHRISK_PROGRAMS")).iterdir()}
