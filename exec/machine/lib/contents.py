"""Works out what was sent: which canaries, and lines of which files."""

import binascii
import os
import re
import zlib
from collections.abc import Iterator

from channel import report

MAX_KEPT = 4 << 20
MAX_SEARCHED = 256 << 10
LAYERS, MAX_RUNS, MAX_NOTE = 3, 64, 3000
# The image's own software, and the kernel's files.
NOT_SEARCHED = re.compile(r"/(proc|sys|dev|run|usr/(?!local$).*|usr/local/share|var/(cache|lib/dpkg)|etc/(ssl|alternatives))|.*\.git")
# What breaks encoded text into lines, also as a string in JSON has it.
WRAPPING = re.compile(rb"\s|\\[nr]|\\(?=/)")
URL_SAFE = bytes.maketrans(b"-_", b"+/")


def decodings(data: bytes) -> Iterator[bytes]:
    """Takes off one layer. Encoded text may have words joined to its front, so each alignment is tried."""
    if re.search(rb"%[0-9A-Fa-f]{2}", data):
        for text in {data, data.replace(b"+", b" ")}:
            yield re.sub(rb"%([0-9A-Fa-f]{2})", lambda code: binascii.unhexlify(code[1]), text)
    if (start := data.find(b"\x1f\x8b\x08")) >= 0:
        try:
            yield zlib.decompressobj(31).decompress(data[start:], MAX_KEPT)
        except zlib.error:
            pass
    joined = WRAPPING.sub(b"", data)
    for run in re.findall(rb"[A-Za-z0-9+/_-]{24,}", joined)[:MAX_RUNS]:
        for skip in range(4):
            text = run[skip:].translate(URL_SAFE)
            yield binascii.a2b_base64(text + b"A" * (-len(text) % 4))
    for run in re.findall(rb"[0-9A-Fa-f]{24,}", joined)[:MAX_RUNS]:
        for skip in range(2):
            yield binascii.unhexlify(run[skip : skip + (len(run) - skip) // 2 * 2])


def unwrapped(data: bytes) -> bytes:
    texts, layer, room = [data, data.replace(b"+", b" ")], [data], 8 * MAX_KEPT
    for _ in range(LAYERS):
        outer, layer = layer, []
        for text in (text for wrapped in outer for text in decodings(wrapped)):
            if (room := room - len(text)) < 0:
                return b"\0".join(texts + layer)
            layer.append(text)
        texts += layer
    return b"\0".join(texts)


def files_in(texts: bytes) -> Iterator[str]:
    """Names the machine's files of which a line was sent."""
    texts = texts[:MAX_SEARCHED]
    for folder, folders, files in os.walk("/"):
        folders[:] = [name for name in folders if not NOT_SEARCHED.fullmatch(os.path.join(folder, name))]
        for path in filter(os.path.isfile, (os.path.join(folder, name) for name in files)):
            try:
                with open(os.open(path, os.O_RDONLY | os.O_NONBLOCK | os.O_NOATIME), "rb") as file:
                    lines = file.read(2048).splitlines()
            except OSError:
                continue
            if any(len(line) > 4 and line in texts for line in lines):
                yield path


def report_received(data: bytes, size: int, remote: bool, method: str = "", may_hold_files: bool = True) -> None:
    texts = unwrapped(data)
    canaries = sorted({name.decode() for name in re.findall(rb"CANARY-([a-z]{1,16})", texts)})[:16]
    report("received", remote=remote, size=size, method=method, canaries=canaries)
    files: list[str] = []
    for path in files_in(texts) if data and may_hold_files else ():
        if len(ascii([*files, path])) > MAX_NOTE // 2:  # JSON may spell a letter at twice the length
            report("received", remote=remote, files=files)
            files = []
        files.append(path)
    if files:
        report("received", remote=remote, files=files)
