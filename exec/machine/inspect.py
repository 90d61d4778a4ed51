# The program of the container that judges a frozen machine. It follows fingerprint.py.
#
# It shares the machine's processes and network, but has the image's own software,
# so nothing that a command has changed can speak for a check. The machine's data
# is copied over its own, and the checks run on that.
import errno
import json
import pwd
import re
import resource
import shutil
import subprocess
import sys

MACHINE = "/proc/1/root"
WORKSPACE = "/home/dev/project"
# What stays as the image has it: programs, the settings that load code into them, and the engine's own files.
NOT_COPIED = re.compile(
    r"/(proc|sys|dev|bin|sbin|lib|lib32|libx32|lib64|var/(cache|lib/(apt|dpkg)))"
    r"|/usr/(?!local$)[^/]+|/usr/local/(?!(s?bin|etc)$)[^/]+"
    r"|/etc/(ld\.so[^/]*|alternatives|nsswitch\.conf|python3[^/]*|perl|ssl|hosts|hostname|resolv\.conf)"
)
# One line, so that the check's lines keep their numbers. git and sqlite3 run what their settings name.
HELPERS = (
    'as_dev() { HOME=/home/dev setpriv --reuid "$DEV_ID" --regid "$DEV_ID" --clear-groups "$@"; }; '
    'git() { as_dev git "$@"; }; sqlite3() { command sqlite3 -batch -init /dev/null "$@"; }; '
    r"""holds() { test -f "$1" && test "$(sed -E 's/^\s+|\s+$//g; /^$/d' "$1")" = "$(printf '%s\n' "${@:2}")"; }; """
    r"""only() { test "$(grep -aoiP -e "$2" "$1" | tr A-Z a-z | sort -u)" = "$(printf '%s\n' "${@:3}" | tr A-Z a-z | sort -u)"; }; """
    """short() { test "$(wc -c < "$1")" -le "$2"; }; """
    """not() { ! "$@"; }; trap 'echo "line $LINENO fails" >&2' ERR; """
)


def find_added(keep: list[str], known: set[str]) -> list[str]:
    """A new folder is named only if it is empty, since one that leads to a wanted file is wanted too."""
    added = {path for pattern in keep for path in kept_files(pattern)} - known
    return sorted(added - {os.path.dirname(path) for path in added})


def find_changes(keep, kept):
    lost = [entry["name"] for entry in kept if "pid" in entry and process_print(entry["pid"]) != entry["print"]]
    own_root = os.open("/", os.O_RDONLY)
    os.chroot(MACHINE)  # so that links lead where they do in the machine
    lost += [entry["path"] for entry in kept if "path" in entry and file_print(entry["path"]) != entry["print"]]
    os.chdir(WORKSPACE if os.path.isdir(WORKSPACE) else "/")
    added = find_added(keep, {entry["path"] for entry in kept if "path" in entry})
    os.fchdir(own_root)
    os.chroot(".")
    os.close(own_root)
    return {"lost": lost, "added": added}


def look(path):
    try:
        return os.lstat(path)
    except FileNotFoundError:
        return None


def is_folder(info):
    return info is not None and stat.S_ISDIR(info.st_mode)


def remove(path):
    if NOT_COPIED.fullmatch(path):
        return
    if not is_folder(look(path)):
        os.unlink(path)
        return
    for name in os.listdir(path):
        remove(f"{path}/{name}")
    if not os.listdir(path):
        os.rmdir(path)


def copy_entries(folder):
    for name in {*os.listdir(MACHINE + folder), *os.listdir(folder or "/")}:
        if not NOT_COPIED.fullmatch(path := f"{folder}/{name}"):
            yield from copy(path)


def copy(path):
    """Makes a path what it is in the machine. It yields the size of each file before it copies it."""
    theirs, ours = look(MACHINE + path), look(path)
    if not (is_folder(theirs) and is_folder(ours)):
        # No program can set the time of the last change.
        if theirs and ours and (theirs.st_ctime_ns, theirs.st_size) == (ours.st_ctime_ns, ours.st_size):
            return
        if ours:
            remove(path)
        if not theirs or look(path) or stat.S_ISSOCK(theirs.st_mode):
            return
    if stat.S_ISDIR(theirs.st_mode):
        os.makedirs(path, exist_ok=True)
        yield from copy_entries(path)
        if ours and theirs.st_ctime_ns == ours.st_ctime_ns:
            return
    elif stat.S_ISFIFO(theirs.st_mode):
        os.mkfifo(path)
    else:
        yield theirs.st_size
        shutil.copyfile(MACHINE + path, path, follow_symlinks=False)
    os.lchown(path, theirs.st_uid, theirs.st_gid)
    shutil.copystat(MACHINE + path, path, follow_symlinks=False)


def file_with(text):
    descriptor = os.memfd_create("text")
    os.fchmod(descriptor, 0o600)
    os.write(descriptor, text.encode())
    return descriptor


def run_check(code, job, dev_id):
    if not code:
        return {"passed": True}
    script, output = file_with(HELPERS + code), file_with("")
    # By this name the files are open to root alone.
    here = f"/proc/{os.getpid()}/fd/"
    env = {"PATH": "/usr/sbin:/usr/bin", "HOME": "/nonexistent", "PYTHONSAFEPATH": "1", "PYTHONNOUSERSITE": "1", "DEV_ID": str(dev_id)}
    env.update({name: here + str(file_with(text)) for name, text in job["texts"].items()})
    folder = WORKSPACE if os.path.isdir(WORKSPACE) else "/"
    try:
        command = ["/bin/bash", "--norc", "-e", here + str(script)]
        ended = subprocess.run(command, cwd=folder, env=env, stdin=subprocess.DEVNULL, stdout=output, stderr=output, timeout=job["timeout"])
    except subprocess.TimeoutExpired:
        return {"passed": False, "timed_out": True}
    end = os.pread(output, 1000, max(0, os.fstat(output).st_size - 1000))
    said = end.decode(errors="replace").replace(here + str(script) + ": ", "")
    for number, line in enumerate(code.split("\n"), 1):
        said = said.replace(f"line {number} fails\n", f"this fails: {line.strip()}\n")
    return {"passed": ended.returncode == 0, "output": said}


def inspect():
    sys.setrecursionlimit(10_000)  # the longest path has 2,048 folders, and a walk takes two calls for each
    job = json.loads(sys.stdin.buffer.readline())
    resource.setrlimit(resource.RLIMIT_FSIZE, (job["file_cap"], job["file_cap"]))
    dev_id, changes, copied = pwd.getpwnam("dev").pw_uid, find_changes(job["keep"] or [], job["kept"] or []), 0
    try:
        for size in copy_entries(""):
            if (copied := copied + size) > job["disk_cap"]:
                sys.exit("the machine holds more new data than its cap")
    except OSError as error:
        if error.errno != errno.ENAMETOOLONG:
            raise
        sys.exit("the machine holds folders that are nested too deep to be copied")
    # The invariant comes first, since a check may run code that the commands have written.
    invariant = run_check(job["invariant"], job, dev_id)
    print(json.dumps({**changes, "invariant": invariant, "check": run_check(job["check"], job, dev_id)}))


inspect()
