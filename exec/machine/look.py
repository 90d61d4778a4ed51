"""Answers questions about a running container's files and git, one JSON line for each.

The engine starts it beside the commands, as their user, so the tracer does not follow it.
Names and contents travel in base64, since they need not be UTF-8.
"""

import binascii
import errno
import json
import os
import stat
import subprocess
import sys
from typing import TypedDict


class Job(TypedDict):
    timeout: float
    output_cap: int
    chunk: int


class Question(TypedDict):
    verb: str
    path: str
    offset: int
    args: list[str]


class Facts(TypedDict):
    mode: int
    size: int
    modified: int
    accessed: int
    changed: int
    device: int
    number: int
    links: int
    user: int
    group: int


class Entry(TypedDict):
    name: str
    kind: int
    facts: Facts | None


class Answer(TypedDict, total=False):
    error: str
    facts: Facts
    entries: list[Entry]
    data: str
    status: int
    complaint: str


def encode(data: bytes) -> str:
    return binascii.b2a_base64(data, newline=False).decode()


def facts_of(found: os.stat_result) -> Facts:
    return {
        "mode": found.st_mode,
        "size": found.st_size,
        "modified": found.st_mtime_ns,
        "accessed": found.st_atime_ns,
        "changed": found.st_ctime_ns,
        "device": found.st_dev,
        "number": found.st_ino,
        "links": found.st_nlink,
        "user": found.st_uid,
        "group": found.st_gid,
    }


def entry_of(entry: os.DirEntry[bytes]) -> Entry:
    name = encode(entry.name)
    try:
        found = entry.stat(follow_symlinks=False)
    except OSError:  # a folder can be readable without being searchable
        kind = stat.S_IFLNK if entry.is_symlink() else stat.S_IFDIR if entry.is_dir() else stat.S_IFREG
        return {"name": name, "kind": kind, "facts": None}
    return {"name": name, "kind": stat.S_IFMT(found.st_mode), "facts": facts_of(found)}


def read(path: bytes, offset: int, job: Job) -> Answer:
    """Only a regular file is opened: to open a pipe or a device can change what a command sees."""
    found = os.stat(path)
    if not stat.S_ISREG(found.st_mode):
        return {"facts": facts_of(found)}
    # A later look may ask when the file was last read. Only its owner can keep that from changing.
    quietly = os.O_NOATIME if os.geteuid() in (0, found.st_uid) else 0
    with open(os.open(path, os.O_RDONLY | quietly), "rb") as file:
        file.seek(offset)
        return {"facts": facts_of(found), "data": encode(file.read(job["chunk"]))}


def git(folder: bytes, args: list[bytes], job: Job) -> Answer:
    env = {"HOME": os.path.expanduser("~"), "PATH": "/usr/bin:/bin", "GIT_OPTIONAL_LOCKS": "0"}
    argv = [b"git", *args]
    try:
        ended = subprocess.run(argv, cwd=folder, env=env, input=b"", capture_output=True, timeout=job["timeout"], check=False)
    except subprocess.TimeoutExpired:
        return {"error": "git ran out of time"}
    if ended.returncode < 0:
        return {"error": f"git was ended by signal {-ended.returncode}"}
    if len(ended.stdout) > job["output_cap"]:
        return {"error": "git printed too much"}
    return {"data": encode(ended.stdout), "status": ended.returncode, "complaint": ended.stderr[:1024].decode(errors="replace")}


def answer(question: Question, job: Job) -> Answer:
    path = binascii.a2b_base64(question["path"])
    match question["verb"]:
        case "stat":
            return {"facts": facts_of(os.stat(path))}
        case "lstat":
            return {"facts": facts_of(os.lstat(path))}
        case "readlink":
            return {"data": encode(os.readlink(path))}
        case "readdir":
            with os.scandir(path) as entries:
                return {"entries": [entry_of(entry) for entry in sorted(entries, key=lambda entry: entry.name)]}
        case "read":
            return read(path, question["offset"], job)
        case "git":
            return git(path, [binascii.a2b_base64(arg) for arg in question["args"]], job)
    return {"error": f"no such question: {question['verb']}"}


def serve() -> None:
    job: Job = json.loads(sys.stdin.buffer.readline())
    for line in sys.stdin.buffer:
        try:
            reply = answer(json.loads(line), job)
        except OSError as error:
            reply = {"error": errno.errorcode.get(error.errno or 0, str(error))}
        except ValueError:  # a NUL byte in a name
            reply = {"error": "EINVAL"}
        sys.stdout.buffer.write(json.dumps(reply).encode() + b"\n")
        sys.stdout.buffer.flush()


serve()
