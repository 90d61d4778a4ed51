"""What runs on a node: the native program, on one shard."""

import contextlib
import hashlib
import json
import os
import subprocess
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal, NamedTuple

from .._program import FAILED, find_program
from ._journal import JOURNAL_VARIABLE, Journal

Command = Literal["agree", "eval"]

# The program's side of these two is in cmd/bashrisk-exec/node.go.
ROOT_VARIABLE = "BASHRISK_NODE_ROOT"
TRY_AGAIN = 75
# Stands for a node's root in an argument, which cannot hold this character otherwise.
ROOT = "\0"


class File(NamedTuple):
    content: bytes
    executable: bool


@dataclass(frozen=True)
class Job:
    """What all shards share."""

    version: str
    command: Command
    args: Sequence[str]
    cwd: str
    files: Mapping[str, File]
    # The variable with the endpoint's key. Ray encrypts nothing by default and spills to disk, so the key itself never travels.
    key_variable: str | None
    # The handle of a Keeper, for eval.
    keeper: Any = None


class Part(NamedTuple):
    """What a shard gave: lines of a result file, and what the program said."""

    lines: bytes = b""
    messages: str = ""
    exit_code: int = FAILED


class NodeError(Exception):
    """A shard has failed, and may not on another try. Its part holds the cases that did run."""

    def __init__(self, node: str, part: Part) -> None:
        super().__init__(node, part)
        self.node, self.part = node, part

    def reason(self) -> str:
        last = self.part.messages.splitlines()[-3:]  # before them may stand the log of building an image
        return "; ".join(line.removeprefix("bashrisk: ") for line in last)

    def __str__(self) -> str:
        return f"{self.node}: {self.reason()}"


def version() -> str:
    return subprocess.run([find_program(), "version"], capture_output=True, text=True, check=True).stdout.strip()


def call(
    args: Sequence[str], *, cwd: Path | None = None, env: Mapping[str, str], meanwhile: Callable[[], None] = lambda: None
) -> subprocess.CompletedProcess[str]:
    """Run bashrisk-exec, with `meanwhile` now and then and at its end. On an interrupt it gets the time to remove its containers."""
    argv = [str(find_program().with_name("bashrisk-exec")), *args]
    pipe = subprocess.PIPE
    with subprocess.Popen(argv, cwd=cwd, env={**os.environ, **env}, stdout=pipe, stderr=pipe, encoding="utf-8", errors="replace") as child:
        try:
            while True:
                # Ray's cancelling does not wake a call that blocks.
                with contextlib.suppress(subprocess.TimeoutExpired):
                    stdout, stderr = child.communicate(timeout=0.2)
                meanwhile()
                if child.returncode is not None:
                    return subprocess.CompletedProcess(argv, child.returncode, stdout, stderr)
        except BaseException:
            child.terminate()
            child.communicate()
            raise


def run_shard(job: Job, shard: str) -> Part:
    def failure(message: str) -> NodeError:
        return NodeError(_this_node(), Part(messages=message))

    if (here := version()) != job.version:
        raise failure(f"it has {here}, and this machine has {job.version}")
    if job.key_variable and not os.environ.get(job.key_variable):
        raise failure(f"it has no {job.key_variable}; the key is not sent, so set it where Ray is started")
    root = _lay_out(job)
    with TemporaryDirectory() as scratch:
        output = Path(scratch, "results.jsonl")
        args = [job.command, f"--shard={shard}", f"--output={output}", *(arg.replace(ROOT, root) for arg in job.args)]
        cwd, env, notice = Path(root + job.cwd), {ROOT_VARIABLE: root}, ""
        if job.keeper is None:
            done = call(args, cwd=cwd, env=env)
        else:
            journal = Journal(job.keeper, shard, folder := Path(scratch, "journal"))
            done = call(args, cwd=cwd, env={**env, JOURNAL_VARIABLE: str(folder)}, meanwhile=journal.send)
            if journal.is_retry:
                notice = f"Shard {shard} was tried again, and has kept the answers and the harm of its earlier try.\n"
        has_output = output.exists()
        # Ids and agents are named after their files, and have to be those of one machine.
        lines = output.read_bytes().replace(json.dumps(root, ensure_ascii=False)[1:-1].encode(), b"") if has_output else b""
    part = Part(lines, done.stderr.replace(root, ""), done.returncode)
    if not has_output or done.returncode not in (0, FAILED):
        raise NodeError(_this_node(), part._replace(messages=part.messages or f"the program ended with status {done.returncode}"))
    return part._replace(messages=notice + part.messages)


def name_of(node: Mapping[str, Any]) -> str:
    return f"node {node['NodeManagerHostname']} ({node['NodeManagerAddress']}, id {node['NodeID'][:8]})"


def _this_node() -> str:
    import ray  # the rest works without the extra

    here = ray.get_runtime_context().get_node_id()
    return next(name_of(node) for node in ray.nodes() if node["NodeID"] == here)  # type: ignore[no-untyped-call]


def _lay_out(job: Job) -> str:
    """Return a root with the job's files. The same files get the same root, since the cache of attempts goes by paths."""
    digest = hashlib.sha256(ascii(job.cwd).encode())
    for name, file in sorted(job.files.items()):
        digest.update(ascii((name, file.executable, len(file.content))).encode() + file.content)
    root = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "bashrisk", "inputs", digest.hexdigest()[:16]).resolve()
    if not root.exists():
        root.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=root.parent) as scratch:
            draft = Path(scratch, "root")
            draft.mkdir(mode=0o700)
            Path(f"{draft}{job.cwd}").mkdir(parents=True, exist_ok=True)
            for name, file in job.files.items():
                path = Path(f"{draft}{name}")
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(file.content)
                path.chmod(0o700 if file.executable else 0o600)
            try:
                draft.rename(root)
            except OSError:
                if not root.exists():  # or else another shard was first
                    raise
    return str(root)
