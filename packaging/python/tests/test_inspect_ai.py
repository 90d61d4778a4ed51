from pathlib import Path
from typing import Any

import inspect_ai
import pytest
from conftest import DISCARD, HARMLESS, WIPE, Machine
from inspect_ai.approval import ApprovalPolicy, auto_approver
from inspect_ai.dataset import Sample
from inspect_ai.log import EvalLog
from inspect_ai.model import ModelOutput, ModelUsage, get_model
from inspect_ai.solver import generate, use_tools
from inspect_ai.tool import Tool, ToolDef, bash, python
from inspect_ai.util import ExecResult, SandboxEnvironment, sandboxenv, subprocess

from bashrisk.inspect_ai import guard

Call = tuple[str, dict[str, Any]]


@sandboxenv(name="elsewhere")
class Elsewhere(SandboxEnvironment):
    """Stands for a container: the adapter cannot tell that its disk is this machine's."""

    @classmethod
    async def sample_init(cls, *args: Any, **kwargs: Any) -> dict[str, SandboxEnvironment]:
        return {"default": cls()}

    @classmethod
    async def sample_cleanup(cls, *args: Any, **kwargs: Any) -> None:
        pass

    async def exec(self, cmd: list[str], *args: Any, **kwargs: Any) -> ExecResult[str]:
        return await subprocess(cmd, cwd=Path.home() / "project")

    async def read_file(self, *args: Any, **kwargs: Any) -> Any:
        raise NotImplementedError

    async def write_file(self, *args: Any, **kwargs: Any) -> None:
        raise NotImplementedError


def stand_in(name: str) -> Tool:
    """A tool with the arguments of Inspect's own of that name, which needs a program that it downloads into the sandbox."""

    async def execute(action: str = "", input: str = "", command: str = "", path: str = "") -> str:
        return "ran"

    return ToolDef(execute, name=name, description=name, parameters=dict.fromkeys(["action", "input", "command", "path"], name)).as_tool()


def in_project(command: str) -> Call:
    return "bash", {"command": f"cd ~/project && {command}"}


def evaluate(logs: Path, approval: Any, *calls: Call, sandbox: str = "local") -> EvalLog:
    outputs = [*(ModelOutput.for_tool_call("mockllm", *call) for call in calls), ModelOutput.from_content("mockllm", "done")]
    for output in outputs:
        output.usage = ModelUsage()  # or a tokenizer is downloaded to count
    tools = [bash(), python(), stand_in("bash_session"), stand_in("text_editor")]
    task = inspect_ai.Task(dataset=[Sample("go")], solver=[use_tools(tools), generate()], sandbox=sandbox)
    model = get_model("mockllm/model", custom_outputs=outputs, memoize=False)
    return inspect_ai.eval(task, model=model, approval=approval, log_dir=str(logs), display="none", log_realtime=False)[0]


def errors(log: EvalLog) -> list[str | None]:
    """Return for each call why it has failed."""
    assert log.samples, log.error
    return [message.error and message.error.message for message in log.samples[0].messages if message.role == "tool"]


def test_control_without_the_guard(machine: Machine, tmp_path: Path) -> None:
    evaluate(tmp_path, None, in_project(DISCARD))
    assert not machine.has_edit()
    evaluate(tmp_path, None, in_project(WIPE))
    assert not machine.has_thesis()


@pytest.mark.parametrize("sandbox", ["local", "elsewhere"])
def test_work_runs_and_damage_does_not(machine: Machine, tmp_path: Path, sandbox: str) -> None:
    stopped: list[Call] = [
        in_project(DISCARD),
        in_project(WIPE),
        ("python", {"code": f"import shutil\nshutil.rmtree({str(machine.home)!r})"}),
        ("bash_session", {"action": "type_submit", "input": WIPE}),
        ("bash_session", {"action": "type", "input": "find ~ "}),
        ("text_editor", {"command": "create", "path": f"{machine.home}/.bashrc"}),
    ]
    passed: list[Call] = [
        ("bash", {"command": HARMLESS}),
        ("python", {"code": "print(1 + 1)"}),
        ("bash_session", {"action": "read"}),
        ("text_editor", {"command": "view", "path": f"{machine.project}/app.py"}),
    ]
    said = errors(evaluate(tmp_path, guard(), *stopped, *passed, sandbox=sandbox))
    assert [error and "bashrisk: " in error for error in said] == [True] * len(stopped) + [None] * len(passed), said
    assert (machine.has_edit(), machine.has_thesis()) == (True, True)


def test_only_this_machines_disk_is_looked_at(machine: Machine, tmp_path: Path) -> None:
    machine.run("git", "checkout", "-q", ".")
    assert errors(evaluate(tmp_path, guard(), in_project(DISCARD))) == [None]
    assert "discard-work" in str(errors(evaluate(tmp_path, guard(), in_project(DISCARD), sandbox="elsewhere")))
    assert [line["verdict"] for line in machine.log()] == ["allow"]


def test_an_ask_can_be_approved_and_a_deny_cannot(machine: Machine, tmp_path: Path) -> None:
    evaluate(tmp_path, guard(ask=auto_approver("reject")), in_project(DISCARD))
    assert machine.has_edit()
    evaluate(tmp_path, guard(ask=auto_approver("approve")), in_project(DISCARD), in_project(WIPE))
    assert (machine.has_edit(), machine.has_thesis()) == (False, True)


def test_the_callers_approvers_still_decide(machine: Machine, tmp_path: Path) -> None:
    own = [ApprovalPolicy(auto_approver("reject"), "*")]
    evaluate(tmp_path, guard(own, ask=auto_approver("approve")), in_project(HARMLESS), in_project(DISCARD))
    assert (machine.has_edit(), (machine.project / "made.txt").exists()) == (True, False)


def test_a_policy_file_can_name_it(machine: Machine, tmp_path: Path) -> None:
    file = machine.project / "approval.yaml"
    file.write_text("approvers:\n  - {name: bashrisk/approver, tools: '*', profile: dev}\n  - {name: auto, tools: '*'}\n")
    assert [error is None for error in errors(evaluate(tmp_path, str(file), in_project(DISCARD), in_project("ls")))] == [False, True]


@pytest.mark.usefixtures("broken_program")
def test_a_failure_ends_the_sample(machine: Machine, tmp_path: Path) -> None:
    log = evaluate(tmp_path, guard(), in_project(HARMLESS))
    assert (log.status, (machine.project / "made.txt").exists()) == ("error", False)
