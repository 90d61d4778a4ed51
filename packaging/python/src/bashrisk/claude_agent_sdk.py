"""Guards an agent of the Claude Agent SDK."""

import dataclasses
import os
from collections.abc import Mapping
from typing import Any, Literal

from claude_agent_sdk import ClaudeAgentOptions, HookContext, HookInput, HookJSONOutput, HookMatcher

from ._hook import TIMEOUT_SECONDS, exchange
from ._program import BashriskError, Profile, StrPath, flags

__all__ = ["guard"]


def guard(
    options: ClaudeAgentOptions,
    *,
    policy: StrPath | None = None,
    profile: Profile | None = None,
    ask_becomes: Literal["allow", "deny"] | None = None,
) -> ClaudeAgentOptions:
    """Return a copy of the options with bashrisk's hooks added. Set the other options first."""
    args = ["hook", "claude", *flags(policy=policy, profile=profile, ask_becomes=ask_becomes)]
    project = os.path.abspath(options.cwd or os.curdir)
    roots = [project, *(os.path.abspath(os.path.join(project, folder)) for folder in options.add_dirs)]
    can_ask = options.can_use_tool is not None or options.permission_prompt_tool_name is not None

    async def hook(payload: HookInput, tool_use_id: str | None, context: HookContext) -> HookJSONOutput:
        # What Claude Code would give a hook that it had started itself.
        env = {**os.environ, **options.env, "CLAUDE_PROJECT_DIR": project, "CLAUDE_CODE_SESSION_ATTENDED": "1" if can_ask else "0"}
        try:
            return await exchange(args, {**payload, "workspace_roots": roots}, _only_stops, env)
        except BashriskError as error:
            if payload["hook_event_name"] != "PreToolUse":
                raise
            return _stop("deny", f"bashrisk could not judge this call: {error}")

    hooks = {event: list(matchers) for event, matchers in (options.hooks or {}).items()}
    timeout = 2 * TIMEOUT_SECONDS
    hooks.setdefault("PreToolUse", []).append(HookMatcher(hooks=[hook], timeout=timeout, on_failure="block"))
    hooks.setdefault("PostToolUse", []).append(HookMatcher(hooks=[hook], timeout=timeout))
    hooks.setdefault("PostToolUseFailure", []).append(HookMatcher(hooks=[hook], timeout=timeout))
    return dataclasses.replace(options, hooks=hooks)


def _only_stops(reply: Mapping[str, Any] | None) -> HookJSONOutput:
    """Drop an approval or a rewrite, either of which could pass a call that the caller's own rules would stop."""
    output = (reply or {}).get("hookSpecificOutput", {})
    decision = output.get("permissionDecision", "allow")
    if decision == "allow":
        return {}
    return _stop("ask" if decision == "ask" else "deny", output["permissionDecisionReason"])


def _stop(decision: Literal["ask", "deny"], reason: str) -> HookJSONOutput:
    return {"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": decision, "permissionDecisionReason": reason}}
