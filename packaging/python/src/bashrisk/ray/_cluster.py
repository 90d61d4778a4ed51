"""Hands shards to Ray, which places them and tries them again."""

import contextlib
import logging
import signal
import threading
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TextIO

import ray
from ray.cloudpickle.cloudpickle import register_pickle_by_value
from ray.exceptions import RayError, RayTaskError
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from .._program import BashriskError
from . import _journal, _node
from ._node import Job, NodeError, Part

# The code travels with the task, so that a node with another version of bashrisk can still say which it has.
for _module in (_journal, _node):
    register_pickle_by_value(_module)  # type: ignore[no-untyped-call]

_NODE_LABEL = "ray.io/node-id"
_HEAD_RESOURCE = "node:__internal_head__"  # by which Ray Serve places its controller
EMPTY_SHARD = f"1/{2**62}"
_SHARDS_PER_SLOT = 4
_SECONDS_TO_CANCEL = 30


@dataclass(frozen=True)
class Spread:
    """How a job is split. `share` is the user's own --shard, as index and count."""

    jobs: int
    share: tuple[int, int]
    shards: int | None
    retries: int

    def names(self, slots: int) -> list[str]:
        index, count = self.share
        shards = self.shards or _SHARDS_PER_SLOT * max(slots, 1)
        return [f"{index + count * step}/{count * shards}" for step in range(shards)]


def run_shards(job: Job, spread: Spread, address: str, log: TextIO | None) -> list[Part]:
    """Return a part for each shard, also for one that has failed for good."""
    with _connected(address):
        if job.command == "eval":
            job = replace(job, keeper=_start_keeper())
        shared = ray.put(job)
        left_out: dict[str, str] = {}
        fit = _try_nodes(shared, left_out, log)
        if left_out and not fit:
            raise BashriskError("\n".join([*left_out.values(), "no node can run the shards"]))
        shards = spread.names(sum(max(int(cpus) // spread.jobs, 1) for cpus in fit))
        answers: dict[str, Part | BaseException] = {}
        while True:
            options: dict[str, Any] = {"max_retries": spread.retries, "retry_exceptions": True, "num_cpus": min([spread.jobs, *fit])}
            if left_out:
                options["label_selector"] = {_NODE_LABEL: f"!in({','.join(left_out)})"}
            answers.update(zip(shards, _gather(shared, [(shard, options) for shard in shards], log), strict=True))
            # Shards get another round if a node has lost its engine meanwhile, or has joined without one.
            shards, known = [shard for shard in shards if not isinstance(answers[shard], Part)], len(left_out)
            if not shards or not (fit := _try_nodes(shared, left_out, log)) or len(left_out) == known:
                return [answer if isinstance(answer, Part) else _failed(shard, answer) for shard, answer in answers.items()]


def _start_keeper() -> Any:
    """It lives on the head node, without which the run ends anyway."""
    return ray.remote(_journal.Keeper).options(num_cpus=0, resources={_HEAD_RESOURCE: 0.001}).remote()


@contextlib.contextmanager
def _connected(address: str) -> Iterator[None]:
    if ray.is_initialized():
        yield
        return
    on_termination = signal.getsignal(signal.SIGTERM)
    try:
        ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
    except (OSError, RayError, RuntimeError, ValueError) as error:
        raise BashriskError(f"no Ray cluster answers at {address!r}: {error}") from error
    finally:
        if on_termination is not None and threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGTERM, on_termination)  # ray.init replaces it
    try:
        yield
    finally:
        ray.shutdown()


def _try_nodes(job: "ray.ObjectRef[Job]", left_out: dict[str, str], log: TextIO | None) -> list[float]:
    """Return the CPUs of the nodes that can run an empty shard, which also builds their image, and add the others to left_out.

    Those fail at once, so they would take every shard, and use up its retries.
    """
    known = ray.nodes()  # type: ignore[no-untyped-call]
    nodes = [node for node in known if node["Alive"] and node["Resources"].get("CPU") and node["NodeID"] not in left_out]
    # Unlike a label, this fails if the node dies.
    pins = [NodeAffinitySchedulingStrategy(node["NodeID"], soft=False) for node in nodes]
    answers = _gather(job, [(EMPTY_SHARD, {"num_cpus": 0, "max_retries": 0, "scheduling_strategy": pin}) for pin in pins], None)
    fit, unfit = [], {}
    for node, answer in zip(nodes, answers, strict=True):
        if isinstance(answer, Part):
            fit.append(node["Resources"]["CPU"])
        else:
            unfit[node["NodeID"]] = f"{_node.name_of(node)} is left out: {_reason(answer)}"
    left_out.update(unfit)
    if log and fit:  # or else the errors name them
        log.writelines(f"bashrisk: {line}\n" for line in unfit.values())
        log.flush()
    return fit


def _gather(job: "ray.ObjectRef[Job]", tasks: Sequence[tuple[str, Mapping[str, Any]]], log: TextIO | None) -> list[Part | BaseException]:
    remote = ray.remote(_node.run_shard)
    refs, pending = [], []
    bar = log if log and log.isatty() else None
    try:
        for shard, options in tasks:
            refs.append(remote.options(**options).remote(job, shard))
            pending.append(refs[-1])
        while pending:
            if bar:
                print(f"{len(refs) - len(pending)} of {len(refs)} shards", end="\r", file=bar, flush=True)
            _, pending = ray.wait(pending)
    finally:
        if bar:
            print("\x1b[K", end="", file=bar, flush=True)
        for ref in pending:
            ray.cancel(ref)
        if pending:
            # When the connection ends, Ray kills the workers, and their containers would stay.
            ray.wait(pending, num_returns=len(pending), timeout=_SECONDS_TO_CANCEL)
    return [_answer(ref) for ref in refs]


def _answer(ref: "ray.ObjectRef[Part]") -> Part | BaseException:
    try:
        return ray.get(ref)
    except RayError as error:
        return error.cause if isinstance(error, RayTaskError) else error


def _failed(shard: str, error: BaseException) -> Part:
    where, lines = (f" on {error.node}", error.part.lines) if isinstance(error, NodeError) else ("", b"")
    return Part(lines, f"bashrisk: shard {shard} failed for good{where}: {_reason(error)}\n")


def _reason(error: BaseException) -> str:
    if isinstance(error, NodeError):
        return error.reason()
    return (str(error).strip() or repr(error)).splitlines()[-1]
