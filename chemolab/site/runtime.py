"""The marker for a browser, packed as scripts: a page on a USB stick may load nothing else."""

import gzip
import json
import re
import tarfile
from collections.abc import Callable, Iterable, Iterator
from hashlib import sha256
from importlib.metadata import distribution
from importlib.util import find_spec
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile, ZipInfo

import numpy as np

from chemolab.files import put_whole
from chemolab.site.download import NUMPY, cache_folder, runtime_files

Files = dict[str, bytes]

LIBRARIES = ("jinja2", "markupsafe", "latex2mathml", "lazy_loader", "polib")
OURS = re.compile(
    r"chemolab/(?!.*lessons.po|data/|homework/|display/explore/|site/(?!in_browser|__init__)).*"
)
NEEDLESS = re.compile(
    r".*(/tests?/|__pycache__|\.(pyi|pxd|pot|otf|h|a|c|ini|pc|typed)$)|(?!numpy/).*\.(so|pyd)$"
    r"|numpy/(f2py|testing|_pyinstaller|random/_examples)/|.*_(tests|simd)\."
    r"|(pydoc_data|_pyrepl|unittest|xmlrpc|wsgiref|multiprocessing|sqlite3|dbm)/"
    r"|encodings/(cp(?!437)|mac_|iso|euc|koi)|(pydoc|_pydecimal|doctest|pdb|mailbox|imaplib)\.py"
)


def runtime_scripts() -> dict[str, bytes]:
    """By names that change with their content, so that a browser may keep them for good."""
    scripts = {
        "python": _packed("python", runtime_files(), _python),
        "course": _packed(
            "course", dict(_course()), lambda f: _script({"course": _tar(f.items())})
        ),
    }
    return {f"{name}-{sha256(text).hexdigest()[:10]}.js": text for name, text in scripts.items()}


def _packed(name: str, files: Files, pack: Callable[[Files], bytes]) -> bytes:
    """Packing takes seconds, so the last script is kept, behind the checksum of its sources."""
    sources = Path(__file__).read_bytes(), repr([*files]).encode(), *files.values()
    key, kept = sha256(b"".join(sources)).digest(), cache_folder() / f"{name}.packed"
    if not (kept.exists() and (script := kept.read_bytes()).startswith(key)):
        put_whole(kept, script := key + pack(files))
    return script.removeprefix(key)


def _python(files: Files) -> bytes:
    with ZipFile(stdlib := BytesIO(), "w") as stored:  # it shrinks more as a whole
        for name, data in _unzipped(files["python_stdlib.zip"]):
            stored.writestr(ZipInfo(name), data)
    # A page that is a file can start only a classic worker, which takes no modules.
    module = files["pyodide.asm.mjs"].decode().replace("import.meta.url", "''")
    module = module.replace("export default ", "self.createModule = ")  # not said
    code = files["pyodide.js"].decode() + module
    lock = json.loads(files["pyodide-lock.json"]) | {"packages": {}}
    parts = {
        "code": code.encode(),
        "lock": json.dumps(lock).encode(),
        "wasm": files["pyodide.asm.wasm"],
        "stdlib": stdlib.getvalue(),
        "numpy": _tar(_unzipped(files[NUMPY])),
    }
    return _script(parts)


def _unzipped(data: bytes) -> Iterator[tuple[str, bytes]]:
    with ZipFile(BytesIO(data)) as archive:
        names = (n for n in archive.namelist() if not (NEEDLESS.match(n) or n.endswith("/")))
        yield from ((name, archive.read(name)) for name in names)


def _course() -> Iterator[tuple[str, bytes]]:
    for package in ("chemolab", *LIBRARIES):
        spec = find_spec(package)
        assert spec is not None and spec.origin is not None
        folder = Path(spec.origin).parent if spec.submodule_search_locations else Path(spec.origin)
        for path in sorted(filter(Path.is_file, [folder, *folder.rglob("*")])):
            name = path.relative_to(folder.parent).as_posix()
            is_wanted = package in LIBRARIES or (OURS.match(name) and "/course/" not in name)
            if name == "chemolab/__init__.pyi" or (is_wanted and not NEEDLESS.match(name)):
                yield name, path.read_bytes()
    for package in LIBRARIES:  # their versions, and the licences that must travel with them
        for file in distribution(package).files or ():
            if ".dist-info" in file.parts[0] and re.match("METADATA|LICEN", file.name):
                yield file.as_posix(), file.read_binary()


def _tar(files: Iterable[tuple[str, bytes]]) -> bytes:
    with tarfile.open(fileobj=(packed := BytesIO()), mode="w:xz") as archive:
        for name, data in files:
            (entry := tarfile.TarInfo(name)).size = len(data)
            archive.addfile(entry, BytesIO(data))
    return packed.getvalue()


def _script(parts: dict[str, bytes]) -> bytes:
    """15 bits to a character of UTF-16, which adds a 15th where Base64 would add a third."""
    lines = []
    for name, data in parts.items():
        zipped = gzip.compress(data, mtime=0)
        bits = np.unpackbits(np.frombuffer(zipped + bytes(-len(zipped) % 15), np.uint8))
        codes = np.packbits(np.pad(bits.reshape(-1, 15), ((0, 0), (1, 0)))).view(">u2") + 0x4000
        text = codes.astype("<u2").tobytes().decode("utf-16-le")
        lines.append(f'(self.chemolabParts ??= {{}}).{name} = [{len(zipped)}, "{text}"];\n')
    return ("\ufeff" + "".join(lines)).encode("utf-16-le")
