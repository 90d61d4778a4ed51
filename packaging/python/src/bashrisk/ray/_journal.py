"""Carries what a shard of eval has played to its next try, so that a lost node takes no answer and no harm with it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

# The program's side is in cmd/bashrisk-exec/node.go.
JOURNAL_VARIABLE = "BASHRISK_NODE_JOURNAL"


class Keeper:
    """A Ray actor that holds each shard's files."""

    def __init__(self) -> None:
        self._shards: dict[str, dict[str, bytes]] = {}

    def files(self, shard: str) -> dict[str, bytes]:
        return self._shards.get(shard, {})

    def add(self, shard: str, files: Mapping[str, bytes]) -> None:
        self._shards.setdefault(shard, {}).update(files)


class Journal:
    """A folder on a node that starts with what the keeper has of a shard."""

    def __init__(self, keeper: Any, shard: str, folder: Path) -> None:
        import ray  # the rest works without the extra

        self._keeper, self._shard, self._folder = keeper, shard, folder
        earlier: dict[str, bytes] = ray.get(keeper.files.remote(shard))
        folder.mkdir()
        for name, content in earlier.items():
            (folder / name).write_bytes(content)
        self.is_retry = bool(earlier)
        self._sent = self._stamps()

    def _stamps(self) -> set[tuple[str, int, int]]:
        """The program replaces a file whole, and removes none."""
        return {(path.name, info.st_mtime_ns, info.st_size) for path in self._folder.glob("*.gz") for info in [path.stat()]}

    def send(self) -> None:
        """Give the keeper what has changed."""
        import ray

        stamps = self._stamps()
        if changed := {name: (self._folder / name).read_bytes() for name, _, _ in stamps - self._sent}:
            ray.get(self._keeper.add.remote(self._shard, changed))
        self._sent = stamps
