"""Earlier releases, taken from the repository's history."""

import io
import subprocess
import sys
import zipfile

from benchmarks.hosting import PROJECT

RELEASED = "47d660f"
RELEASED_WITH_SOURCE = "c0a5e2b"  # its `roller new` wrote the package's source, where later ones write a wheel


def check_out(folder, commit=RELEASED):
    archive = subprocess.run(["git", "archive", "--format=zip", commit], cwd=PROJECT, capture_output=True, check=False)
    assert archive.returncode == 0, f"These tests need commit {commit}. Run: git fetch --unshallow"
    zipfile.ZipFile(io.BytesIO(archive.stdout)).extractall(folder)
    return folder


def python_in(folder, *arguments):
    """Runs Python with the folder's own copy of the package, which the working directory puts first on the path."""
    command = [sys.executable, *map(str, arguments)]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, encoding="utf-8", check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout
