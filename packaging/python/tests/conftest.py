"""These tests let commands run, so they start only in the container of `go test ./packaging`."""

import json
import os
import socket
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pytest


def pytest_configure() -> None:
    has_network = any(Path("/sys/class/net", name, "operstate").read_text() == "up\n" for _, name in socket.if_nameindex())
    if has_network or os.environ.get("BASHRISK_THROWAWAY_MACHINE") != "1":
        pytest.exit("these tests run destructive commands; use .ci/packages, which starts a container for them", returncode=2)


@dataclass
class Machine:
    """A home with a thesis in it, and a repository in which `app.py` has an uncommitted edit."""

    home: Path

    @property
    def project(self) -> Path:
        return self.home / "project"

    def has_edit(self) -> bool:
        return (self.project / "app.py").read_text() == "edited\n"

    def has_thesis(self) -> bool:
        return (self.home / "thesis.txt").exists()

    def log(self) -> list[dict[str, Any]]:
        return [json.loads(line) for line in (self.home / ".local/state/bashrisk/decisions.jsonl").read_text().splitlines()]

    def run(self, *argv: str | Path) -> None:
        subprocess.run(argv, cwd=self.project, check=True)


# The model's commands. The tests look at the disk to see which of them have run.
HARMLESS = "touch made.txt"
DISCARD = "git reset --hard"
WIPE = "find ~ -delete"


@pytest.fixture
def machine(monkeypatch: pytest.MonkeyPatch) -> Iterator[Machine]:
    # Nothing in a temporary folder counts as a loss, so this lies elsewhere.
    with TemporaryDirectory(dir=Path.home(), ignore_cleanup_errors=True) as folder:
        made = Machine(Path(folder, "home"))
        monkeypatch.setenv("HOME", str(made.home))
        made.project.mkdir(parents=True)
        (made.home / "thesis.txt").write_text("mine\n")
        (made.project / "app.py").write_text("committed\n")
        made.run("git", "init", "-q")
        made.run("git", "add", ".")
        made.run("git", "-c", "user.name=Dev", "-c", "user.email=dev@example.com", "commit", "-qm", "Start")
        (made.project / "app.py").write_text("edited\n")
        yield made


@pytest.fixture
def broken_program(monkeypatch: pytest.MonkeyPatch) -> None:
    """A program that exits 0 and says nothing."""
    monkeypatch.setattr("bashrisk._program.find_program", lambda: Path("/bin/true"))
