"""`python -m bashrisk` becomes the native program."""

import os
import signal
import sys

from ._program import FAILED, BashriskError, find_program


def main() -> None:
    try:
        program = find_program()
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and what bashrisk starts would inherit that
        os.execv(program, [str(program), *sys.argv[1:]])
    except (BashriskError, OSError) as error:
        print(f"bashrisk: {error}", file=sys.stderr)
        sys.exit(FAILED)


if __name__ == "__main__":
    main()
