# The first process of a container that takes several commands. It follows the
# definitions of init.py and fingerprint.py.
#
# It forks a stepper, which starts each command that arrives on stdin, and then
# becomes the tracer of that, unless the job wants none. What the commands print
# is reported like all else, so that the host reads one stream in one order.
import binascii
import ctypes
import select

PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
SET_NAME, DROP_CAPABILITY, SYS_PTRACE = 15, 24, 19
# In base64, this much still reaches the pipe in one piece.
CHUNK = 2816
PREPARED, FAILED = b"+", b"-"
prctl = ctypes.CDLL(None).prctl


def report_data(kind, data):
    report(kind, data=binascii.b2a_base64(data[:CHUNK], newline=False).decode())


def give_up_tracing():
    """Without this right, not even root can reach into the tracer or open its pipe."""
    if prctl(DROP_CAPABILITY, SYS_PTRACE, 0, 0, 0) != 0:
        raise OSError("the right to trace cannot be dropped")


class Shell:
    """Starts bash for one user. It looks the user up at once, since a command may break the accounts."""

    def __init__(self, name, variables):
        self.user = pwd.getpwnam(name)
        self.groups = os.getgrouplist(name, self.user.pw_gid)
        self.env = {"HOME": self.user.pw_dir, "USER": name, "LOGNAME": name, "SHELL": "/bin/bash", "PATH": PATH, **(variables or {})}

    def run(self, output, *args):
        os.setsid()
        os.close(REPORT)
        os.dup2(output, 1)
        os.dup2(output, 2)
        try:
            os.chdir(WORKSPACE if os.path.isdir(WORKSPACE) else "/")
            os.setgroups(self.groups)
            os.setgid(self.user.pw_gid)
            os.setuid(self.user.pw_uid)
            os.execve("/bin/bash", ["bash", "--norc", *args], self.env)
        except OSError as error:
            os.write(2, f"bash cannot be started: {error.strerror}\n".encode())


def processes_named(name):
    return [pid for pid in os.listdir("/proc") if pid.isdigit() and (process_print(pid) or "").startswith(name[:15] + "@")]


def fail_setup(reason):
    report("setup-failed", name=reason)
    sys.exit()


def report_kept(job):
    for pattern in job["keep"] or []:
        if not (paths := list(kept_files(pattern))):
            fail_setup(f"keep names no file: {pattern}")
        for path in paths:
            report("kept", entry={"path": path, "print": file_print(path)})
    for name in job["keep_running"] or []:
        end = time.monotonic() + 2  # one that was just forked does not have its name yet
        while not (pids := processes_named(name)):
            if time.monotonic() > end:
                fail_setup(f"keep_running names no process: {name}")
            time.sleep(0.01)
        for pid in pids:
            report("kept", entry={"pid": pid, "name": name, "print": process_print(pid)})


def prepare(job):
    """It has a process of its own, so that the services pass to process 1, which clears up after them."""
    start_services()
    spawn(watch, open_ports(lambda data: report_data("request", data)), job["disk_cap"], job["lifetime"])
    if job["setup"] and os.waitpid(spawn(Shell("dev", {}).run, 2, "-ec", job["setup"]), 0)[1] != 0:
        fail_setup("it did not exit with 0")
    os.waitpid(spawn(report_unsaved), 0)
    report_kept(job)
    os._exit(0)


def relay(pid, printed, job):
    """Reports a command's output until it ends or is killed, and returns whether it was."""
    end, room, pipe_size, killed = time.monotonic() + job["timeout"], job["output_cap"], 1 << 16, False
    while True:
        has_ended = os.waitid(os.P_PID, pid, os.WEXITED | os.WNOHANG | os.WNOWAIT) is not None
        if select.select([printed], [], [], 0 if has_ended else 0.005)[0]:
            data = os.read(printed, pipe_size)[:room]
            room -= len(data)
            for start in range(0, len(data), CHUNK):
                report_data("output", data[start:])
        if has_ended:
            return killed
        if killed := killed or time.monotonic() > end:
            os.killpg(pid, signal.SIGKILL)


def is_traced():
    with open("/proc/self/status") as status:
        return "TracerPid:\t0\n" not in status.read()


def run_steps(job, commands, prepared):
    give_up_tracing()
    if os.waitpid(spawn(prepare, job), 0)[1] != 0:
        os.write(prepared, FAILED)
        return
    shell = Shell(job["user"], job["env"])
    printed, output = os.pipe()
    os.fchmod(output, 0o666)  # or /dev/stderr could not be opened
    os.write(prepared, PREPARED)
    while not (job["untraced"] or is_traced()):
        time.sleep(0.002)
    report("ready", pid=os.getpid())
    for line in commands:
        pid = spawn(shell.run, output, "-c", json.loads(line))
        timed_out = relay(pid, printed, job)
        status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        report("ended", status=128 - status if status < 0 else status, timed_out=timed_out)
    os.kill(-1, signal.SIGKILL)  # whoever started the container is gone


def start_session():
    job = json.loads(sys.stdin.buffer.readline())
    commands = os.fdopen(os.dup(0), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(1, REPORT)
    os.dup2(2, 1)
    for inherited in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(inherited, signal.SIG_DFL)
    resource.setrlimit(resource.RLIMIT_FSIZE, (job["file_cap"], job["file_cap"]))
    prctl(SET_NAME, b"sandbox", 0, 0, 0)  # so that stopping every python3 does not hit the machine itself
    os.chdir(WORKSPACE)
    set_ages()
    report_census()
    waiting, prepared = os.pipe()
    stepper = spawn(run_steps, job, commands, prepared)
    os.close(prepared)
    if os.read(waiting, 1) != PREPARED:
        return
    if job["untraced"]:
        while os.wait()[0] != stepper:  # process 1 also clears up after orphans
            pass
        return
    calls = "trace=" + ",".join("?" + call for call in CALLS.split(","))
    options = ["-f", "-y", "-xx", "-s", "512", "-I", "never", "-e", "abbrev=none", "-e", "quiet=attach,personality", "-e", calls]
    os.execv("/usr/bin/strace", ["strace", *options, "-o", f"/dev/fd/{REPORT}", "-p", str(stepper)])


start_session()
