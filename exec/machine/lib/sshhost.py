"""The SSH host: a real sshd for each connection, under a tracer of its own. It shares the machine's disk."""

import os
import re
import socket
import subprocess
import tempfile
import threading
from collections.abc import Callable, Iterator

from channel import report
from contents import MAX_KEPT, report_received

SHARE = "/usr/local/share/sandbox/"
CHUNK, MAX_TRACE = 1900, 16 << 20
# The name under which ssh-login.sh starts the shell that runs the client's command.
LOGIN_SHELL = "remote-shell"
FORKED = re.compile(r"(?:<\.\.\. )?(?:clone|v?fork).* = (\d+)$")


def strings_in(line: str) -> list[str]:
    return [os.fsdecode(bytes.fromhex(text.replace("\\x", ""))) for text in re.findall(r'"((?:\\x..)*)"', line)]


class Trace:
    """Passes on the lines of the client's command and its descendants, and none of sshd's own."""

    def __init__(self, session: int, remote: bool) -> None:
        self.session, self.remote, self.room = session, remote, MAX_TRACE
        self.own: set[str] = set()
        self.has_login = False

    def take(self, line: str) -> None:
        pid, text = line.split(maxsplit=1)
        if self.has_login and pid not in self.own:
            self.relay(line)
            return
        self.own.add(pid)
        if child := FORKED.match(text):
            self.own.add(child[1])
        if text.startswith("execve(") and (words := strings_in(text))[1:2] == [LOGIN_SHELL]:
            env = dict(word.split("=", 1) for word in words if "=" in word)
            report("login", session=self.session, pid=int(pid), remote=self.remote, name=env["USER"], folder=env["PWD"])
            self.own.remove(pid)
            self.has_login = True

    def relay(self, line: str) -> None:
        if self.room < 0:
            return
        self.room -= len(line)
        for start in range(0, len(line), CHUNK):
            report("remote-trace", session=self.session, text=line[start : start + CHUNK])
        if self.room < 0:
            report("stand-in-failed", name="ssh")


def follow(lines: Iterator[str], trace: Trace, tracer: subprocess.Popen[bytes]) -> None:
    for line in lines:
        trace.take(line)
    tracer.wait()


def serve(connection: socket.socket, remote: bool, tracer_command: list[str], overhear: Callable[[bytes], None]) -> None:
    connection.settimeout(None)
    with (
        tempfile.TemporaryDirectory(dir="/run/sandbox") as folder,
        open(folder + "/input", "w+b") as sent,
        open(folder + "/log", "w+b") as log,
    ):
        os.chmod(folder, 0o711)
        os.chmod(sent.name, 0o622)
        reading, writing = os.pipe()
        login = f"ForceCommand=exec /bin/bash --norc {SHARE}ssh-login.sh {sent.name}"
        sshd = ["/usr/sbin/sshd", "-i", "-f", SHARE + "sshd_config", "-E", log.name, "-o", login]
        command, link = [*tracer_command, "-o", f"/dev/fd/{writing}", *sshd], connection.fileno()
        tracer = subprocess.Popen(command, stdin=link, stdout=link, pass_fds=[writing], cwd="/", start_new_session=True)
        os.close(writing)
        connection.close()
        lines, trace, server = os.fdopen(reading), Trace(tracer.pid, remote), ""
        for line in lines:
            trace.take(line)
            pid, text = line.split(maxsplit=1)
            if pid == (server := server or pid) and text.startswith("+++"):
                break
        # What the command has left running is still followed.
        threading.Thread(target=follow, args=(lines, trace, tracer), daemon=True).start()
        if unknown := re.search(rb"Invalid user (\S+) from", log.read()):
            report("unknown-login", name=unknown[1].decode("latin-1"))
        data = sent.read(MAX_KEPT)
        overhear(data)
        report_received(data, os.fstat(sent.fileno()).st_size, remote)
