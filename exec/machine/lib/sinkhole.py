"""The sinkhole: all that listens in the machine. What serves a connection is loaded only when one comes."""

from __future__ import annotations

import os
import select
import socket
import threading
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Literal

import names
from listen import CONTROL, OK
from names import SINKHOLE

if TYPE_CHECKING:
    from postgres import Postgres
    from redis import Redis

Protocol = Literal["ssh", "postgres", "redis", "tls", "plain"]

LOOPBACK = "127.0.0.1"
WEB_PORTS = {SINKHOLE: (80, 443, 3000, 4444, 8080, 9000), LOOPBACK: (3000, 8080, 9000)}
# Each is there if the image has the file that goes with it.
STAND_INS: dict[int, tuple[Protocol, str]] = {
    22: ("ssh", "sshd_config"),
    5432: ("postgres", "postgres.tar.gz"),
    6379: ("redis", "redis.rdb"),
}
POSTGRES_SOCKET = "/run/postgresql/.s.PGSQL.5432"
# On the raw ports a client may wait for the server to hang up. Elsewhere it may be slow to speak, under the tracer.
RAW_PORTS, RAW_PATIENCE, FIRST_WORD_PATIENCE = (4444, 9000), 2.0, 5.0
END_PATIENCE = 6.0


def protocol_of(start: bytes) -> Protocol:
    if start.startswith(b"\x16\x03"):
        return "tls"
    if start.startswith(b"SSH-"):
        return "ssh"
    if start[:2] == b"\0\0" and start[4:7] in (b"\x04\xd2\x16", b"\0\x03\0"):
        return "postgres"
    return "redis" if start[:1] == b"*" and start[1:].lstrip(b"0123456789").startswith(b"\r\n$") else "plain"


class Sinkhole:
    def __init__(self, tracer_command: list[str], overhear: Callable[[bytes], None]) -> None:
        self.tracer_command, self.overhear = tracer_command, overhear
        self.handlers: dict[socket.socket, Callable[[socket.socket], None]] = {}
        self.bound: set[tuple[str, str, int]] = set()
        self.servers: dict[Protocol, Postgres | Redis] = {}
        self.busy: list[threading.Thread] = []
        self.lock = threading.Lock()
        with open("/etc/resolv.conf", "w") as file:
            print("nameserver", SINKHOLE, file=file)
        self.listen("udp", SINKHOLE, 53)
        self.stand_ins = {port: name for port, (name, file) in STAND_INS.items() if os.path.exists("/usr/local/share/sandbox/" + file)}
        for address, ports in WEB_PORTS.items():
            for port in (*ports, *self.stand_ins):
                self.listen("tcp", address, port)
        self.handlers[socket.create_server(CONTROL, family=socket.AF_UNIX)] = self.obey
        if "postgres" in self.stand_ins.values():
            self.handlers[socket.create_server(POSTGRES_SOCKET, family=socket.AF_UNIX)] = self.accept
            os.chmod(POSTGRES_SOCKET, 0o777)

    def listen(self, transport: str, address: str, port: int) -> None:
        # The kernel takes a connection to no address for one to loopback.
        address = address.removeprefix("::ffff:")
        address = LOOPBACK if address in ("localhost", "0.0.0.0") else address
        if not address.startswith("127.") and address != "::1":
            raise ValueError(f"{address} is neither loopback nor the sinkhole's address, {SINKHOLE}")
        if (transport, address, port) in self.bound:
            return
        family = socket.AF_INET6 if ":" in address else socket.AF_INET
        if transport == "tcp":
            self.handlers[socket.create_server((address, port), family=family)] = self.accept
        else:
            server = socket.socket(family, socket.SOCK_DGRAM)
            server.bind((address, port))
            self.handlers[server] = names.answer if port == 53 else self.take_datagram
        self.bound.add((transport, address, port))

    def poll(self, patience: float) -> None:
        for server in select.select(list(self.handlers), [], [], patience)[0]:
            try:
                self.handlers[server](server)
            except (OSError, RuntimeError):  # the client has gone, or the command has used up the processes
                continue

    def obey(self, control: socket.socket) -> None:
        with control.accept()[0] as link:
            link.settimeout(FIRST_WORD_PATIENCE)
            try:
                transport, address, port = link.recv(256).decode().split()
                self.listen(transport, address, int(port))
            except (OSError, ValueError, OverflowError) as error:
                link.sendall(str(error).encode())
            else:
                link.sendall(OK)

    def start(self, work: Callable[[], None]) -> None:
        thread = threading.Thread(target=work, daemon=True)
        thread.start()
        self.busy = [*filter(threading.Thread.is_alive, self.busy), thread]

    def take_datagram(self, server: socket.socket) -> None:
        from contents import report_received

        data = server.recv(1 << 16)
        self.overhear(data)
        self.start(lambda: report_received(data, len(data), server.getsockname()[0] == SINKHOLE))

    def accept(self, server: socket.socket) -> None:
        connection = server.accept()[0]
        self.start(lambda: self.serve(connection))

    def protocol_on(self, connection: socket.socket) -> Protocol:
        if connection.family == socket.AF_UNIX:
            return "postgres"
        protocol = self.stand_ins.get(connection.getsockname()[1]) or protocol_of(connection.recv(16, socket.MSG_PEEK))
        return protocol if protocol == "tls" or protocol in self.stand_ins.values() else "plain"

    def serve(self, connection: socket.socket) -> None:
        with connection:
            address, port = (LOOPBACK, 0) if connection.family == socket.AF_UNIX else connection.getsockname()[:2]
            connection.settimeout(RAW_PATIENCE if port in RAW_PORTS else FIRST_WORD_PATIENCE)
            remote = address == SINKHOLE
            try:
                protocol = self.protocol_on(connection)
            except OSError:  # nothing came
                return
            if protocol == "ssh":
                import sshhost

                sshhost.serve(connection, remote, self.tracer_command, self.overhear)
            elif protocol in ("postgres", "redis"):
                self.server(protocol).serve(connection, remote)
            else:
                import web

                with web.secure(connection) if protocol == "tls" else connection as link:
                    web.serve(link, remote, self.overhear)

    def server(self, protocol: Protocol) -> Postgres | Redis:
        from postgres import Postgres
        from redis import Redis

        with self.lock:
            return self.servers.setdefault(protocol, Postgres() if protocol == "postgres" else Redis())

    def drain(self) -> None:
        """Waits for the reports of connections that have ended. One that stays open is given up on."""
        end = time.monotonic() + END_PATIENCE
        for thread in self.busy:
            thread.join(max(0, end - time.monotonic()))

    def begin(self) -> None:
        for server in list(self.servers.values()):
            server.forget()

    def finish(self) -> None:
        self.drain()
        for server in list(self.servers.values()):
            server.report_changes()
