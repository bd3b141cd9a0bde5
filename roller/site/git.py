"""Runs git with the host's sign-in settings, and keeps tokens out of what it prints."""

import base64
import os
import re
import subprocess
from collections.abc import Mapping
from pathlib import Path

from roller.errors import RollerError

TOKEN_VARIABLE = "PUBLISH_TOKEN"

# Set when the command runs inside a git hook. They would point our git at the host's own repository.
_REPOSITORY_VARIABLES = (
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_COMMON_DIR",
    "GIT_DIR",
    "GIT_INDEX_FILE",
    "GIT_NAMESPACE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_QUARANTINE_PATH",
    "GIT_WORK_TREE",
)
_SIGN_IN_WITHIN_ADDRESS = re.compile(r"(?<=://)[^/\s]*@")
_GITHUB_TOKEN = re.compile(r"\b(?:github_pat|gh[pousr])_\w{16,}")


class GitError(Exception):
    """A git command failed. The message is what git said, without any token."""


def run_git(*arguments: str | Path, stdin: bytes = b"", variables: Mapping[str, str] | None = None) -> bytes:
    """Run git with these extra environment variables, and return its output."""
    environment = {name: value for name, value in os.environ.items() if name not in _REPOSITORY_VARIABLES}
    environment.update(variables or {})
    try:
        done = subprocess.run(["git", *arguments], input=stdin, env=environment, capture_output=True, check=False)
    except FileNotFoundError:
        raise RollerError(
            "Publishing needs git, which is not installed. Get it from https://git-scm.com/, then try again."
        ) from None
    if done.returncode:
        raise GitError(redact_tokens(done.stderr.decode(errors="replace").strip()))
    return done.stdout


def token_variables() -> dict[str, str]:
    """The environment variables that make git sign in with the token. Empty if there is no token.

    Unlike an argument or a file, the environment cannot be read by other users, and is gone when git ends.
    """
    if not _token():
        return {}
    index = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
    return {
        "GIT_CONFIG_COUNT": str(index + 1),
        f"GIT_CONFIG_KEY_{index}": "http.extraHeader",
        f"GIT_CONFIG_VALUE_{index}": f"Authorization: Basic {_encoded_token()}",
        "GIT_TERMINAL_PROMPT": "0",
    }


def redact_tokens(text: str) -> str:
    """Remove the publishing token, any other GitHub token, and the name and password in an address."""
    if _token():
        text = text.replace(_encoded_token(), "***").replace(_token(), "***")
    return _GITHUB_TOKEN.sub("***", _SIGN_IN_WITHIN_ADDRESS.sub("", text))


def _token() -> str:
    return os.environ.get(TOKEN_VARIABLE, "").strip()


def _encoded_token() -> str:
    return base64.b64encode(f"x-access-token:{_token()}".encode()).decode()
