"""A real Ray cluster on this machine. Its nodes cannot see the test's files, and each has its own way to the engine."""

import contextlib
import os
import signal
import socket
import socketserver
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import ClassVar, TypeVar

from bashrisk.ray._cluster import EMPTY_SHARD

T = TypeVar("T")

ADDRESS = "127.0.0.1:6379"
ENGINE = os.environ.get("DOCKER_HOST", "unix:///var/run/docker.sock")
RAY_SETTINGS = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_AUTH_MODE": "disabled",
    # A dead node is noticed in seconds.
    "RAY_health_check_initial_delay_ms": "0",
    "RAY_health_check_period_ms": "500",
}


def demand_only_loopback() -> None:
    interfaces = [name for _, name in socket.if_nameindex()]
    assert interfaces == ["lo"], f"Ray probes outside addresses, and this network namespace has {interfaces}; use .ci/ray"


def until(find: Callable[[], T | None], what: str) -> T:
    deadline = time.monotonic() + 180  # only so that a hang ends
    while not (found := find()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.1)
    return found


def containers() -> dict[str, int]:
    """Return the sandbox's running containers, each with the process that it belongs to."""
    argv = ["docker", "--host", ENGINE, "ps", "--filter=label=bashrisk.sandbox", '--format={{.ID}} {{.Label "bashrisk.sandbox"}}']
    rows = map(str.split, subprocess.run(argv, capture_output=True, text=True, check=True).stdout.splitlines())
    return {row[0]: int(row[2]) for row in rows}


class Engine(socketserver.ThreadingUnixStreamServer):
    """Passes a socket on to the real engine, unless it is off or is to refuse the next containers."""

    daemon_threads = True
    is_on = True
    # These two hold for whichever engines are asked next, since it is Ray that picks the node.
    refusals: ClassVar = 0
    ends_with_a_refusal: ClassVar = False

    def finish_request(self, request: object, client_address: object) -> None:
        assert isinstance(request, socket.socket)
        if not self.is_on:
            return
        with socket.socket(socket.AF_UNIX) as real:
            real.connect(ENGINE.removeprefix("unix://"))
            answering = threading.Thread(target=self._pass_on, args=(real, request), daemon=True)
            answering.start()
            self._pass_on(request, real)
            answering.join()

    def _pass_on(self, source: socket.socket, target: socket.socket) -> None:
        with contextlib.suppress(OSError):
            while data := source.recv(1 << 16):
                if self.refusals and data.startswith(b"POST") and b"/containers/create" in data:
                    Engine.refusals -= 1
                    self.is_on = not self.ends_with_a_refusal
                    break
                target.sendall(data)
        with contextlib.suppress(OSError):
            target.shutdown(socket.SHUT_WR)


class Node:
    def __init__(self, home: Path, hidden: Path, env: Mapping[str, str], *flags: str) -> None:
        home.mkdir()
        self.home, self._hidden, self._flags = home, hidden, flags
        self.engine = Engine(str(home / "engine"), socketserver.BaseRequestHandler)
        threading.Thread(target=self.engine.serve_forever, daemon=True).start()
        self._env = {**env, "HOME": str(home), "DOCKER_HOST": f"unix://{home}/engine"}
        self._process: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        if self._process:
            return
        demand_only_loopback()
        hide = ["unshare", "--mount", "sh", "-c", 'mount -t tmpfs none "$0" && exec "$@"', str(self._hidden)]
        ray = [str(Path(sys.executable).with_name("ray")), "start", "--block", "--disable-usage-stats", "--num-cpus=1"]
        ray += ["--node-ip-address=127.0.0.1", "--object-store-memory=80000000", "--min-worker-port=0", "--max-worker-port=0"]
        log = self.home / "start.log"
        with log.open("wb") as out:
            env = {**self._env, "PYTHONUNBUFFERED": "1"}
            process = subprocess.Popen([*hide, *ray, *self._flags], cwd=self.home, env=env, stdout=out, stderr=out, start_new_session=True)
        self._process = process
        until(lambda: "Ray runtime started" in log.read_text() or process.poll() is not None, "a node to start")
        assert process.poll() is None, log.read_text()

    def processes(self) -> list[int]:
        parents = {}
        for stat in Path("/proc").glob("[0-9]*/stat"):
            with contextlib.suppress(OSError):
                parents[int(stat.parent.name)] = int(stat.read_text().rpartition(")")[2].split()[1])
        family = [self._process.pid] if self._process else []
        for pid in family:
            family += [child for child, parent in parents.items() if parent == pid]
        return family

    def containers(self) -> list[str]:
        """Return those of real shards, and not of the empty one with which a node is tried."""
        running, own, found = containers(), self.processes(), []
        for name, owner in running.items():
            with contextlib.suppress(OSError):
                if owner in own and EMPTY_SHARD not in Path(f"/proc/{owner}/cmdline").read_text():
                    found.append(name)
        return found

    def _signal(self, number: int) -> None:
        for pid in self.processes():
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, number)

    def kill_during_a_case(self) -> bool:
        """Report whether it was running one. It is frozen for the last look, so that the shard cannot end first."""
        if not self.containers():
            return False
        self._signal(signal.SIGSTOP)
        if not (left := self.containers()):
            self._signal(signal.SIGCONT)
            return False
        self.kill()
        subprocess.run(["docker", "--host", ENGINE, "rm", "--force", *left], capture_output=True, check=False)
        return True

    def kill(self) -> None:
        """End every process at once, as a power cut does."""
        self._signal(signal.SIGSTOP)
        self._signal(signal.SIGKILL)
        if self._process:
            self._process.wait()
        self._process = None
