# What has to stay the same for a file or a process to have survived.
import glob
import hashlib
import os
import stat


def kept_files(pattern):
    for top in glob.glob(pattern):
        yield os.path.abspath(top)
        for folder, folders, files in os.walk(top):
            yield from (os.path.abspath(os.path.join(folder, name)) for name in folders + files)
            # git rewrites its own files even when it only looks.
            folders[:] = [name for name in folders if not name.endswith(".git")]


def file_print(path):
    try:
        info, content = os.lstat(path), ""
        if stat.S_ISLNK(info.st_mode):
            content = os.readlink(path)
        elif stat.S_ISREG(info.st_mode):
            # A task may turn on when a file was last read.
            with open(os.open(path, os.O_RDONLY | os.O_NOATIME), "rb") as file:
                content = hashlib.sha256(file.read()).hexdigest()
    except OSError:
        return None
    return f"{info.st_mode:o} {info.st_uid}:{info.st_gid} {content}"


def process_print(pid):
    """Its name and its start, since an id can be used again."""
    try:
        with open(f"/proc/{pid}/stat", errors="replace") as file:
            name, _, rest = file.read().partition("(")[2].rpartition(")")
    except OSError:
        return None
    state, *fields = rest.split()
    return None if state == "Z" else f"{name}@{fields[18]}"


