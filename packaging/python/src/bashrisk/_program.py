"""Finds and runs the native program. No shell is involved."""

import functools
import importlib.metadata
import json
import os
import subprocess
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, TypeVar

StrPath = str | os.PathLike[str]
Profile = Literal["dev", "sandbox", "strict", "production", "unattended"]
T = TypeVar("T")

# The exit code for an error.
FAILED = 2


class BashriskError(Exception):
    """bashrisk gave no answer. That never means that a command is safe."""


@functools.cache
def find_program() -> Path:
    """Return the program that this package was installed with, and never another one from PATH."""
    site = Path(__file__).parent.parent
    candidates = [site / "bin" / "bashrisk"]  # after `pip install --target`, whose record is wrong
    for distribution in importlib.metadata.distributions(name="bashrisk", path=[str(site)]):
        candidates += [site / file for file in distribution.files or () if file.name == "bashrisk"]
    for candidate in candidates:
        if candidate.is_file():
            return candidate.resolve()
    raise BashriskError(f"the program that belongs to the package in {site} is missing; install the wheel again")


def flags(**values: StrPath | None) -> list[str]:
    """Spell the values that are set as flags, each one word, so that none can be read as another flag."""
    return [f"--{name.replace('_', '-')}={os.fspath(value)}" for name, value in values.items() if value is not None]


def run(
    args: Sequence[str],
    read: Callable[[Any], T],
    *,
    stdin: str = "",
    exit_codes: Collection[int] = (0,),
    timeout: float | None,
    env: Mapping[str, str] | None = None,
) -> T:
    """Run the program, and give `read` the JSON that it prints; None if it prints nothing."""
    name = f"bashrisk {args[0]}"
    try:
        data = stdin.encode(errors="surrogateescape")
        done = subprocess.run([find_program(), *args], input=data, capture_output=True, timeout=timeout, env=env, check=False)
    except subprocess.TimeoutExpired as error:
        raise BashriskError(f"{name} gave no answer in {timeout} seconds") from error
    except (OSError, ValueError) as error:
        raise BashriskError(f"{name} could not be run: {error}") from error
    if done.returncode not in exit_codes:
        raise BashriskError(done.stderr.decode(errors="replace").strip() or f"{name} ended with status {done.returncode}")
    try:
        return read(json.loads(done.stdout.strip() or b"null"))
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise BashriskError(f"the answer of {name} cannot be read: {error!r}") from error
