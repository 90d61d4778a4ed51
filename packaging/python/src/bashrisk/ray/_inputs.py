"""Finds the files that a run reads, for nodes that share no disk."""

import contextlib
import os
import shlex
from collections.abc import Iterable, Iterator
from pathlib import Path

from .._program import BashriskError, StrPath
from ._arguments import Arguments, Word
from ._node import Command, File

# Nothing else in a folder of cases or tasks is read, so nothing else leaves this machine.
_READ = {"agree": {".toml", ".jsonl", ".ndjson", ".sh", ".bash"}, "eval": {".toml"}}
_SCRIPTS = {".py", ".js", ".mjs", ".ts", ".rb", ".pl", ".sh", ".go", ".jar"}
_FILE_FLAGS = ("--answers", "--guard", "--linux-build")


def names_input(word: Word) -> bool:
    return word.flag is None or word.flag in _FILE_FLAGS


def collect(command: Command, arguments: Arguments, further: Iterable[StrPath]) -> dict[str, File]:
    """Return each file by its absolute path, spelled as it was given. The program reports a missing input, as on one machine."""
    paths: list[Path] = []
    try:
        for word in filter(names_input, arguments.words):
            path = Path(word.value or "")
            if word.value and path.is_dir() and word.flag is None:
                # A corpus follows no link, and tasks follow those to files.
                read = (file for file in _below(path) if file.suffix.lower() in _READ[command])
                paths += [file for file in read if command == "eval" or not file.is_symlink()]
            elif path.exists() and not path.is_dir():
                paths.append(path)
        for line in arguments.values("--agent-cmd"):
            paths += _programs_in(line)
        for path in map(Path, further):
            paths += _below(path) if path.is_dir() else [path]
        return {_place(path): _read(path) for path in paths}
    except OSError as error:
        raise BashriskError(f"{error.filename} cannot be sent to the nodes: {error.strerror}") from error


def _below(folder: Path) -> Iterator[Path]:
    def fail(error: OSError) -> None:
        raise error

    for parent, folders, files in os.walk(folder, onerror=fail):
        folders[:] = [name for name in folders if not name.startswith(".")]
        yield from (Path(parent, name) for name in files)


def _programs_in(line: str) -> Iterator[Path]:
    """Yield the scripts and programs that a line of sh names by a relative path. Any other file may hold a key."""
    words = shlex.shlex(line, posix=True, punctuation_chars=True)
    words.whitespace_split = True
    with contextlib.suppress(ValueError):  # sh reports an open quote
        for word in words:
            path = Path(word)
            if not path.is_absolute() and os.path.isfile(path) and (path.suffix in _SCRIPTS or os.access(path, os.X_OK)):
                yield path


def _place(path: Path) -> str:
    place = str(Path.cwd() / path)
    if Path(os.path.normpath(place.lstrip("/"))).parts[0] == "..":
        raise BashriskError(f"{path} cannot be sent to the nodes: its path climbs above /")
    return place


def _read(path: Path) -> File:
    if path.exists() and not path.is_file():
        raise BashriskError(f"{path} cannot be sent to the nodes: it is no regular file")
    return File(path.read_bytes(), os.access(path, os.X_OK))
