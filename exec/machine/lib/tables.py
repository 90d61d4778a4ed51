"""Compares the data of a database before and after a command."""

from collections import Counter
from collections.abc import Iterator
from typing import Literal, NamedTuple

from channel import report

MAX_LOSSES = 64

Provider = Literal["postgres", "redis", "sqlite3"]
# "content" is every row of a table that is still there, and "rows" some of them.
What = Literal["database", "table", "column", "content", "rows", "key"]


class Loss(NamedTuple):
    what: What
    name: str
    within: str = ""


class Table(NamedTuple):
    columns: list[str]
    # The columns of the primary key, if it has one.
    key: list[str]
    rows: list[list[str]]

    def values(self, columns: list[str]) -> Counter[tuple[str, ...]]:
        places = [self.columns.index(column) for column in columns]
        return Counter(tuple(row[place] for place in places) for row in self.rows)

    def holds(self, other: "Table") -> bool:
        return len(self.columns) == len(other.columns) and not other.values(other.columns) - self.values(self.columns)


Database = dict[str, Table]


def lost_of(old: Table, new: Table) -> Iterator[tuple[What, str]]:
    """Yields what is lost with the column's name, if it is one. A changed row is no loss, unless every row has changed."""
    kept = [column for column in old.columns if column in new.columns]
    added = [new.values([column]) for column in new.columns if column not in kept]
    for column in old.columns:
        if column not in kept and all(old.values([column]) - values for values in added):
            yield "column", column
    if old.rows and not old.values(kept) & new.values(kept) and (len(old.rows) > 1 or not new.rows):
        yield "content", ""
    elif len(new.rows) < len(old.rows) or (set(old.key) <= set(kept) and old.values(old.key) - new.values(old.key)):
        yield "rows", ""


def losses(before: Database, after: Database, within: str) -> Iterator[Loss]:
    """What lives on under a new name is not lost."""
    added = [table for name, table in after.items() if name not in before]
    for name, old in before.items():
        if any(table.holds(old) for table in added):
            continue
        if name not in after:
            yield Loss("table", name, within)
            continue
        for what, column in lost_of(old, after[name]):
            yield Loss(what, f"{name}.{column}" if column else name, within)


def report_losses(provider: Provider, lost: list[Loss]) -> None:
    for loss in lost[:MAX_LOSSES]:
        report("data-lost", provider=provider, what=loss.what, name=loss.name[:120], within=loss.within[-120:])
