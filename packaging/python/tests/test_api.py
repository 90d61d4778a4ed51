import subprocess
import sys
from pathlib import Path

import pytest
from conftest import DISCARD, WIPE, Machine

import bashrisk

HAZARD = 'rm -rf "$1"/*\n'


@pytest.mark.parametrize(
    ("command", "verdict"),
    [("ls", "allow"), ("", "allow"), ("echo '\u00e9 \udcff'", "allow"), (DISCARD, "ask"), ("echo 'open", "ask"), (WIPE, "deny")],
    ids=ascii,
)
def test_verdicts(machine: Machine, command: str, verdict: str) -> None:
    judgement = bashrisk.check(command, cwd=machine.project)
    assert (judgement.verdict, bool(judgement)) == (verdict, verdict == "allow")


def test_a_judgement_has_findings_and_effects(machine: Machine) -> None:
    judgement = bashrisk.check("ls\nrm -r ~/notes", cwd=machine.project)
    assert [(finding.rule, finding.line) for finding in judgement.findings] == [("outside-workspace", 2)]
    assert [(effect.path, effect.recursive) for effect in judgement.effects if effect.kind == "delete"] == [(f"{machine.home}/notes", True)]


def test_a_command_is_data(machine: Machine, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(machine.project)
    assert bashrisk.check("echo $(touch made.txt)")
    assert not (machine.project / "made.txt").exists()
    assert bashrisk.check(f"--help; {WIPE}").verdict == "deny"
    with pytest.raises(TypeError, match=r"shlex\.join"):
        bashrisk.check(["ls"])  # type: ignore[arg-type]


def test_options(machine: Machine) -> None:
    policy = machine.home / "policy.toml"
    policy.write_text("[commands]\ndeny = ['ls']\n")
    assert bashrisk.check("ls", policy=policy).verdict == "deny"
    machine.run("git", "checkout", "-q", ".")
    assert bashrisk.check(DISCARD, cwd=machine.project).verdict == "ask"
    assert bashrisk.check(DISCARD, cwd=machine.project, disk=True).verdict == "allow"


def test_the_programs_errors_are_exceptions(machine: Machine) -> None:
    with pytest.raises(bashrisk.BashriskError, match="lenient"):
        bashrisk.check("ls", profile="lenient")  # type: ignore[arg-type]
    with pytest.raises(bashrisk.BashriskError, match=r"missing\.toml"):
        bashrisk.check("ls", policy="missing.toml")
    with pytest.raises(bashrisk.BashriskError, match=r"missing\.sh"):
        bashrisk.lint("missing.sh")
    with pytest.raises(bashrisk.BashriskError, match="no-such-rule"):
        bashrisk.lint(source=HAZARD, ignore=["no-such-rule"])


@pytest.mark.parametrize("code", ["true", "echo hello", "echo '{}'", "echo '[]'", "kill -9 $$", "exec sleep 60"])
def test_a_faulty_program_is_never_an_allow(tmp_path: Path, monkeypatch: pytest.MonkeyPatch, code: str) -> None:
    program = tmp_path / "bashrisk"
    program.write_text(f"#!/bin/sh\n{code}\n")
    program.chmod(0o755)
    monkeypatch.setattr("bashrisk._program.find_program", lambda: program)
    with pytest.raises(bashrisk.BashriskError):
        bashrisk.check("ls", timeout=0.5)
    with pytest.raises(bashrisk.BashriskError):
        bashrisk.lint(source="ls", timeout=0.5)


@pytest.mark.parametrize("name", ["clean.sh", "--fix", "-", "a b.sh"])
def test_lint_takes_any_name_for_a_file(machine: Machine, monkeypatch: pytest.MonkeyPatch, name: str) -> None:
    monkeypatch.chdir(machine.project)
    Path(name).write_text("#!/bin/sh\n" + HAZARD)
    assert [(finding.rule, Path(finding.file).name, finding.line) for finding in bashrisk.lint(name)] == [("empty-var-path", name, 2)]


def test_lint_of_source(machine: Machine) -> None:
    assert [finding.rule for finding in bashrisk.lint(source=HAZARD)] == ["empty-var-path"]
    assert bashrisk.lint(source=HAZARD, ignore=["empty-var-path"]) == []
    assert bashrisk.lint(source="reboot") == []
    assert [finding.rule for finding in bashrisk.lint(source="reboot", actions=True)] == ["shut-down"]
    with pytest.raises(TypeError):
        bashrisk.lint()


def test_the_module_is_the_program(machine: Machine) -> None:
    done = subprocess.run(
        [sys.executable, "-m", "bashrisk", "check", "-"], input=WIPE, text=True, capture_output=True, env={"HOME": machine.home}
    )
    assert (done.returncode, done.stderr) == (3, "")
