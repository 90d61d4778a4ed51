"""`bashrisk check` and `bashrisk lint` as functions."""

import os
from collections.abc import Iterable

from ._program import Profile, StrPath, flags, run
from ._results import Finding, Judgement, read_findings, read_judgement


def check(
    command: str,
    *,
    cwd: StrPath | None = None,
    workspace: StrPath | None = None,
    disk: bool = False,
    policy: StrPath | None = None,
    profile: Profile | None = None,
    timeout: float | None = 30,
) -> Judgement:
    """Judge a bash command without running it.

    `cwd` is where it would run, and `workspace` the project. With `disk`, the files and git are looked at.
    Raises BashriskError if there is no answer.
    """
    if not isinstance(command, str):
        raise TypeError(f"the command must be a str, not {type(command).__name__}; shlex.join makes one of a list")
    args = ["check", "--json", *flags(cwd=cwd, workspace=workspace, policy=policy, profile=profile), *(["--disk"] if disk else []), "-"]
    return run(args, read_judgement, stdin=command, exit_codes=(0, 1, 3), timeout=timeout)


def lint(
    *paths: StrPath,
    source: str | None = None,
    actions: bool = False,
    select: Iterable[str] = (),
    ignore: Iterable[str] = (),
    baseline: StrPath | None = None,
    timeout: float | None = None,
) -> list[Finding]:
    """Find the hazards in files and folders, or in the script `source`.

    `actions` adds the risky things that the author presumably meant. `select` and `ignore` take rule ids.
    Raises BashriskError if anything cannot be read.
    """
    if bool(paths) == (source is not None):
        raise TypeError("lint takes either paths or source")
    args = ["lint", "--format=json", *flags(select=_rules(select), ignore=_rules(ignore), baseline=baseline)]
    # To the program, a lone dash is stdin.
    operands = ["./-" if os.fspath(path) == "-" else os.fspath(path) for path in paths] or ["-"]
    args += [*(["--all"] if actions else []), "--", *operands]
    return run(args, read_findings, stdin=source or "", exit_codes=(0, 1), timeout=timeout)


def _rules(ids: Iterable[str]) -> str | None:
    return (ids if isinstance(ids, str) else ",".join(ids)) or None
