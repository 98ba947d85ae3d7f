"""The script that calls a student's functions, in a process of its own. It knows no answers.

It cannot import chemolab, so its errors are in Python's own words.
It reads jobs as JSON. It writes a line of JSON for each call, and "next" around each job.
"""

import gc
import io
import json
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Any


class OnlyAllowed:
    """Refuses any other import, for the case that no sandbox hides the packages."""

    def find_spec(self, name: str, *_: object) -> None:
        top = name.split(".")[0]
        if top != "numpy" and top not in sys.stdlib_module_names and not top.startswith("_"):
            raise ModuleNotFoundError(f"No module named {top!r}", name=name)  # not said


class Nowhere(io.TextIOBase):
    """For what a function prints."""

    def write(self, text: str) -> int:
        return len(text)


def limit(limits: dict[str, int]) -> None:
    if sys.platform != "win32":
        import resource

        for name, most in limits.items():
            with suppress(ValueError):  # it is lower already, or macOS lacks it
                resource.setrlimit(getattr(resource, name), (most, most))


def plain(value: Any) -> object:
    return value.tolist() if hasattr(value, "tolist") else repr(value)


def results(program: list[str], function: str, calls: list[list[Any]]) -> Iterator[str]:
    names: dict[str, Any] = {"__name__": "__main__", "display": print}
    try:
        for statement in program:
            exec(statement, names)
        for arguments in calls:
            yield json.dumps({"value": names[function](*arguments)}, default=plain)
    except (Exception, SystemExit) as error:
        yield json.dumps({"error": f"{type(error).__name__}: {error}"[:200]})


def main() -> None:
    gc.set_threshold(50_000)  # importing NumPy makes many objects, and little garbage
    order = json.load(sys.stdin)
    output = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)
    sys.stdout = sys.stderr = Nowhere()
    sys.path.append(order["packages"])
    sys.meta_path.insert(0, OnlyAllowed())
    limit(order["limits"])
    print("next", file=output)
    for job in order["jobs"]:
        output.writelines(f"{line}\n" for line in results(*job))
        print("next", file=output)
    os._exit(0)  # every line is written, and putting NumPy away takes longer than the jobs


if __name__ == "__main__":
    main()
