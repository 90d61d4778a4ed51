"""Finds what the SQLite files of the machine have lost."""

import os
import stat
from typing import TYPE_CHECKING

from channel import report

if TYPE_CHECKING:
    from tables import Database

MAGIC, LEAST_PAGE, MAX_KEPT = b"SQLite format 3\0", 512, 32 << 20
# A database is its file, and the log of the changes that are not in it yet.
Image = tuple[bytes, bytes]


def read(path: bytes, size: int = MAX_KEPT) -> bytes:
    try:
        with open(os.open(path, os.O_RDONLY | os.O_NONBLOCK | os.O_NOATIME | os.O_NOFOLLOW), "rb") as file:
            return file.read(size) or b""
    except OSError:
        return b""


def image_of(path: bytes) -> Image:
    return read(path), read(path + b"-wal")


def tables_in(image: Image) -> "Database":
    """Opens a copy, since even a reader may write beside a database."""
    import sqlite3
    import tempfile
    from contextlib import closing

    from tables import Table

    with tempfile.TemporaryDirectory(dir="/run/sandbox") as folder:
        for name, content in zip(("/copy", "/copy-wal"), image, strict=True):
            with open(folder + name, "wb") as file:
                file.write(content)
        with closing(sqlite3.connect(folder + "/copy")) as database:
            database.text_factory = os.fsdecode
            tables = {}
            for (name,) in database.execute(
                "select name from sqlite_master where rootpage and type = 'table' and name not glob 'sqlite_*'"
            ):
                key = [column for (column,) in database.execute("select name from pragma_table_info(?) where pk", [name])]
                rows = database.execute('select * from "' + name.replace('"', '""') + '"')
                tables[name] = Table([column[0] for column in rows.description], key, [[repr(value) for value in row] for row in rows])
            return tables


class SqliteFiles:
    def __init__(self, listing: dict[bytes, os.stat_result]) -> None:
        paged = (path for path, info in listing.items() if info.st_size and info.st_size % LEAST_PAGE == 0 and stat.S_ISREG(info.st_mode))
        self.before = {path: image_of(path) for path in paged if read(path, len(MAGIC)) == MAGIC}

    def report_losses(self) -> None:
        """A file that is gone, or is no database any more, is a change to a file and nothing else."""
        for path, old in self.before.items():
            if (new := image_of(path)) != old and new[0].startswith(MAGIC):
                compare(old, new, os.fsdecode(path))


def compare(old: Image, new: Image, path: str) -> None:
    import sqlite3

    from tables import Loss, losses, report_losses

    try:
        before = tables_in(old)
    except (OSError, sqlite3.Error):
        report("stand-in-failed", name="sqlite3")
        return
    try:
        lost = list(losses(before, tables_in(new), path))
    except sqlite3.DatabaseError:
        lost = [Loss("database", path)]
    report_losses("sqlite3", lost)
