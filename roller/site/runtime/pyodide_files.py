"""Gets Pyodide's files, checks them against pinned hashes and caches them for the user."""

import hashlib
import os
import shutil
import subprocess
import tarfile
from http.client import HTTPException
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory
from urllib.request import urlopen

from platformdirs import user_cache_path

from roller.errors import RollerError

VERSION = "314.0.8"
PYTHON = (3, 14)
HASHES = {
    "pyodide.asm.wasm": "e14d49ceca9b4a0e274ea918f3a898de2d3880b6e5573a6cfe1a2267ecc70329",
    "pyodide.asm.mjs": "22514b8be6980e28a02c8b1d6387ce8dfe666fc4edf8d547cff5dce29ff4d972",
    "pyodide.mjs": "1bb8cc14f9405aaa7cd4e00c12edd0a8539de9cc026618d6ee5a9663f367dc70",
    "pyodide-lock.json": "5dc2fc119108bc148c7457dc86e7675b5c87e1cafd420b9c34c1eaef7b36c010",
    "python_stdlib.zip": "2bd3394a145bfbbe5bbc9d9d6ab9136abbb986c6fef6c142b3a2962227aa5c28",
}
MIRROR = f"https://cdn.jsdelivr.net/npm/pyodide@{VERSION}/"

_DOWNLOAD_ADVICE = (
    f"Check the connection and build again, or set pyodide_dir in mkdocs.yml to a folder of Pyodide {VERSION}."
)


def cache_folder() -> Path:
    return Path(os.environ.get("ROLLER_CACHE") or user_cache_path("roller"))


def write_atomically(path: Path, content: bytes) -> None:
    """Write a file so that an interrupted or concurrent build never finds half of it."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with NamedTemporaryFile(dir=path.parent, delete=False) as draft:
            draft.write(content)
        Path(draft.name).replace(path)
    except OSError as error:
        raise RollerError(
            f"Cannot write to {path.parent}: {error.strerror}. Set ROLLER_CACHE to another folder."
        ) from None


def pyodide_files(folder: Path | None = None) -> dict[str, bytes]:
    """Read Pyodide's files from `folder`, or else from the cache, which npm or the mirror fills."""
    if folder:
        return _checked(_read(folder), str(folder), f"Fill that folder from `npm pack pyodide@{VERSION}`.")
    cached = cache_folder() / f"pyodide-{VERSION}"
    if not _mismatched(files := _read(cached)):
        return files
    npm = shutil.which("npm")
    try:
        files = _from_npm(npm) if npm else {name: _download(name) for name in HASHES}
    except (OSError, EOFError, HTTPException, tarfile.TarError, subprocess.SubprocessError) as error:
        cause = " ".join((getattr(error, "stderr", None) or str(error)).split())[:300]
        raise RollerError(f"Could not download Pyodide {VERSION} ({cause}). {_DOWNLOAD_ADVICE}") from None
    for name, content in _checked(files, "the download", _DOWNLOAD_ADVICE).items():
        write_atomically(cached / name, content)
    return files


def _read(folder: Path) -> dict[str, bytes]:
    return {name: (folder / name).read_bytes() for name in HASHES if (folder / name).is_file()}


def _mismatched(files: dict[str, bytes]) -> list[str]:
    return [name for name, pinned in HASHES.items() if hashlib.sha256(files.get(name, b"")).hexdigest() != pinned]


def _checked(files: dict[str, bytes], source: str, fix: str) -> dict[str, bytes]:
    for name in _mismatched(files):
        problem = f"has the wrong hash for Pyodide {VERSION}" if name in files else "is missing"
        raise RollerError(f"{name} in {source} {problem}, so it was not used. {fix}")
    return files


def _from_npm(npm: str) -> dict[str, bytes]:
    with TemporaryDirectory() as folder:
        command = [npm, "pack", f"pyodide@{VERSION}", "--loglevel=error"]
        subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True, timeout=600)
        with tarfile.open(Path(folder, f"pyodide-{VERSION}.tgz")) as package:
            members = ((Path(member.name).name, package.extractfile(member)) for member in package)
            return {name: file.read() for name, file in members if file and name in HASHES}


def _download(name: str) -> bytes:
    with urlopen(MIRROR + name, timeout=60) as response:
        return response.read()
