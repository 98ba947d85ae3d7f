"""Loaded into a kernel, this notes what a notebook takes from outside itself, and what it does."""

import json
import os
import platform
import sys
import sysconfig
from contextlib import suppress
from hashlib import file_digest, sha256
from importlib.util import source_from_cache
from pathlib import Path
from typing import Any

VARIABLE = "CHEMOLAB_WATCH"  # the file for the notes
PACKAGE = Path(__file__).parents[1]
LARGE = 10**7  # bytes: such a file, a Chinese font for one, is known by its size and date
UNFORESEEABLE = {
    *("os.system", "os.fork", "os.forkpty", "os.posix_spawn", "subprocess.Popen"),
    *("_winapi.CreateProcess", "socket.getaddrinfo", "urllib.Request", "sqlite3.connect"),
}


def state(kind: str, path: str) -> str:
    """Of a file that is read, its checksum; of a folder that is listed, that of its entries."""
    with suppress(OSError, ValueError):
        if kind == "listed":
            files = ((each.name, each.is_file() and each.stat()) for each in os.scandir(path))
            entries = sorted((name, s and (s.st_size, s.st_mtime_ns)) for name, s in files)
            return sha256(ascii(entries).encode()).hexdigest()
        if Path(path).is_file():
            if (found := Path(path).stat()).st_size > LARGE:
                return f"{found.st_size} {found.st_mtime_ns}"
            with Path(path).open("rb") as file:
                return file_digest(file, "sha256").hexdigest()
        return "folder" if Path(path).exists() else ""
    return ""


def load_ipython_extension(shell: object) -> None:
    notes = Path(os.environ.pop(VARIABLE)).open("a", buffering=1)  # noqa: SIM115
    # What is installed is known by its version.
    installed = [sysconfig.get_path("stdlib"), *(p for p in sys.path if p.endswith("-packages"))]
    others = [PACKAGE, "/proc", "/sys", "/dev"]
    known, seen = [f"{folder}{os.sep}" for folder in (*installed, *others)], set()

    def note(kind: str, name: Any) -> None:
        path = str(Path(os.fsdecode(name)).absolute())
        if (path + os.sep).startswith(tuple(known)) or (kind, path) in seen:
            return
        seen.add((kind, path))
        if "__pycache__" not in path:
            print(json.dumps([kind, path, state(kind, path)]), file=notes)
        elif kind == "read":
            note(kind, source_from_cache(path))

    def hear(event: str, arguments: tuple[Any, ...]) -> None:
        if event in UNFORESEEABLE:
            print(json.dumps(["unforeseeable", event, ""]), file=notes)
        elif event in ("tempfile.mkdtemp", "tempfile.mkstemp"):  # the notebook's own
            known.append(f"{arguments[0]}{os.sep}")
        elif event in ("open", "os.listdir", "os.scandir"):
            with suppress(TypeError, ValueError, OSError):  # a descriptor, say
                if event == "open":
                    writes = arguments[2] & (os.O_WRONLY | os.O_RDWR)
                    note("written" if writes else "read", arguments[0])
                elif "importlib" not in sys._getframe(1).f_code.co_filename:
                    note("listed", arguments[0] or ".")

    def stat(path: Path, real: Any = Path.stat, **options: Any) -> Any:
        """Compiled code, such as our reader of workbooks, opens a file unheard after this look."""
        with suppress(ValueError):
            note("read", path)
        return real(path, **options)

    platform.uname()  # pandas asks, and on Windows the first asking may start a program
    sys.addaudithook(hear)
    Path.stat = stat  # type: ignore[method-assign, assignment]
