"""sandbox-listen: has the sinkhole answer on one more port."""

import socket
import sys

CONTROL, OK = "\0sandbox-listen", b"+"


def main(args: list[str]) -> str | None:
    if len(args) != 3 or args[0] not in ("tcp", "udp") or not args[2].isdigit() or not 0 < int(args[2]) < 1 << 16:
        return "usage: sandbox-listen tcp|udp ADDRESS PORT, with a port from 1 to 65535"
    with socket.socket(socket.AF_UNIX) as link:
        link.connect(CONTROL)
        link.sendall(" ".join(args).encode())
        reply = link.recv(1024)
    return None if reply == OK else "sandbox-listen: " + reply.decode()


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
