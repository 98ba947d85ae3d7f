"""Writing so that an interruption or a full disk leaves the earlier file whole."""

import os
import secrets
import shutil
from pathlib import Path


def write_whole(path: Path, content: bytes) -> None:
    """A file that the user named. A link stays a link, and a file keeps its permissions."""
    _swap(Path(os.path.realpath(path)), content, same_mode=True)


def put_whole(path: Path, content: bytes) -> None:
    """A file of our own, in place of whatever has its name."""
    path.parent.mkdir(parents=True, exist_ok=True)
    _swap(path, content, same_mode=False)


def _swap(path: Path, content: bytes, same_mode: bool) -> None:
    draft = path.with_name(f".draft-{secrets.token_hex(4)}")
    try:
        with draft.open("xb") as file:
            if same_mode and path.exists():
                path.open("ab").close()  # which refuses a file that is read-only, or open in Office
                shutil.copymode(path, draft)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        error.filename = str(path)  # the user knows of no draft
        raise
    finally:
        draft.unlink(missing_ok=True)
