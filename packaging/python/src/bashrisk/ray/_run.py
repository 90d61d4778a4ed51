"""One run: the program checks the arguments here, runs the shards on the nodes, and reports on their lines here."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TextIO

from .._program import FAILED, BashriskError, StrPath
from . import _inputs
from ._arguments import Arguments, Word, parse, spell
from ._node import ROOT, ROOT_VARIABLE, TRY_AGAIN, Command, Job, Part, call, version

RETRIES = 3


@dataclass(frozen=True)
class Report:
    """What one machine would have printed on stdout and stderr, and its exit code.

    That is 0, 1 if a figure is below its threshold, or 2 if some cases were broken or could not be run.
    """

    text: str
    messages: str
    exit_code: int


def run(
    command: Command,
    args: Sequence[StrPath] = (),
    *,
    address: str = "auto",
    shards: int | None = None,
    retries: int = RETRIES,
    send: Iterable[StrPath] = (),
    log: TextIO | None = None,
) -> Report:
    """Run `bashrisk agree` or `bashrisk eval` with these files and flags on a Ray cluster.

    It connects to `address` unless ray.init has been called. `send` names further files and folders that an agent needs.
    `log` is told which nodes are left out, and shows the progress if it is a terminal.
    Raises BashriskError if there is nothing to report. A KeyboardInterrupt cancels the shards.
    """
    if command not in ("agree", "eval") or isinstance(args, str) or isinstance(send, str):
        raise TypeError('run takes "agree" or "eval", and lists of arguments and of files to send')
    if (shards is not None and shards < 1) or retries < 0:
        raise BashriskError("there has to be at least one shard, and the retries cannot be negative")
    given = [os.fspath(arg) for arg in args]
    try:
        arguments = parse(command, given)
        if arguments.has("--verify"):
            raise BashriskError("--verify writes no results to put together; use bashrisk eval --verify")
        files = _inputs.collect(command, arguments, send)
        if report := _try_here(command, given, arguments):
            return report
        job = Job(version(), command, _for_nodes(arguments), os.getcwd(), files, _key_variable(arguments))
        return _merge(command, arguments, _on_cluster(job, arguments, address, shards, retries, log))
    except OSError as error:
        raise BashriskError(f"bashrisk {command} could not be run: {error}") from error


def _try_here(command: Command, args: Sequence[str], arguments: Arguments) -> Report | None:
    """Let the program go as far as it can without an engine. That finds errors of use, and answers --list and --from."""
    with TemporaryDirectory() as scratch:
        env = {ROOT_VARIABLE: "" if arguments.has("--from") else scratch, "DOCKER_HOST": f"unix://{scratch}/none"}
        done = call([command, *args], env=env)
    return None if done.returncode == TRY_AGAIN else _report(done.stdout, done.stderr, done.returncode)


def _on_cluster(job: Job, arguments: Arguments, address: str, shards: int | None, retries: int, log: TextIO | None) -> list[Part]:
    try:
        from ._cluster import Spread, run_shards
    except ImportError as error:
        raise BashriskError(f"this needs Ray, which the wheel's extra 'ray' installs: {error}") from error
    index, count = map(int, arguments.last("--shard", "1/1").split("/"))
    return run_shards(job, Spread(_jobs(arguments), (index, count), shards, retries), address, log)


def _jobs(arguments: Arguments) -> int:
    text = arguments.last("--jobs", "1")
    return int(text) if text.isdecimal() else int(text, 0)


def _for_nodes(arguments: Arguments) -> list[str]:
    words = [Word("--jobs", str(_jobs(arguments)))]
    for word in arguments.words:
        if _inputs.names_input(word) and word.value and os.path.isabs(word.value):
            words.append(Word(word.flag, ROOT + word.value))
        elif not word.is_of_the_report() and word.flag not in ("--jobs", "--shard"):
            words.append(word)
    return spell(words)


def _key_variable(arguments: Arguments) -> str | None:
    name = arguments.last("--api-key-env", "OPENAI_API_KEY")
    return name if arguments.has("--endpoint") and os.environ.get(name) else None


def _merge(command: Command, arguments: Arguments, parts: Sequence[Part]) -> Report:
    # Every shard names the same broken lines.
    messages = "".join(f"{line}\n" for line in dict.fromkeys(line for part in parts for line in part.messages.splitlines()))
    has_failed = any(part.exit_code for part in parts)
    if has_failed and not any(part.lines for part in parts):
        raise BashriskError(messages.strip())
    with TemporaryDirectory() as scratch:
        lines = Path(scratch, "shards.jsonl")
        lines.write_bytes(b"".join(part.lines for part in parts))
        args = [command, f"--from={lines}", *spell(filter(Word.is_of_the_report, arguments.words))]
        done = call(args, env={ROOT_VARIABLE: scratch})
    return _report(done.stdout, messages + done.stderr, FAILED if has_failed else done.returncode)


def _report(text: str, messages: str, exit_code: int) -> Report:
    if exit_code and not text:
        raise BashriskError(messages.strip() or f"the program ended with status {exit_code}")
    return Report(text, messages, exit_code)
