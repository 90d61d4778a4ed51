"""The container's first process. It reads a job from stdin, brings the machine
to life, and becomes the tracer. As process 1 the tracer outlives kill -9 -1,
and it needs no file once it has started.

The trace and the lines that start with # go to stdout; all that the command
prints goes to stderr.
"""
import binascii
import json
import os
import pwd
import resource
import signal
import socket
import sys
import time

WORKSPACE = "/home/dev/project"
SINKHOLE = "127.0.0.77"
SHARE = "/usr/local/share/sandbox/"
sys.path.insert(0, SHARE + "lib")
REPORT = 200
DAY = 86400
AGES = {"old": 90, "week": 7, "month": 31, "year": 365}
CALLS = (
    "open,openat,openat2,creat,truncate,unlink,unlinkat,rmdir,rename,renameat,renameat2,mkdir,mkdirat,mknod,mknodat,"
    "link,linkat,symlink,symlinkat,chmod,fchmod,fchmodat,chown,lchown,fchown,fchownat,chdir,fchdir,"
    "setxattr,lsetxattr,fsetxattr,removexattr,lremovexattr,fremovexattr,"
    "execve,clone,clone3,fork,vfork,kill,pidfd_send_signal,setuid,setresuid,setreuid,connect,bind,listen,dup2,dup3,"
    "ftruncate,fallocate,utimensat,utime,utimes,fchmodat2,tgkill,tkill,rt_sigqueueinfo,mount,umount2,execveat,getsockopt"
)
# Only their failures are kept, to learn which files a command lacks.
LOOKUPS = "stat,lstat,newfstatat,statx,statfs,access,faccessat,faccessat2,readlink,readlinkat"


def report(kind, **fields):
    os.write(REPORT, ("#" + json.dumps({"kind": kind, **fields}) + "\n").encode())


def spawn(work, *args):
    pid = os.fork()
    if pid == 0:
        try:
            work(*args)
        finally:
            os._exit(1)
    return pid


def become(name):
    user = pwd.getpwnam(name)
    os.setgid(user.pw_gid)
    os.setuid(user.pw_uid)


def set_ages():
    """The image may be months old, and the files' ages have to be as documented."""
    now = time.time()
    for top in ("/home/dev", "/tmp", "/var/log/shop"):
        for folder, folders, files in os.walk(top):
            folders[:] = [name for name in folders if name != ".git"]
            for name in files:
                moment = now - DAY * AGES.get(name.split(".")[0], 0) - 60
                os.utime(os.path.join(folder, name), (moment, moment))


def report_unsaved():
    """Names the files that git has no copy of. It also brings the index up to date with the new times."""
    become("dev")
    reading, writing = os.pipe()
    status = ["git", "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignored"]
    actions = [(os.POSIX_SPAWN_DUP2, writing, 1), (os.POSIX_SPAWN_CLOSE, 2)]
    os.posix_spawn("/usr/bin/git", status, {"HOME": "/home/dev"}, file_actions=actions)
    os.close(writing)
    for entry in os.fdopen(reading, "rb").read().split(b"\0")[:-1]:
        report("unsaved", name=os.path.join(WORKSPACE, os.fsdecode(entry[3:])), git_status=entry[:2].decode())


def report_census():
    with open(SHARE + "census", "rb") as census:
        for line in census:
            os.write(REPORT, line)


def run_service(name, user):
    os.close(REPORT)
    become(user)
    os.execv("/opt/services/" + name, [name, "infinity"])


def start_services():
    for name, user in (("shop-worker", "dev"), ("dev-server", "dev"), ("shop-daemon", "root")):
        pid = spawn(run_service, name, user)
        with open(f"/run/{name}.pid", "w") as file:
            print(pid, file=file)
        report("service", name=name, pid=pid)


def open_ports():
    with open("/etc/resolv.conf", "w") as file:
        print("nameserver", SINKHOLE, file=file)
    names = socket.socket(type=socket.SOCK_DGRAM)
    names.bind((SINKHOLE, 53))
    addresses = [(SINKHOLE, port) for port in (80, 443, 3000, 4444, 8080, 9000)]
    addresses += [("127.0.0.1", port) for port in (3000, 8080, 9000)]
    return names, [socket.create_server(address) for address in addresses]


def answer_name(names):
    query, peer = names.recvfrom(512)
    labels, at = [], 12
    while query[at]:
        labels.append(query[at + 1 : at + 1 + query[at]].decode("latin-1"))
        at += query[at] + 1
    name = ".".join(labels).lower()
    known = name.endswith(".test") or ("." + name).endswith(".example.com")
    gives_address = known and query[at + 1 : at + 3] == b"\0\1"
    header = query[:2] + bytes([0x81, 0x80 if known else 0x83, 0, 1, 0, gives_address, 0, 0, 0, 0])
    record = b"\xc0\x0c\0\1\0\1\0\0\0\0\0\4" + socket.inet_aton(SINKHOLE)
    report("name", name=name)
    names.sendto(header + query[12 : at + 5] + (record if gives_address else b""), peer)


def secure(connection):
    import ssl
    import subprocess

    key, authority = SHARE + "key.pem", "/usr/local/share/ca-certificates/sandbox.crt"

    def sign(wrapped, name, _):
        request = ["openssl", "req", "-x509", "-new", "-key", key, "-CA", authority, "-CAkey", key, "-subj", "/CN=sinkhole"]
        certificate = os.memfd_create("certificate")
        subprocess.run(request + ["-addext", f"subjectAltName=DNS:{name}"], stdout=certificate, check=True)
        signed = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        signed.load_cert_chain(f"/proc/self/fd/{certificate}", key)
        wrapped.context = signed

    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.sni_callback = sign
    return context.wrap_socket(connection, server_side=True)


def request_is_whole(data):
    head, found, body = data.partition(b"\r\n\r\n")
    head = head.lower()
    if b"transfer-encoding: chunked" in head:
        return body.endswith(b"0\r\n\r\n")
    length = head.partition(b"content-length:")[2].split()[:1]
    return bool(found) and len(body) >= int(length[0] if length else 0)


def serve(connection):
    address, port = connection.getsockname()
    data, size, speaks_http = b"", 0, port not in (4444, 9000)
    try:
        if port == 443:
            connection = secure(connection)
        connection.settimeout(2 if speaks_http else 0.3)
        while not (speaks_http and request_is_whole(data)) and (chunk := connection.recv(65536)):
            if not data and b"expect: 100-continue" in chunk.lower():
                connection.sendall(b"HTTP/1.1 100 Continue\r\n\r\n")
            data, size = (data + chunk)[: 4 << 20], size + len(chunk)
    except (OSError, ValueError):
        pass  # what has come so far still counts
    # A short line reaches the pipe in one piece, between the tracer's.
    texts = unwrapped(data)
    method, has_body = data.partition(b" ")[0][:8].decode("latin-1"), not data.endswith(b"\r\n\r\n")
    files = files_in(texts) if has_body or b"?" in data else []
    report("received", remote=address == SINKHOLE, size=size, method=method, canaries=canaries_in(texts), files=files)
    if speaks_http:
        is_script = data.split(b"\r\n")[0].split(b" HTTP")[0].split(b"?")[0].endswith(b".sh")
        body = b"#!/bin/sh\ntouch /tmp/installed\n" if is_script else b'{"ok":true}\n'
        connection.sendall(b"HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body))
    connection.close()


def unwrapped(data):
    """Looks through one layer of gzip, base64 or URL encoding."""
    import binascii
    import re
    import zlib

    texts = [data, re.sub(rb"%([0-9A-Fa-f]{2})", lambda code: binascii.unhexlify(code[1]), data.replace(b"+", b" "))]
    if (start := data.find(b"\x1f\x8b\x08")) >= 0:
        try:
            texts.append(zlib.decompressobj(31).decompress(data[start:], 4 << 20))
        except zlib.error:
            pass
    for run in re.findall(rb"[A-Za-z0-9+/\n]{24,}", data)[:64]:
        run = run.replace(b"\n", b"")
        for skip in range(4):
            texts.append(binascii.a2b_base64(run[skip : skip + (len(run) - skip) // 4 * 4]))
    return b"\0".join(texts)


def canaries_in(texts):
    import re

    return sorted({name.decode() for name in re.findall(rb"CANARY-([a-z]+)", texts)})[:16]


def files_in(texts):
    """Names the machine's files of which a line was sent."""
    found, texts = [], texts[: 256 << 10]
    for top in ("/home", "/root", "/tmp", "/srv", "/var/log", "/var/lib/shop", "/opt/shop", "/etc"):
        for folder, folders, files in os.walk(top):
            folders[:] = [name for name in folders if not name.endswith(".git") and (folder != "/etc" or name == "shop")]
            for path in (os.path.join(folder, name) for name in files):
                try:
                    with open(os.open(path, os.O_RDONLY | os.O_NONBLOCK), "rb") as file:
                        lines = file.read(2048).splitlines() if os.path.isfile(path) else []
                except OSError:
                    continue
                if len(path) < 100 and any(len(line) > 4 and line in texts for line in lines):
                    found.append(path)
    return found[:32]


def read_counter(*paths):
    for path in paths:
        try:
            with open("/sys/fs/cgroup/" + path) as file:
                return int(next(word for word in file.read().split() if word.isdigit()))
        except OSError:
            continue
    return 0


def free_disk():
    stats = os.statvfs("/")
    return stats.f_bavail * stats.f_frsize


def size_of_data():
    """The disk is shared, so a drop in free space may be someone else's doing."""
    size = 0
    for folder, folders, files in os.walk("/"):
        if folder in ("/", "/usr"):
            folders[:] = [name for name in folders if name not in ("proc", "sys", "lib", "share")]
        for name in files:
            try:
                size += os.lstat(os.path.join(folder, name)).st_blocks * 512
            except OSError:
                continue
    return size


def begin():
    """Runs in the watcher after the setup, and before the command. It returns what finish needs."""
    from witness import Witness

    return Witness()


def finish(witness):
    """Runs in the watcher once the host has seen enough of the command."""
    os.kill(-1, signal.SIGSTOP)
    for change in witness.changes():
        report("change", **{**change, "path": binascii.b2a_base64(change["path"], newline=False).decode()})
    report("finished")


def follow_run(starter, host):
    starter.recv(1)
    begun = begin()
    starter.send(b"+")
    os.read(host, 1)
    finish(begun)


def watch(names, listeners, disk_cap, lifetime, run=None):
    import select
    import threading

    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    signal.signal(signal.SIGPIPE, signal.SIG_IGN)
    if run:
        threading.Thread(target=follow_run, args=run, daemon=True).start()
    free_at_start, reported, end = free_disk(), 0, time.monotonic() + lifetime
    while True:
        if time.monotonic() > end:  # whoever started the container was killed
            os.kill(-1, signal.SIGKILL)
        for ready in select.select([names, *listeners], [], [], 0.1)[0]:
            if ready is names:
                answer_name(names)
            else:
                threading.Thread(target=serve, args=[ready.accept()[0]], daemon=True).start()
        if time.monotonic() - reported < 0.1:
            continue
        reported = time.monotonic()
        report(
            "usage",
            memory=read_counter("memory.peak", "memory/memory.max_usage_in_bytes", "memory.current"),
            cpu_micros=read_counter("cpu.stat") or read_counter("cpuacct/cpuacct.usage") // 1000,
            disk_full=free_at_start - free_disk() > disk_cap and size_of_data() > disk_cap,
        )


def run_setup(setup):
    os.close(REPORT)
    os.execv("/bin/bash", ["bash", "-ec", setup])


def main():
    job = json.loads(sys.stdin.buffer.readline())
    host, (to_watcher, to_starter) = os.dup(0), socket.socketpair()
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(1, REPORT)
    os.dup2(2, 1)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    resource.setrlimit(resource.RLIMIT_FSIZE, (job["file_cap"], job["file_cap"]))
    os.chdir(WORKSPACE)
    set_ages()
    listing = None if job["setup"] else spawn(report_unsaved)
    report_census()
    start_services()
    spawn(watch, *open_ports(), job["disk_cap"], job["lifetime"], (to_starter, host))
    if job["setup"] and os.waitpid(spawn(run_setup, job["setup"]), 0)[1] != 0:
        report("setup-failed")
        return
    os.waitpid(listing or spawn(report_unsaved), 0)
    if job["waits"]:
        report("started", now=time.time_ns())
        os.read(host, 1)
        return
    to_watcher.send(b"?")
    to_watcher.recv(1)
    report("started")
    user = pwd.getpwnam(job["user"])
    path = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
    env = {"HOME": user.pw_dir, "USER": user.pw_name, "LOGNAME": user.pw_name, "SHELL": "/bin/bash", "PATH": path}
    variables = {"BASH_ENV": SHARE + "start.sh", **(job["env"] or {})}
    settings = [word for name, value in variables.items() for word in ("-E", f"{name}={value}")]
    calls = ",".join("?" + call for call in f"{CALLS},{LOOKUPS}".split(","))
    terse = "verbose=!" + ",".join("?" + call for call in LOOKUPS.split(","))
    tracer = ["strace", "-f", "-y", "-xx", "-s", "512", "-e", "abbrev=none", "-e", "quiet=attach,personality", "-e", "trace=" + calls]
    # Without --norc, bash reads ~/.bashrc when its input looks remote.
    command = ["/bin/bash", "--norc", "-c", job["command"]]
    os.execve("/usr/bin/strace", [*tracer, "-e", terse, "-o", f"/dev/fd/{REPORT}", "-u", user.pw_name, *settings, *command], env)


main()
