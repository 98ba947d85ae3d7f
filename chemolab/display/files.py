"""Writing so that an interruption or a full disk leaves the earlier file whole."""

import os
import secrets
import shutil
from pathlib import Path


def write_whole(path: Path, content: bytes) -> None:
    path = Path(os.path.realpath(path))  # a link stays a link
    draft = path.with_name(f".draft-{secrets.token_hex(4)}")
    try:
        with draft.open("xb") as file:
            if path.exists():
                path.open("ab").close()  # which refuses a file that is read-only, or open in Office
                shutil.copymode(path, draft)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
