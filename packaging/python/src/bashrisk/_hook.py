"""How the adapters reach `bashrisk hook`, which applies the policies, looks at the disk, saves and logs."""

import functools
import json
import os
import uuid
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import anyio.to_thread

from ._program import StrPath, T, run
from ._results import Verdict, read_verdict

# The hook gives up by itself well before this.
TIMEOUT_SECONDS = 10

# The usual names of the argument in which a tool takes a command.
COMMAND_ARGUMENTS = ("command", "cmd")


@dataclass(frozen=True)
class Decision:
    verdict: Verdict
    reason: str = ""
    """What the model is told of a stop."""


async def exchange(args: list[str], payload: Mapping[str, Any], read: Callable[[Any], T], env: Mapping[str, str] | None = None) -> T:
    """Send the program one line of JSON, without holding up the event loop."""
    return await anyio.to_thread.run_sync(functools.partial(run, args, read, stdin=json.dumps(payload), timeout=TIMEOUT_SECONDS, env=env))


async def decide(item: Mapping[str, Any], *, cwd: StrPath, session: str, options: list[str]) -> Decision:
    """Judge a call, given as an item of OpenAI's Responses API."""
    # A model may use a call id twice, and what a person has allowed once would then pass twice.
    payload = {**item, "cwd": os.path.abspath(cwd), "session_id": session, "call_id": str(uuid.uuid4())}
    return await exchange(["hook", "openai", *options], payload, _read_decision)


def tool_call(name: str, arguments: Mapping[str, Any]) -> dict[str, Any]:
    """Return the item for a call of a tool that the hook knows by name."""
    return {"type": "function_call", "name": name, "arguments": arguments}


def _read_decision(answer: Mapping[str, Any]) -> Decision:
    return Decision(read_verdict(answer["verdict"]), answer.get("reason", ""))
