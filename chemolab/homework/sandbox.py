"""Running a student's function under bubblewrap, where it sees Python and NumPy and no more."""

import json
import os
import platform
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from threading import Timer
from typing import Any, NamedTuple

import numpy

from chemolab.homework.seccomp import DENIED, call_filter
from chemolab.translation import say

CPU_SECONDS, WALL_SECONDS, MEMORY, OUTPUT = 3, 10, 2**30, 2**20
LIMITS = {
    "RLIMIT_CPU": CPU_SECONDS,
    "RLIMIT_AS": MEMORY,
    "RLIMIT_FSIZE": OUTPUT,
    "RLIMIT_NOFILE": 64,
    "RLIMIT_CORE": 0,
}
ONE_THREAD = dict.fromkeys(["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"], "1")
RUNNER, NUMPY = Path(__file__).with_name("runner.py"), Path(numpy.__file__).parent
PYTHON = Path(getattr(sys, "_base_executable", sys.executable)).resolve()  # not a venv's copy
LIBRARIES = [
    Path(prefix, name)
    for prefix in (sys.base_prefix, PYTHON.parents[1], "/usr", "/")
    for name in ("lib", "lib64")
]

INSTALL = "sudo apt install bubblewrap"  # not said
ALLOW = """
  sudo apt install apparmor-profiles
  sudo cp /usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/
  sudo apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict
"""  # not said

Results = list[dict[str, Any]]  # each call's "value", until one gives an "error" or is stopped


class Job(NamedTuple):
    program: list[str]
    function: str
    calls: list[list[Any]]


class CannotRun(Exception):
    """The fault is this computer's, and not the student's."""

    def __init__(self, reason: str = "", remedy: str = "", output: str = "") -> None:
        super().__init__(f"{reason} ({output})" if output else reason)
        self.remedy, self.output = remedy, output


@dataclass(frozen=True)
class Sandbox:
    walls: Sequence[str]  # bubblewrap and its options; none, if the teacher trusts the code

    def run(self, jobs: Sequence[Job]) -> list[Results]:
        """One student's jobs share a process, since starting it takes longer than they do."""
        if not jobs:
            return []
        *finished, stopped = self._launch(jobs)
        # A job is taken to have passed a limit only if it had the process to itself.
        done = finished[: len(jobs)] or [stopped]
        return done + self.run(jobs[len(done) :])

    def _launch(self, jobs: Sequence[Job]) -> list[Results]:
        packages = "/packages" if self.walls else str(NUMPY.parent)
        order = {"jobs": jobs, "limits": LIMITS, "packages": packages}
        with (
            TemporaryFile() as output,
            TemporaryFile() as errors,
            TemporaryFile() as rules,
            TemporaryDirectory() as empty,
        ):
            runner = "/runner.py" if self.walls else str(RUNNER)
            command = [str(PYTHON), "-I", "-S", "-B", "-X", "utf8", runner]
            if self.walls:
                rules.write(call_filter(platform.machine()))
                rules.seek(0)
                command = [*self.walls, "--seccomp", str(rules.fileno()), *command]
            with (
                suppress(OSError),
                subprocess.Popen(
                    command,
                    stdin=subprocess.PIPE,
                    stdout=output,
                    stderr=errors,
                    cwd=empty,
                    env=ONE_THREAD if self.walls else {**os.environ, **ONE_THREAD},
                    pass_fds=[rules.fileno()] if self.walls else [],
                ) as process,
            ):
                # Waiting with a timeout polls, and would oversleep by half of a usual run.
                (alarm := Timer(WALL_SECONDS, process.kill)).start()
                try:
                    process.communicate(json.dumps(order).encode())
                finally:
                    process.kill()
                    alarm.cancel()
            output.seek(0)
            lines = output.read(OUTPUT).splitlines()
            if lines[:1] != [b"next"]:  # so no code of the student's has run, or written this
                errors.seek(0)
                said = " ".join(errors.read(300).decode(errors="replace").split())
                raise CannotRun(say("Python could not be started."), output=said)
        results: list[Results] = []
        with suppress(ValueError, RecursionError):  # a line that was cut off
            for line in lines:
                if line == b"next":
                    results.append([])
                elif isinstance(result := json.loads(line), dict):
                    results[-1].append(result)
        return results


def find_sandbox(private: Iterable[Path], trust_code: bool) -> Sandbox:
    """A sandbox that has been seen to work. Only for want of one is code trusted."""
    bwrap, output = shutil.which("bwrap"), ""
    if sys.platform != "linux" or platform.machine() not in DENIED:
        reason = say("bubblewrap needs Linux, on x86-64 or ARM64.")
        remedy = say(
            "To mark them safely, run the same command on Linux, or on Windows under WSL 2. The "
            "option --trust-code would run the students' code with your own access to files and "
            "the network."
        )
    elif not bwrap:
        reason = say("bubblewrap is not installed.")
        remedy = say("Install it, as with: {command}. Then mark again.", command=INSTALL)
    else:
        sandbox = Sandbox([bwrap, *_walls(private)])
        try:
            (results,) = sandbox.run([Job(["from numpy import sign"], "sign", [[2]])])  # not said
            if results == [{"value": 1}]:
                return sandbox
            reason, output = say("Under bubblewrap, NumPy fails."), " ".join(map(str, results))
        except CannotRun as error:
            reason, output = say("Under bubblewrap, Python could not be started."), error.output
        remedy = say("Mend that, or mark on another Linux computer.")
        if re.search("uid map|RTM_NEW|namespace", output):  # bubblewrap's own words
            remedy = say(
                "Ubuntu 24.04 forbids bubblewrap its namespaces until this profile is loaded. Run "
                "these, and mark again:{commands}In a container, mark outside it instead.",
                commands=ALLOW,
            )
    if trust_code:
        return Sandbox([])
    raise CannotRun(reason, remedy, output)


def _walls(private: Iterable[Path]) -> list[str]:
    options = ["--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"]
    libraries = [path for path in dict.fromkeys(LIBRARIES) if path.is_dir()]
    for path in [*libraries, PYTHON, Path("/etc/ld.so.cache"), Path("/etc/alternatives")]:
        options += ["--ro-bind-try", str(path), str(path)]
    for path in (NUMPY, NUMPY.with_name("numpy.libs")):
        options += ["--ro-bind-try", str(path), f"/packages/{path.name}"]
    # Installed packages lie among the libraries, and so might the teacher's own files.
    private = [path.resolve() for path in (*private, Path.home(), RUNNER.parents[1])]
    for library in libraries:
        real = library.resolve()
        inside = [*real.glob("python*/*-packages"), *(p for p in private if real in p.parents)]
        for path in dict.fromkeys(inside):
            if not any(other in path.parents for other in inside):
                place = str(library / path.relative_to(real))
                options += (
                    ["--tmpfs", place, "--remount-ro", place]
                    if path.is_dir()
                    else ["--ro-bind", os.devnull, place]
                )
    return [*options, "--ro-bind", str(RUNNER), "/runner.py", "--remount-ro", "/", "--chdir", "/"]
