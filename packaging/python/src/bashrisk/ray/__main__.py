"""`python -m bashrisk.ray agree|eval …`"""

import argparse
import contextlib
import signal
import sys

from .._program import FAILED, BashriskError
from ._run import RETRIES, run

INTERRUPTED = 130


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="python -m bashrisk.ray",
        usage="%(prog)s agree|eval [FILE…] [FLAG…]",
        description="Spread bashrisk agree or bashrisk eval over a Ray cluster. It takes their files and flags, and these.",
        allow_abbrev=False,
    )
    parser.add_argument("command", choices=["agree", "eval"])
    parser.add_argument("--address", default="auto", help="the cluster (default: RAY_ADDRESS, or the one that this machine is in)")
    parser.add_argument("--shards", type=int, metavar="N", help="how many parts to make (default: four for each that can run at once)")
    parser.add_argument("--shard-retries", type=int, default=RETRIES, metavar="N", help=f"try a shard again N times (default: {RETRIES})")
    parser.add_argument("--send", action="append", default=[], metavar="PATH", help="a further file or folder that an agent needs")
    own, args = parser.parse_known_args()
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.default_int_handler)
    try:
        with contextlib.redirect_stdout(sys.stderr) as log:  # Ray prints its notices, such as of a retry, where the report goes
            report = run(own.command, args, address=own.address, shards=own.shards, retries=own.shard_retries, send=own.send, log=log)
    except BashriskError as error:
        for line in str(error).splitlines():
            print("bashrisk:", line.removeprefix("bashrisk: "), file=sys.stderr)
        return FAILED
    except KeyboardInterrupt:
        return INTERRUPTED
    sys.stdout.write(report.text)
    sys.stdout.flush()
    sys.stderr.write(report.messages)
    return report.exit_code


if __name__ == "__main__":
    sys.exit(main())
