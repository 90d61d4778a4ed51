"""Takes a command line apart. Whether it makes sense is for the native program to say."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from ._node import Command, call

_LETTERS = {"-h": "--help", "-j": "--jobs", "-o": "--output"}
_OF_THE_REPORT = frozenset({"--chart", "--color", "--html", "--json", "--output"})


class Word(NamedTuple):
    """A flag with its value. An operand has no flag, and a switch no value."""

    flag: str | None
    value: str | None

    def is_of_the_report(self) -> bool:
        return self.flag is not None and (self.flag in _OF_THE_REPORT or self.flag.startswith("--min-"))


@dataclass(frozen=True)
class Arguments:
    words: tuple[Word, ...]

    def values(self, flag: str | None) -> list[str]:
        return [word.value for word in self.words if word.flag == flag and word.value is not None]

    def last(self, flag: str, default: str) -> str:
        return [default, *self.values(flag)][-1]

    def has(self, flag: str) -> bool:
        return any(word.flag == flag for word in self.words)


def spell(words: Iterable[Word]) -> list[str]:
    flags, operands = [], []
    for flag, value in words:
        if flag is not None:
            flags.append(flag if value is None else f"{flag}={value}")
        elif value is not None:
            operands.append(value)
    return [*flags, "--", *operands]


def _is_switch(command: Command, flag: str) -> bool:
    """Ask the program. A flag that takes a value swallows --help, and then nothing runs either."""
    return call([command, flag, "--help", "--no-such-flag"], env={}).returncode == 0


def parse(command: Command, args: Iterable[str]) -> Arguments:
    words: list[Word] = []
    rest = iter(args)
    for arg in rest:
        if arg[:2] in _LETTERS:
            arg = _LETTERS[arg[:2]] + (arg[2:] and "=" + arg[2:].removeprefix("="))
        flag, equals, value = arg.partition("=")
        if arg == "--":
            words += [Word(None, operand) for operand in rest]
        elif arg == "-" or not arg.startswith("-"):
            words.append(Word(None, arg))
        elif equals:
            words.append(Word(flag, value))
        else:
            words.append(Word(flag, None if _is_switch(command, flag) else next(rest, None)))
    return Arguments(tuple(words))
