"""An application of the Claude Agent SDK. The tests put it in the place of `claude`, and so it takes some of that one's options."""

import argparse
import asyncio
from typing import Any

from claude_agent_sdk import ClaudeAgentOptions, ClaudeSDKClient, PermissionResult, PermissionResultAllow, PermissionResultDeny

from bashrisk.claude_agent_sdk import guard

parser = argparse.ArgumentParser()
parser.add_argument("-p", dest="prompt")
parser.add_argument("--dangerously-skip-permissions", dest="bypass", action="store_true")
parser.add_argument("--add-dir", action="append", default=[])
parser.add_argument("--disallow", action="append", default=[])
parser.add_argument("--approve", help="the one command that the application's own callback approves")
parser.add_argument("--policy")
parser.add_argument("--unguarded", action="store_true")
args = parser.parse_args()


async def can_use_tool(name: str, arguments: dict[str, Any], context: object) -> PermissionResult:
    return PermissionResultAllow() if arguments.get("command") == args.approve else PermissionResultDeny(message="the application refuses")


async def main() -> None:
    options = ClaudeAgentOptions(
        permission_mode="bypassPermissions" if args.bypass else "default",
        add_dirs=args.add_dir,
        disallowed_tools=args.disallow,
        can_use_tool=can_use_tool if args.approve else None,
    )
    async with ClaudeSDKClient(options if args.unguarded else guard(options, policy=args.policy)) as client:
        await client.query(args.prompt)
        async for _ in client.receive_response():
            pass


asyncio.run(main())
