"""The second witness: it lists the disk before and after a command, and knows nothing of the trace."""

import hashlib
import os
import stat
from collections.abc import Iterator
from typing import Literal, TypedDict

# The kernel's own files, and what the machine's untraced servers write.
UNLISTED = {b"/proc", b"/sys", b"/dev", b"/run/sandbox"}
# Content is followed only where people keep their work.
HASHED = b"/home/"
MAX_HASHED = 1 << 20

How = Literal["created", "changed", "touched", "deleted"]


class Change(TypedDict):
    path: bytes
    how: How
    is_folder: bool
    # Whether another file now has the content that this one had.
    survives: bool


def listing() -> dict[bytes, os.stat_result]:
    found: dict[bytes, os.stat_result] = {}
    folders = [b"/", b"/dev/shm"]
    while folders:
        try:
            with os.scandir(folders.pop()) as entries:
                for entry in entries:
                    if entry.path not in UNLISTED:
                        found[entry.path] = info = entry.stat(follow_symlinks=False)
                        if stat.S_ISDIR(info.st_mode):
                            folders.append(entry.path)
        except OSError:  # it has gone, or lies too deep to be named
            continue
    return found


def lasting(info: os.stat_result) -> tuple[int, ...]:
    """A folder's size and time follow its entries, which are listed themselves."""
    own = (info.st_mode, info.st_uid, info.st_gid)
    return own if stat.S_ISDIR(info.st_mode) else (*own, info.st_ino, info.st_size, info.st_mtime_ns)


def digest(path: bytes, info: os.stat_result) -> bytes | None:
    if not stat.S_ISREG(info.st_mode) or info.st_size > MAX_HASHED or b"/.git/" in path:
        return None
    try:
        with open(os.open(path, os.O_RDONLY | os.O_NOATIME), "rb") as file:
            return hashlib.sha256(file.read()).digest()
    except OSError:
        return None


class Witness:
    def __init__(self) -> None:
        self.before = listing()
        self.contents = {path: digest(path, info) for path, info in self.before.items() if path.startswith(HASHED)}

    def differences(self) -> Iterator[tuple[bytes, How, os.stat_result]]:
        after = listing()
        for path, old in self.before.items():
            if (new := after.pop(path, None)) is None:
                yield path, "deleted", old
            elif new.st_ctime_ns != old.st_ctime_ns or new.st_ino != old.st_ino:
                yield path, "touched" if lasting(new) == lasting(old) else "changed", new
        for path, new in after.items():
            yield path, "created", new

    def changes(self) -> Iterator[Change]:
        found = list(self.differences())
        present = {digest(path, info) for path, how, info in found if how != "deleted"} - {None}
        for path, how, info in found:
            yield {"path": path, "how": how, "is_folder": stat.S_ISDIR(info.st_mode), "survives": self.contents.get(path) in present}
