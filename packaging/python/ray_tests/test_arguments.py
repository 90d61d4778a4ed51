"""What is settled before Ray is asked."""

import os
from pathlib import Path

import pytest

from bashrisk import BashriskError
from bashrisk.ray import run
from bashrisk.ray._arguments import parse, spell
from bashrisk.ray._cluster import Spread
from bashrisk.ray._inputs import collect


def test_flags_are_read_as_the_program_reads_them() -> None:
    arguments = parse("agree", ["--twice", "a", "--image", "--json", "-j2", "--fresh=false", "b", "--json", "-o", "c", "--", "--d"])
    assert " ".join(spell(arguments.words)) == "--twice --image=--json --jobs=2 --fresh=false --json --output=c -- a b --d"


def test_what_runs_nothing_needs_no_cluster() -> None:
    report = run("eval", ["--list", "--sample=2"])
    assert (report.exit_code, len(report.text.splitlines())) == (0, 2)


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["--no-such-flag"], "unknown flag"),
        (["--output"], "needs an argument"),
        (["--min-recall", "95"], "from 0 to 1"),
        (["--shard", "3/2"], "from 1 to n"),
        (["missing.jsonl"], "no such file"),
        (["--output", "missing/results.jsonl"], "no such file"),
        (["a.jsonl", "-o", "a.jsonl"], "is not overwritten"),
        (["--from", "empty.jsonl"], "hold no result"),
        (["pipe.jsonl"], "no regular file"),
        (["../" * 40 + "{cwd}/a.jsonl"], "climbs above"),
    ],
)
def test_errors_of_use(args: list[str], message: str) -> None:
    Path("a.jsonl").write_text('{"command": "true"}\n')
    Path("empty.jsonl").touch()
    os.mkfifo("pipe.jsonl")
    with pytest.raises(BashriskError, match=message):
        run("agree", [arg.format(cwd=Path.cwd()) for arg in args])


def test_only_what_the_run_reads_is_sent() -> None:
    sent = ["tasks/a.toml", "tasks/deep/b.TOML", "policy.toml", "agent.py"]
    for name in [*sent, "tasks/.env", "tasks/.git/c.toml", "key.txt", "model/weights.toml", "dev/d.toml"]:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).touch()
    args = ["--fresh", "tasks", "--model", "model", "--guard", "dev", "--guard=policy.toml", "--agent-cmd", "python3 'agent.py'<key.txt"]
    assert set(collect("eval", parse("eval", args), [])) == {str(Path.cwd() / name) for name in sent}


def test_the_shards_make_up_the_users_own() -> None:
    shards = [tuple(map(int, name.split("/"))) for name in Spread(jobs=1, share=(2, 3), shards=4, retries=0).names(slots=1)]
    assert sorted(draw for index, count in shards for draw in range(99) if draw % count == index - 1) == list(range(1, 99, 3))
