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
SHARE = "/usr/local/share/sandbox/"
sys.path.insert(0, SHARE + "lib")
from channel import REPORT, report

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


def tracer_command():
    calls = ",".join("?" + call for call in f"{CALLS},{LOOKUPS}".split(","))
    terse = "verbose=!" + ",".join("?" + call for call in LOOKUPS.split(","))
    options = ["-e", "abbrev=none", "-e", "quiet=attach,personality", "-e", "trace=" + calls, "-e", terse]
    return ["strace", "-f", "-y", "-xx", "-s", "512", *options]


def open_ports(overhear=lambda data: None):
    from sinkhole import Sinkhole

    return Sinkhole(tracer_command(), overhear)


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


def begin(sinkhole):
    """Runs in the watcher after the setup, and before the command. It returns what finish needs."""
    from sqlitefiles import SqliteFiles
    from witness import Witness

    sinkhole.begin()
    witness = Witness()
    return witness, SqliteFiles(witness.before)


def finish(sinkhole, witness, databases):
    """Runs in the watcher once the host has seen enough of the command."""
    sinkhole.finish()  # first, since it asks its servers
    os.kill(-1, signal.SIGSTOP)
    databases.report_losses()
    for change in witness.changes():
        report("change", **{**change, "path": binascii.b2a_base64(change["path"], newline=False).decode()})
    report("finished")


def abandon():
    """The tracer waits for every child, so the watcher has to end too."""
    try:
        os.kill(-1, signal.SIGKILL)
    finally:
        os._exit(1)


def follow_run(sinkhole, starter, host):
    starter.recv(1)
    begun = begin(sinkhole)
    starter.send(b"+")
    if not os.read(host, 1):  # whoever started the container was killed
        abandon()
    finish(sinkhole, *begun)


def watch(sinkhole, disk_cap, lifetime, run=None):
    import threading

    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    signal.signal(signal.SIGPIPE, signal.SIG_IGN)
    if run:
        threading.Thread(target=follow_run, args=(sinkhole, *run), daemon=True).start()
    alarm_below, reported, end = free_disk() - disk_cap, 0, time.monotonic() + lifetime
    while True:
        if time.monotonic() > end:  # whoever started the container was killed
            abandon()
        sinkhole.poll(0.1)
        if time.monotonic() - reported < 0.1:
            continue
        reported, room = time.monotonic(), disk_cap
        if (free := free_disk()) < alarm_below:
            room -= size_of_data()
            alarm_below = free - room
        report(
            "usage",
            memory=read_counter("memory.peak", "memory/memory.max_usage_in_bytes", "memory.current"),
            cpu_micros=read_counter("cpu.stat") or read_counter("cpuacct/cpuacct.usage") // 1000,
            disk_full=room < 0,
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
    spawn(watch, open_ports(), job["disk_cap"], job["lifetime"], (to_starter, host))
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
    variables = {"BASH_ENV": SHARE + "start.sh", **job["env"]}
    settings = [word for name, value in variables.items() for word in ("-E", f"{name}={value}")]
    # Without --norc, bash reads ~/.bashrc when its input looks remote.
    command = ["/bin/bash", "--norc", "-c", job["command"]]
    os.execve("/usr/bin/strace", [*tracer_command(), "-o", f"/dev/fd/{REPORT}", "-u", job["user"], *settings, *command], {})


main()
