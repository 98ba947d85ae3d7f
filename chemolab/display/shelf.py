"""A notebook's practice, kept in a folder beside it, so that a restart loses nothing."""

import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from chemolab.files import write_whole
from chemolab.practice.attempt import Attempt

FOLDER = Path(".practice")


def keep(attempt: Attempt, place: str) -> None:
    """`place` says which sheet of which cell is showing it."""
    topic, seed = attempt.question.topic, attempt.question.seed
    with suppress(OSError, TypeError):  # the browser still keeps the boxes
        FOLDER.mkdir(exist_ok=True)
        _write(f"{topic} {seed}", attempt.saved())
        _write(f"{topic} at {place}", seed)


def last_seed(topic: str, place: str) -> int | None:
    seed = _read(f"{topic} at {place}")
    return seed if isinstance(seed, int) else None


def kept(topic: str, seed: int | None) -> Attempt | None:
    saved = _read(f"{topic} {seed}")
    try:
        return saved and Attempt.restored(saved)
    except (KeyError, TypeError, ValueError):  # as when one's own topic has been rewritten
        return None


def _path(name: str) -> Path:
    return FOLDER / (re.sub(r"[^\w -]", "_", name) + ".json")


def _read(name: str) -> Any:
    with suppress(OSError, ValueError):
        return json.loads(_path(name).read_bytes())


def _write(name: str, value: object) -> None:
    write_whole(_path(name), json.dumps(value).encode())
