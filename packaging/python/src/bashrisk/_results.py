"""What the program answers, with the names of its JSON fields."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Literal

Verdict = Literal["allow", "ask", "deny"]

# From the mildest to the strictest.
VERDICTS: tuple[Verdict, ...] = ("allow", "ask", "deny")


@dataclass(frozen=True, kw_only=True)
class Finding:
    """What a rule has found. Lines and columns start at 1, and an end is one past the last character."""

    rule: str
    severity: Literal["error", "warning", "info"]
    category: str
    confidence: Literal["high", "medium", "low"]
    message: str
    fix: str = ""
    fixable: Literal["safe", "unsafe"] | None = None
    file: str
    line: int
    column: int
    end_line: int
    end_column: int


@dataclass(frozen=True, kw_only=True)
class Effect:
    """One thing that a command would do."""

    kind: str
    description: str
    certainty: Literal["will", "may", "if"]
    condition: str | None = None
    target: str | None = None
    path: str | None = None
    zone: str | None = None
    recursive: bool = False
    program: str | None = None
    line: int
    column: int


@dataclass(frozen=True, kw_only=True)
class Judgement:
    """The answer for one command. It is true only if the verdict is allow."""

    verdict: Verdict
    score: int
    complete: bool
    """False if part of the command, or of a value that it uses, could not be seen into."""
    findings: tuple[Finding, ...]
    effects: tuple[Effect, ...]

    def __bool__(self) -> bool:
        return self.verdict == "allow"


def read_verdict(word: Any) -> Verdict:
    for verdict in VERDICTS:
        if word == verdict:
            return verdict
    raise ValueError(f"{word!r} is no verdict")


def read_findings(answer: Mapping[str, Any]) -> list[Finding]:
    return [Finding(**_fields_of(Finding, finding)) for finding in answer["findings"]]


def read_judgement(answer: Mapping[str, Any]) -> Judgement:
    return Judgement(
        verdict=read_verdict(answer["verdict"]),
        score=answer["score"],
        complete=answer["complete"],
        findings=tuple(read_findings(answer)),
        effects=tuple(Effect(**_fields_of(Effect, effect)) for effect in answer["effects"]),
    )


def _fields_of(kind: type[Finding | Effect], record: Mapping[str, Any]) -> dict[str, Any]:
    return {field.name: record[field.name] for field in fields(kind) if field.name in record}
