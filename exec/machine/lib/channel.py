"""The machine's line to the host, which it shares with the tracer."""

import json
import os

REPORT = 200


def report(kind: str, **fields: object) -> None:
    """Only a line of under 4,096 bytes is sure to reach the pipe in one piece."""
    os.write(REPORT, ("#" + json.dumps({"kind": kind, **fields}) + "\n").encode())
