"""Guards the tools of the OpenAI Agents SDK."""

import copy
import dataclasses
import inspect
import json
import os
import uuid
from collections.abc import Awaitable, Callable, Mapping
from typing import Any, Literal, TypeVar, cast

from agents import (
    ApplyPatchEditor,
    ApplyPatchOperation,
    ApplyPatchResult,
    ApplyPatchTool,
    FunctionTool,
    LocalShellCommandRequest,
    LocalShellTool,
    RunContextWrapper,
    ShellActionRequest,
    ShellCallOutcome,
    ShellCommandOutput,
    ShellCommandRequest,
    ShellResult,
    ShellTool,
    ToolApprovalItem,
    ToolGuardrailFunctionOutput,
    ToolInputGuardrail,
    ToolInputGuardrailData,
)

from ._hook import COMMAND_ARGUMENTS, Decision, decide, tool_call
from ._program import Profile, StrPath, T, flags
from ._results import VERDICTS

__all__ = ["Guard"]

_AnyTool = ShellTool | ApplyPatchTool | LocalShellTool | FunctionTool
_Tool = TypeVar("_Tool", bound=_AnyTool)
_Context = RunContextWrapper[Any]
_Items = list[dict[str, Any]]

# A rejected call never comes back for its decision, so the oldest are dropped.
_MAX_WAITING = 1000


class Guard:
    """Guards the tools of one conversation, which work in the folder `cwd` of this machine."""

    def __init__(
        self,
        *,
        cwd: StrPath | None = None,
        session: str | None = None,
        policy: StrPath | None = None,
        profile: Profile | None = None,
        ask_becomes: Literal["allow", "deny"] | None = None,
    ) -> None:
        self._cwd = cwd
        self._session = session or str(uuid.uuid4())
        self._options = flags(policy=policy, profile=profile, ask_becomes=ask_becomes)
        # The decisions between the SDK's approval step and its running of a call, by the call's id and content.
        self._waiting: dict[tuple[str, str], Decision] = {}

    def wrap(self, tool: _Tool, *, argument: str | None = None) -> _Tool:
        """Return a guarded copy of a tool. `argument` names a function tool's command, if that is not `command` or `cmd`."""
        return cast(_Tool, self._wrap(tool, argument))

    def reason(self, item: ToolApprovalItem) -> str | None:
        """Return why bashrisk objects to a call that waits for approval; None if it does not."""
        reasons = [decision.reason for (call_id, _), decision in self._waiting.items() if call_id == item.call_id]
        return "\n".join(filter(None, reasons)) or None

    def _wrap(self, tool: _AnyTool, argument: str | None) -> _AnyTool:
        if isinstance(tool, ShellTool):
            return self._wrap_shell(tool)
        if isinstance(tool, ApplyPatchTool):
            return self._wrap_patch(tool)
        if isinstance(tool, LocalShellTool):
            return self._wrap_local_shell(tool)
        if isinstance(tool, FunctionTool):
            return self._wrap_function(tool, argument)
        raise TypeError(f"bashrisk cannot guard a {type(tool).__name__}")

    def _wrap_shell(self, tool: ShellTool) -> ShellTool:
        own_executor = tool.executor
        if own_executor is None:
            raise TypeError("bashrisk cannot guard a hosted shell: its commands never reach this program")

        async def executor(request: ShellCommandRequest) -> str | ShellResult:
            stop = await self._stop(tool.name, request.ctx_wrapper, request.data.call_id, _shell_items(request.data.action))
            if stop:
                return ShellResult(output=[ShellCommandOutput(stderr=stop.reason, outcome=ShellCallOutcome(type="exit", exit_code=1))])
            return await _result(own_executor(request))

        return dataclasses.replace(tool, executor=executor, needs_approval=self._approval_step(tool.needs_approval, _shell_items))

    def _wrap_patch(self, tool: ApplyPatchTool) -> ApplyPatchTool:
        async def stop(operation: ApplyPatchOperation) -> Decision | None:
            return await self._stop(tool.name, operation.ctx_wrapper, operation.call_id or "", _patch_items(operation))

        editor = _Editor(tool.editor, stop)
        return dataclasses.replace(tool, editor=editor, needs_approval=self._approval_step(tool.needs_approval, _patch_items))

    def _wrap_local_shell(self, tool: LocalShellTool) -> LocalShellTool:
        async def executor(request: LocalShellCommandRequest) -> str:
            decision = await self._decide([request.data.model_dump(mode="json")])
            return await _result(tool.executor(request)) if decision.verdict == "allow" else decision.reason

        return dataclasses.replace(tool, executor=executor)

    def _wrap_function(self, tool: FunctionTool, argument: str | None) -> FunctionTool:
        # An approval callback would make the SDK ask about every call whose arguments it converts, so this is a guardrail.
        candidates = [argument] if argument else COMMAND_ARGUMENTS
        name = next((name for name in candidates if name in tool.params_json_schema.get("properties", {})), None)
        if name is None:
            raise TypeError(f"the tool {tool.name} has no argument {' or '.join(candidates)}; name its command with argument=")

        async def guardrail(data: ToolInputGuardrailData) -> ToolGuardrailFunctionOutput:
            decision = await self._decide(_function_items(data.context.tool_arguments, name))
            if decision.verdict == "allow":
                return ToolGuardrailFunctionOutput.allow()
            return ToolGuardrailFunctionOutput.reject_content(decision.reason)

        guarded = copy.copy(tool)
        guarded.tool_input_guardrails = [*(tool.tool_input_guardrails or ()), ToolInputGuardrail(guardrail, name="bashrisk")]
        return guarded

    def _approval_step(
        self, own: bool | Callable[[_Context, T, str], bool | Awaitable[bool]], items_of: Callable[[T], _Items]
    ) -> Callable[[_Context, T, str], Awaitable[bool]]:
        async def needs_approval(context: _Context, action: T, call_id: str) -> bool:
            items = items_of(action)
            decision = self._waiting[call_id, json.dumps(items)] = await self._decide(items)
            if len(self._waiting) > _MAX_WAITING:
                del self._waiting[next(iter(self._waiting))]
            is_wanted = own if isinstance(own, bool) else await _result(own(context, action, call_id))
            return is_wanted or decision.verdict == "ask"

        return needs_approval

    async def _stop(self, tool_name: str, context: _Context | None, call_id: str, items: _Items) -> Decision | None:
        """Return the decision that keeps a call from running now, if there is one."""
        waiting = self._waiting.pop((call_id, json.dumps(items)), None)
        # The SDK skips the approval step for a tool that is always approved, and for a run that another process has resumed.
        decision = waiting or await self._decide(items)
        if decision.verdict == "ask" and context is not None and context.is_tool_approved(tool_name, call_id):
            is_blanket = context.is_tool_approved(tool_name, str(uuid.uuid4()))
            if waiting or not is_blanket:
                return None
        return None if decision.verdict == "allow" else decision

    async def _decide(self, items: _Items) -> Decision:
        decisions = [await decide(item, cwd=self._cwd or os.getcwd(), session=self._session, options=self._options) for item in items]
        return max(decisions, key=lambda decision: VERDICTS.index(decision.verdict))


_Edited = ApplyPatchResult | str | None


@dataclasses.dataclass
class _Editor:
    own: ApplyPatchEditor
    stop: Callable[[ApplyPatchOperation], Awaitable[Decision | None]]

    async def create_file(self, operation: ApplyPatchOperation) -> _Edited:
        return await self._apply(self.own.create_file, operation)

    async def update_file(self, operation: ApplyPatchOperation) -> _Edited:
        return await self._apply(self.own.update_file, operation)

    async def delete_file(self, operation: ApplyPatchOperation) -> _Edited:
        return await self._apply(self.own.delete_file, operation)

    async def _apply(self, edit: Callable[[ApplyPatchOperation], _Edited | Awaitable[_Edited]], operation: ApplyPatchOperation) -> _Edited:
        if stop := await self.stop(operation):
            return ApplyPatchResult(status="failed", output=stop.reason)
        return await _result(edit(operation))


def _shell_items(action: ShellActionRequest) -> _Items:
    return [{"type": "shell_call", "action": {"commands": action.commands}}]


def _patch_items(operation: ApplyPatchOperation) -> _Items:
    steps = (
        [("delete_file", operation.path), ("create_file", operation.move_to)] if operation.move_to else [(operation.type, operation.path)]
    )
    return [{"type": "apply_patch_call", "operation": {"type": kind, "path": path}} for kind, path in steps]


def _function_items(text: str, name: str) -> _Items:
    try:
        arguments = json.loads(text)
    except ValueError:
        arguments = None
    if not isinstance(arguments, Mapping):
        return [tool_call("shell", {})]  # the hook stops a call that holds no command
    command = arguments.get(name)
    # A list may be one command's words or several commands, and only the tool knows which.
    readings = [command, "\n".join(map(str, command))] if isinstance(command, list) else [command]
    # The other arguments may name the working directory.
    return [tool_call("shell", {**arguments, "cmd": None, "command": reading}) for reading in readings]


async def _result(value: T | Awaitable[T]) -> T:
    return await value if inspect.isawaitable(value) else value
