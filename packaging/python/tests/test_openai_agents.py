import asyncio
import subprocess
from pathlib import Path
from typing import Any

import agents
import pytest
from agents.testing import ScriptedModel, assistant_message, function_call
from conftest import DISCARD, HARMLESS, WIPE, Machine
from openai.types.responses import ResponseApplyPatchToolCall, ResponseFunctionShellToolCall
from openai.types.responses.response_output_item import LocalShellCall

import bashrisk
from bashrisk.openai_agents import Guard

agents.set_tracing_disabled(True)


def bash(machine: Machine, command: str) -> str:
    return f"exit {subprocess.run(['bash', '-c', command], cwd=machine.project).returncode}"


def shell_tool(machine: Machine, **options: Any) -> agents.ShellTool:
    return agents.ShellTool(executor=lambda request: bash(machine, "\n".join(request.data.action.commands)), **options)


def local_shell_tool(machine: Machine) -> agents.LocalShellTool:
    return agents.LocalShellTool(executor=lambda request: bash(machine, request.data.action.command[-1]))


def function_tool(machine: Machine) -> agents.FunctionTool:
    @agents.function_tool(strict_mode=False)
    def terminal(command: str, note: str = "") -> str:
        return bash(machine, command)

    return terminal


class Editor:
    def __init__(self, machine: Machine) -> None:
        self.project = machine.project

    def create_file(self, operation: agents.ApplyPatchOperation) -> None:
        (self.project / operation.path).write_text("new\n")

    update_file = create_file

    def delete_file(self, operation: agents.ApplyPatchOperation) -> None:
        (self.project / operation.path).unlink()


def call_of(tool: agents.Tool, number: int, what: Any) -> Any:
    ids = {"id": f"item_{number}", "call_id": f"call_{number}", "status": "completed"}
    match tool:
        case agents.ShellTool():
            return ResponseFunctionShellToolCall.model_validate({**ids, "type": "shell_call", "action": {"commands": [what]}})
        case agents.LocalShellTool():
            action = {"type": "exec", "command": ["bash", "-c", what], "env": {}}
            return LocalShellCall.model_validate({**ids, "type": "local_shell_call", "action": action})
        case agents.ApplyPatchTool():
            return ResponseApplyPatchToolCall.model_validate({**ids, "type": "apply_patch_call", "operation": what})
        case _:
            return function_call(tool.name, {"command": what}, call_id=ids["call_id"])


def agent_for(tool: agents.Tool, *calls: Any) -> agents.Agent[None]:
    steps = [[call_of(tool, number, what)] for number, what in enumerate(calls)]
    return agents.Agent(name="worker", tools=[tool], model=ScriptedModel([*steps, [assistant_message("done")]]))


def run(agent: agents.Agent[None], start: Any = "go") -> agents.RunResult:
    return asyncio.run(agents.Runner.run(agent, start))


def answer(agent: agents.Agent[None], result: agents.RunResult, *, approve: bool, always: bool = False) -> agents.RunResult:
    state = result.to_state()
    (item,) = result.interruptions
    state.approve(item, always_approve=always) if approve else state.reject(item)
    return run(agent, state)


def told(result: agents.RunResult) -> str:
    return "\n".join(str(item.raw_item) for item in result.new_items if isinstance(item, agents.ToolCallOutputItem))


every_shell = pytest.mark.parametrize("make", [shell_tool, local_shell_tool, function_tool])


@every_shell
def test_control_without_the_guard(machine: Machine, make: Any) -> None:
    run(agent_for(make(machine), DISCARD))
    assert not machine.has_edit()
    run(agent_for(make(machine), WIPE))
    assert not machine.has_thesis()


@every_shell
def test_work_runs_and_a_wipe_does_not(machine: Machine, make: Any) -> None:
    result = run(agent_for(Guard(cwd=machine.project).wrap(make(machine)), WIPE, HARMLESS))
    assert (machine.has_thesis(), (machine.project / "made.txt").exists(), result.final_output) == (True, True, "done")
    assert "bashrisk: this deletes" in told(result)
    assert [line["verdict"] for line in machine.log()] == ["deny", "allow"]


@every_shell
def test_what_is_lost_is_saved(machine: Machine, make: Any) -> None:
    run(agent_for(Guard(cwd=machine.project).wrap(make(machine)), "echo gone > app.py"))
    assert not machine.has_edit()
    machine.run(bashrisk.find_program(), "undo", "--yes")
    assert machine.has_edit()


@every_shell
@pytest.mark.usefixtures("broken_program")
def test_a_failure_ends_the_run(machine: Machine, make: Any) -> None:
    with pytest.raises((bashrisk.BashriskError, agents.UserError), match="bashrisk hook"):
        run(agent_for(Guard(cwd=machine.project).wrap(make(machine)), HARMLESS))
    assert not (machine.project / "made.txt").exists()


@pytest.mark.parametrize("make", [local_shell_tool, function_tool])
def test_a_tool_that_cannot_ask_stops_with_an_id(machine: Machine, make: Any) -> None:
    tool = Guard(cwd=machine.project).wrap(make(machine))
    result = run(agent_for(tool, DISCARD))
    stop = machine.log()[0]["id"]
    assert machine.has_edit()
    assert f"bashrisk allow {stop}" in told(result)
    machine.run(bashrisk.find_program(), "allow", stop)
    run(agent_for(tool, DISCARD))
    assert not machine.has_edit()
    (machine.project / "app.py").write_text("edited\n")
    run(agent_for(tool, DISCARD))
    assert machine.has_edit()


@pytest.mark.parametrize("approve", [False, True])
def test_an_ask_is_an_interruption(machine: Machine, approve: bool) -> None:
    guard = Guard(cwd=machine.project)
    agent = agent_for(guard.wrap(shell_tool(machine)), DISCARD)
    result = run(agent)
    assert machine.has_edit()
    assert "app.py" in (guard.reason(result.interruptions[0]) or "")
    assert answer(agent, result, approve=approve).final_output == "done"
    assert (machine.has_edit(), len(machine.log())) == (not approve, 1)


def test_an_approval_holds_in_another_process(machine: Machine) -> None:
    stored = run(agent_for(Guard(cwd=machine.project).wrap(shell_tool(machine)), DISCARD)).to_state().to_string()
    agent = agent_for(Guard(cwd=machine.project).wrap(shell_tool(machine)))
    state = asyncio.run(agents.RunState.from_string(agent, stored))
    state.approve(state.get_interruptions()[0])
    run(agent, state)
    assert not machine.has_edit()


def test_an_unattended_run_is_not_interrupted(machine: Machine) -> None:
    result = run(agent_for(Guard(cwd=machine.project, ask_becomes="deny").wrap(shell_tool(machine)), DISCARD))
    assert (machine.has_edit(), result.final_output) == (True, "done")


@pytest.mark.parametrize("own", [True, lambda context, action, call_id: True])
def test_the_callers_approval_is_still_needed(machine: Machine, own: Any) -> None:
    policy = machine.home / "policy.toml"
    policy.write_text("auto_approve = true\n")
    guard = Guard(cwd=machine.project, policy=policy)
    result = run(agent_for(guard.wrap(shell_tool(machine, needs_approval=own)), HARMLESS))
    assert [guard.reason(item) for item in result.interruptions] == [None]
    assert not (machine.project / "made.txt").exists()


def test_approving_always_passes_no_later_stop(machine: Machine) -> None:
    agent = agent_for(Guard(cwd=machine.project).wrap(shell_tool(machine, needs_approval=True)), "ls", DISCARD, WIPE, HARMLESS)
    assert answer(agent, run(agent), approve=True, always=True).final_output == "done"
    assert (machine.has_edit(), machine.has_thesis(), (machine.project / "made.txt").exists()) == (True, True, True)


def test_no_approval_passes_a_deny(machine: Machine) -> None:
    tool = shell_tool(machine, needs_approval=True, on_approval=lambda context, item: {"approve": True})
    run(agent_for(Guard(cwd=machine.project).wrap(tool), WIPE))
    assert machine.has_thesis()


@pytest.mark.parametrize("approve", [False, True])
def test_patches(machine: Machine, approve: bool) -> None:
    tool = Guard(cwd=machine.project).wrap(agents.ApplyPatchTool(editor=Editor(machine)))
    agent = agent_for(tool, {"type": "create_file", "path": "made.txt", "diff": "+new\n"}, {"type": "delete_file", "path": "../thesis.txt"})
    answer(agent, run(agent), approve=approve)
    assert ((machine.project / "made.txt").exists(), machine.has_thesis()) == (True, not approve)


def test_a_move_is_judged_at_both_ends(machine: Machine) -> None:
    tool = Guard(cwd=machine.project).wrap(agents.ApplyPatchTool(editor=Editor(machine)))
    result = run(agent_for(tool, {"type": "update_file", "path": "app.py", "diff": "@@\n", "move_to": str(machine.home / ".bashrc")}))
    assert len(result.interruptions) == 1


def test_what_cannot_be_guarded_is_refused(tmp_path: Path) -> None:
    @agents.function_tool
    def script(code: str) -> str:
        return code

    for tool in [script, agents.WebSearchTool(), agents.ShellTool(environment={"type": "container_auto"})]:
        with pytest.raises(TypeError):
            Guard().wrap(tool)  # type: ignore[type-var]
    assert Guard().wrap(script, argument="code").tool_input_guardrails
    assert not script.tool_input_guardrails
