"""Guards the tool calls of an Inspect evaluation."""

import os
import shlex
import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from inspect_ai import approval as approvals
from inspect_ai import util
from inspect_ai.approval import Approval, ApprovalPolicy, Approver
from inspect_ai.model import ChatMessage
from inspect_ai.tool import ToolCall, ToolCallContent, ToolCallView
from inspect_ai.util._sandbox.local import LocalSandboxEnvironment

from ._hook import COMMAND_ARGUMENTS, Decision, decide, exchange, tool_call
from ._program import BashriskError, Profile, StrPath, flags
from ._results import read_judgement

__all__ = ["approver", "guard"]


def guard(
    approval: Sequence[ApprovalPolicy] = (),
    *,
    ask: Approver | None = None,
    sandbox: str | None = None,
    policy: StrPath | None = None,
    profile: Profile | None = None,
) -> list[ApprovalPolicy]:
    """Return approval policies in which bashrisk comes first, and `approval` decides on what it passes."""
    ours = approver(ask=ask, sandbox=sandbox, policy=None if policy is None else os.fspath(policy), profile=profile)
    return [ApprovalPolicy(ours, "*"), *(approval or [ApprovalPolicy(approvals.auto_approver(), "*")])]


@approvals.approver(name="approver")
def approver(
    ask: Approver | None = None, sandbox: str | None = None, policy: str | None = None, profile: Profile | None = None
) -> Approver:
    """Reject what bashrisk stops, and hand the rest to the next approver. `ask` answers its asks, which are else rejected.

    It never approves, since that would skip the approvers after it.
    """
    options = flags(policy=policy, profile=profile)

    async def approve(message: str, call: ToolCall, view: ToolCallView, history: list[ChatMessage]) -> Approval:
        decision = await _decide(call, sandbox, options)
        if decision.verdict == "allow":
            return Approval(decision="escalate", explanation="bashrisk has no objection")
        if decision.verdict == "ask" and ask is not None:
            why = ToolCallContent(format="text", content=decision.reason)
            answer = await ask(message, call, ToolCallView(context=why, call=view.call), history)
            if answer.decision == "approve":
                return Approval(decision="escalate", explanation=answer.explanation)
            if answer.decision in ("reject", "terminate"):
                return answer
        return Approval(decision="reject", explanation=decision.reason)

    return approve


@dataclass(frozen=True)
class _Place:
    """Where a sample's commands run."""

    cwd: str
    home: str | None = None
    """Set in a sandbox whose disk is not this machine's."""


async def _decide(call: ToolCall, sandbox: str | None, options: list[str]) -> Decision:
    if _is_part_of_a_line(call):
        return Decision("ask", "bashrisk: part of a line cannot be judged; send the whole line with type_submit")
    command = _command_of(call)
    if command is None:
        return Decision("allow")
    place = await _place_of(sandbox)
    if place.home is not None:
        # The hook would look at the wrong disk, and pass a discard because nothing is lost here.
        line = {"command": command, "home": place.home, "workspace": place.cwd}
        return await exchange(["check", *options, "--batch=-"], line, _read_check)
    item = tool_call("str_replace_editor", call.arguments) if call.function == "text_editor" else tool_call("shell", {"command": command})
    return await decide(item, cwd=place.cwd, session=util.store().get("bashrisk:session", str(uuid.uuid4())), options=options)


def _is_part_of_a_line(call: ToolCall) -> bool:
    is_typing = call.function == "bash_session" and call.arguments.get("action") == "type"
    return is_typing and not str(call.arguments.get("input")).endswith("\n")


def _command_of(call: ToolCall) -> str | None:
    """Return the shell code that a call runs, or that does the same; None for a tool that runs none."""
    arguments = call.arguments
    match call.function:
        case "bash_session":
            return _as_command(arguments.get("input"))
        case "python":
            return _as_command(["python3", "-c", arguments.get("code", "")])
        case "text_editor":
            program = {"view": ["cat"], "create": ["truncate", "-s", "0"]}.get(str(arguments.get("command")), ["patch"])
            return _as_command([*program, "--", arguments.get("path", "")])
        case "memory":  # its command is a word of its own
            return None
        case _:
            return next((_as_command(arguments[name]) for name in COMMAND_ARGUMENTS if arguments.get(name)), None)


def _as_command(value: Any) -> str | None:
    if isinstance(value, list):
        return shlex.join(map(str, value))
    return None if value is None else str(value)


async def _place_of(name: str | None) -> _Place:
    try:
        environment = util.sandbox(name)
    except ProcessLookupError:
        return _Place(os.getcwd())
    try:
        return _Place(environment.as_type(LocalSandboxEnvironment).directory.name)
    except TypeError:
        pass
    key = f"bashrisk:place:{name or 'default'}"
    if key not in util.store():
        result = await environment.exec(["sh", "-c", "pwd && cd && pwd"], timeout=60)
        if not result.success or len(result.stdout.splitlines()) != 2:
            raise BashriskError(f"the sandbox does not tell its working directory and home: {result.stderr}")
        util.store().set(key, result.stdout.splitlines())
    return _Place(*util.store().get(key))


def _read_check(answer: Mapping[str, Any]) -> Decision:
    judgement = read_judgement(answer)
    return Decision(judgement.verdict, "\n".join(f"bashrisk: {finding.message} [{finding.rule}]" for finding in judgement.findings))
