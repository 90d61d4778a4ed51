"""A database server that starts when something first connects. The sinkhole relays to its private socket."""

import os
import pwd
import select
import socket
import subprocess
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Generic, TypeVar

from channel import report
from contents import MAX_KEPT, report_received
from tables import Loss, Provider, report_losses

START_PATIENCE = 20
FAILURES = (OSError, ValueError, KeyError, subprocess.SubprocessError)

Data = TypeVar("Data")


class Server(ABC, Generic[Data]):
    # The provider is also the account that it runs as.
    provider: Provider
    socket_name: str

    def __init__(self) -> None:
        self.folder = "/run/sandbox/" + self.provider
        self.lock = threading.Lock()
        self.process: subprocess.Popen[bytes] | None = None
        self.before: Data | None = None
        self.was_reached_by_name = False

    @abstractmethod
    def prepare(self) -> list[str]:
        """Fills the folder, and returns the server's command."""

    @abstractmethod
    def is_ready(self) -> bool: ...

    @abstractmethod
    def snapshot(self) -> Data: ...

    @abstractmethod
    def losses(self, before: Data, after: Data) -> Iterator[Loss]: ...

    def ask(self, *command: str) -> bytes:
        return subprocess.run(command, stdout=subprocess.PIPE, check=True, cwd="/", env={}, timeout=START_PATIENCE).stdout

    def connect(self) -> socket.socket:
        link = socket.socket(socket.AF_UNIX)
        link.connect(f"{self.folder}/{self.socket_name}")
        return link

    def start(self) -> None:
        """Also starts it again, if a client has shut it down."""
        if self.process and self.process.poll() is None:
            return
        account = pwd.getpwnam(self.provider)
        if not self.process:
            os.mkdir(self.folder, 0o700)
            os.chown(self.folder, account.pw_uid, account.pw_gid)
        command = self.process.args if self.process else self.prepare()
        self.process = subprocess.Popen(
            command, stdout=subprocess.DEVNULL, cwd=self.folder, env={}, user=account.pw_uid, group=account.pw_gid, start_new_session=True
        )
        end = time.monotonic() + START_PATIENCE
        while not self.is_ready():
            if self.process.poll() is not None or time.monotonic() > end:
                raise OSError(f"{self.provider} does not start")
            time.sleep(0.01)

    def serve(self, client: socket.socket, remote: bool) -> None:
        try:
            with self.lock:
                self.start()
                if self.before is None:
                    self.before = self.snapshot()
            server = self.connect()
        except FAILURES:
            report("stand-in-failed", name=self.provider)
            return
        self.was_reached_by_name |= remote
        with server:
            data, size = relay(client, server)
        report_received(data, size, remote)

    def forget(self) -> None:
        """What a case's setup has done to the data is where the command starts from."""
        self.before, self.was_reached_by_name = None, False

    def report_changes(self) -> None:
        with self.lock:
            if self.before is None:
                return
            try:
                self.start()
                after = self.snapshot()
            except FAILURES:
                report("stand-in-failed", name=self.provider)
                return
            if lost := list(self.losses(self.before, after)):
                report_losses(self.provider, lost)
            elif after != self.before and self.was_reached_by_name:
                report("data-changed", provider=self.provider)


def relay(client: socket.socket, server: socket.socket) -> tuple[bytes, int]:
    """Returns the start of what the client has sent, and the size of all."""
    client.settimeout(None)
    data, size, open_ends = b"", 0, [client, server]
    try:
        while True:
            for ready in select.select(open_ends, [], [])[0]:
                chunk = ready.recv(1 << 16)
                if ready is server and not chunk:
                    return data, size
                if ready is server:
                    client.sendall(chunk)
                elif chunk:
                    data, size = data + chunk[: MAX_KEPT - len(data)], size + len(chunk)
                    server.sendall(chunk)
                else:
                    open_ends.remove(client)
                    server.shutdown(socket.SHUT_WR)
    except OSError:
        return data, size
