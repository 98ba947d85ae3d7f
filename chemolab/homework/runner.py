"""The script that calls a student's function, in a process of its own. It knows no answers.

It reads a job as JSON, and writes a line of JSON for each call.
"""

import json
import os
import sys
from contextlib import suppress
from typing import Any


class OnlyAllowed:
    """Refuses any other import, for the case that no sandbox hides the packages."""

    def find_spec(self, name: str, *_: object) -> None:
        top = name.split(".")[0]
        if top != "numpy" and top not in sys.stdlib_module_names and not top.startswith("_"):
            raise ModuleNotFoundError(f"{top} may not be used here", name=name)


def limit(limits: dict[str, int]) -> None:
    if sys.platform != "win32":
        import resource

        for name, most in limits.items():
            with suppress(ValueError):  # it is lower already, or macOS lacks it
                resource.setrlimit(getattr(resource, name), (most, most))


def plain(value: Any) -> object:
    return value.tolist() if hasattr(value, "tolist") else repr(value)


def main() -> None:
    job = json.load(sys.stdin)
    results = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)  # what the function prints goes nowhere
    sys.path.append(job["packages"])
    sys.meta_path.insert(0, OnlyAllowed())
    limit(job["limits"])
    print("ready", file=results)
    names: dict[str, Any] = {"__name__": "__main__", "display": print}
    try:
        for statement in job["program"]:
            exec(statement, names)
        for arguments in job["calls"]:
            value = names[job["function"]](*arguments)
            print(json.dumps({"value": value}, default=plain), file=results)
    except BaseException as error:
        print(json.dumps({"error": f"{type(error).__name__}: {error}"[:200]}), file=results)


if __name__ == "__main__":
    main()
