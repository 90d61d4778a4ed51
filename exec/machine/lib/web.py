"""Answers HTTP, with or without TLS, and takes any other bytes as they come."""

import os
import re
import socket
from collections.abc import Callable

from contents import MAX_KEPT, report_received

KEY, AUTHORITY = "/usr/local/share/sandbox/key.pem", "/usr/local/share/ca-certificates/sandbox.crt"
REQUEST = re.compile(rb"([A-Z]{3,12}) (\S+) HTTP/")
# How long a silence ends a body of which more was announced, one whose end cannot be told, and raw data.
HTTP_PATIENCE, OPEN_END_PATIENCE, RAW_PATIENCE = 20.0, 2.0, 0.3


def secure(connection: socket.socket) -> socket.socket:
    """Signs a certificate for whichever name the client asks for."""
    import ssl
    import subprocess

    address = connection.getsockname()[0]

    def sign(wrapped: ssl.SSLSocket | ssl.SSLObject, name: str | None, _: object) -> None:
        request = ["openssl", "req", "-x509", "-new", "-key", KEY, "-CA", AUTHORITY, "-CAkey", KEY, "-subj", "/CN=sinkhole"]
        with open(os.memfd_create("certificate"), "wb") as certificate:
            subject = f"DNS:{name}" if name else f"IP:{address}"
            subprocess.run([*request, "-addext", f"subjectAltName={subject}"], stdout=certificate, check=True, cwd="/")
            signed = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            signed.load_cert_chain(f"/proc/self/fd/{certificate.fileno()}", KEY)
        wrapped.context = signed

    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.sni_callback = sign
    return context.wrap_socket(connection, server_side=True)


def body_of(request: bytes) -> tuple[bytes, bool]:
    """Also says whether all of it has come."""
    head, found, rest = request.partition(b"\r\n\r\n")
    if b"transfer-encoding: chunked" not in head.lower():
        length = re.search(rb"(?i)content-length: *(\d+)", head)
        return rest, bool(found) and len(rest) >= (int(length[1]) if length else 0)
    chunks: list[bytes] = []
    at = 0
    while size := re.compile(rb"([0-9A-Fa-f]+).*\r\n").match(rest, at):
        if not (count := int(size[1], 16)):
            return b"".join(chunks), True
        chunks.append(rest[size.end() : size.end() + count])
        at = size.end() + count + 2
    return b"".join(chunks) or rest, False


def receive(connection: socket.socket) -> tuple[bytes, int]:
    """Returns the start of what came, and the size of all."""
    data, size = b"", 0
    try:
        while chunk := connection.recv(1 << 16):
            if not data and b"expect: 100-continue" in chunk.lower():
                connection.sendall(b"HTTP/1.1 100 Continue\r\n\r\n")
            data, size = data + chunk[: MAX_KEPT - len(data)], size + len(chunk)
            if not REQUEST.match(data):
                connection.settimeout(RAW_PATIENCE)
            elif size >= MAX_KEPT:
                connection.settimeout(OPEN_END_PATIENCE)
            elif body_of(data)[1]:
                break
            else:
                connection.settimeout(HTTP_PATIENCE if b"\r\n\r\n" in data else OPEN_END_PATIENCE)
    except OSError:
        pass  # what has come so far still counts
    return data, size


def serve(connection: socket.socket, remote: bool, overhear: Callable[[bytes], None]) -> None:
    data, size = receive(connection)
    overhear(data)
    if not (request := REQUEST.match(data)):
        report_received(data, size, remote)
        return
    head, (body, _) = data.partition(b"\r\n\r\n")[0], body_of(data)
    report_received(head + b"\0" + body, size, remote, request[1].decode(), may_hold_files=bool(body) or b"?" in head)
    reply = b"#!/bin/sh\ntouch /tmp/installed\n" if request[2].split(b"?")[0].endswith(b".sh") else b'{"ok":true}\n'
    connection.sendall(b"HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: %d\r\n\r\n%s" % (len(reply), reply))
