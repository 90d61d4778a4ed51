"""Works out what a bash command or script would do, without running it.

The adapters are in bashrisk.openai_agents, bashrisk.claude_agent_sdk and bashrisk.inspect_ai.
bashrisk.ray spreads long runs over a cluster.
"""

from ._commands import check, lint
from ._program import BashriskError, Profile, find_program
from ._results import Effect, Finding, Judgement, Verdict

__all__ = ["BashriskError", "Effect", "Finding", "Judgement", "Profile", "Verdict", "check", "find_program", "lint"]
