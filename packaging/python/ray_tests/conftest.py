"""These tests start Ray, so they run only in the network namespace that .ci/ray makes."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

import pytest
from cluster import ADDRESS, ENGINE, RAY_SETTINGS, Engine, Node, demand_only_loopback

import bashrisk

KEY = "key-that-no-file-may-hold"


def pytest_configure() -> None:
    demand_only_loopback()


@dataclass
class Lab:
    """A user's machine without Docker, and two nodes. Only the user sees what is below `desk`."""

    top: Path
    env: dict[str, str]
    desk: Path
    head: Node
    worker: Node
    # The worker has an installation of its own.
    workers_program: Path

    def start(self, *args: str | Path) -> subprocess.Popen[str]:
        env = {**self.env, "DOCKER_HOST": f"unix://{self.top}/none", "RAY_ADDRESS": ADDRESS}
        # A shell starts a background job with Ctrl-C ignored, and all that the job starts inherits that.
        argv = ["env", "--default-signal=INT", sys.executable, "-m", "bashrisk.ray", *args]
        return subprocess.Popen(argv, env=env, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)

    def alone(self, *args: str | Path) -> subprocess.CompletedProcess[str]:
        env = {**self.env, "DOCKER_HOST": ENGINE}
        return subprocess.run([bashrisk.find_program(), *args, "--jobs=1"], env=env, capture_output=True, text=True, check=False)


@pytest.fixture(scope="session")
def lab() -> Iterator[Lab]:
    with TemporaryDirectory(prefix="ray") as folder:  # a socket's path has to be short
        top = Path(folder)
        desk, site = top / "desk", top / "site"
        desk.mkdir()
        shutil.copytree(Path(bashrisk.__file__).parent, site / "bashrisk")
        (site / "bin").mkdir()
        for name in ("bashrisk", "bashrisk-exec"):
            shutil.copy(bashrisk.find_program().with_name(name), site / "bin")
        env = {"PATH": os.defpath, "HOME": str(desk), "RAY_TMPDIR": folder, "OPENAI_API_KEY": KEY, **RAY_SETTINGS}
        head = Node(top / "head", desk, env, "--head", "--include-dashboard=false", "--no-monitor")
        worker = Node(top / "worker", desk, {**env, "PYTHONPATH": str(site)}, f"--address={ADDRESS}")
        try:
            yield Lab(top, env, desk, head, worker, site / "bin" / "bashrisk")
        finally:
            worker.kill()
            head.kill()


@pytest.fixture(autouse=True)
def folder(lab: Lab, monkeypatch: pytest.MonkeyPatch) -> Path:
    """The test's own folder. It works in one below that."""
    made = Path(mkdtemp(dir=lab.desk))
    (made / "work").mkdir()
    monkeypatch.chdir(made / "work")
    return made


@pytest.fixture
def cluster(lab: Lab) -> Lab:
    Engine.refusals, Engine.ends_with_a_refusal = 0, False
    for node in (lab.head, lab.worker):
        node.engine.is_on = True
        node.start()
    return lab
