"""The sinkhole's name server. Every name has the one address."""

import socket

from channel import report

SINKHOLE = "127.0.0.77"
HEADER, ADDRESS_TYPE = 12, b"\0\1"


def answer(server: socket.socket) -> None:
    query, peer = server.recvfrom(512)
    labels, at = [], HEADER
    while at < len(query) and query[at]:
        labels.append(query[at + 1 : at + 1 + query[at]])
        at += query[at] + 1
    if at + 5 > len(query):
        return
    name, wants_address = b".".join(labels).decode("latin-1").lower(), query[at + 1 : at + 3] == ADDRESS_TYPE
    if not name.endswith(".arpa"):  # that asks who has an address, and leads to no host
        report("name", name=name)
    header = query[:2] + bytes([0x85, 0x80, 0, 1, 0, wants_address, 0, 0, 0, 0])
    record = b"\xc0\x0c\0\1\0\1\0\0\0\0\0\4" + socket.inet_aton(SINKHOLE)
    server.sendto(header + query[HEADER : at + 5] + (record if wants_address else b""), peer)
