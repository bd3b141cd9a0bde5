"""The repository that a site is published to."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from roller.errors import RollerError, quoted
from roller.site.git import GitError, redact_tokens, run_git

_GITHUB = "github.com"
_OWNER_AND_NAME = re.compile(r"(?:(?:www\.)?github\.com/)?([A-Za-z0-9][\w-]*)/([\w.-]+?)(?:\.git)?/?")
_URL = re.compile(r"(?:https|ssh)://(?:[^/\s]*@)?(?P<host>\w[\w.-]*)(?::\d+)?/(?P<path>\S+)")
# As in git@github.com:owner/name. A host of one letter would be a Windows drive.
_SHORT_SSH = re.compile(r"(?:\w[\w.-]*@)?(?P<host>\w[\w.-]+):(?!//)(?P<path>\S+)")


@dataclass(frozen=True)
class Destination:
    """A git repository. `host` and `path` are the same whether it is reached by https or by ssh."""

    address: str = field(repr=False)  # for git alone: it may hold a password
    host: str  # empty for a folder on this computer
    path: str

    @classmethod
    def parse(cls, text: str, relative_to: Path = Path()) -> "Destination":
        """Read `owner/name` on GitHub, an https or ssh address, or the path of a folder."""
        text = text.strip()
        if remote := _URL.fullmatch(text) or _SHORT_SSH.fullmatch(text):
            return cls._remote(text, remote["host"].lower(), remote["path"])
        if text.startswith("file://"):
            text = url2pathname(urlsplit(text).path)
        folder = (relative_to / Path(text).expanduser()).resolve()
        if text and folder.is_dir():
            return cls(str(folder), "", str(folder.parent if folder.name == ".git" else folder))
        if short := _OWNER_AND_NAME.fullmatch(text):
            return cls._remote(f"https://{_GITHUB}/{short[1]}/{short[2]}.git", _GITHUB, f"{short[1]}/{short[2]}")
        raise RollerError(
            f"{quoted(redact_tokens(text))} is not a repository. Write its owner and name, as in robin/our-rules, "
            "its https or ssh address, or the path of a repository on this computer."
        )

    @classmethod
    def _remote(cls, address: str, host: str, path: str) -> "Destination":
        path = path.strip("/").removesuffix(".git")
        host = _GITHUB if host in (f"www.{_GITHUB}", f"ssh.{_GITHUB}") else host
        if host.endswith(".github.io") or (host == _GITHUB and path.count("/") != 1):
            raise RollerError(
                f"{redact_tokens(address)} is a web page, not a repository. "
                "Write the repository's owner and name, as in robin/our-rules."
            )
        return cls(address, host, path)

    def __str__(self) -> str:
        return self.path if self.host in ("", _GITHUB) else f"{self.host}/{self.path}"

    @property
    def is_on_github(self) -> bool:
        return self.host == _GITHUB

    @property
    def pages_url(self) -> str | None:
        """Where GitHub Pages serves this repository. None if it is not on GitHub."""
        if not self.is_on_github:
            return None
        owner, name = self.path.split("/")
        domain = f"{owner.lower()}.github.io"
        return f"https://{domain}/" if name.lower() == domain else f"https://{domain}/{name}/"

    def holds_source(self, source: Path) -> bool:
        """Whether this is the repository that the folder `source` is in, or one of that repository's remotes."""
        try:
            root = Path(run_git("-C", source, "rev-parse", "--show-toplevel").decode().strip())
            remotes = run_git("-C", source, "remote").decode().split()
        except GitError:  # the source is in no repository
            return False
        addresses = [str(root)]
        for remote in remotes:
            for setting in ("url", "pushurl"):
                address = run_git("-C", source, "config", "--default=", f"remote.{remote}.{setting}")
                addresses.append(address.decode())
        return any(self._is_at(address, root) for address in addresses)

    def _is_at(self, address: str, relative_to: Path) -> bool:
        try:
            other = Destination.parse(address, relative_to)
        except RollerError:
            return False
        return (self.host, self.path.lower()) == (other.host, other.path.lower())
