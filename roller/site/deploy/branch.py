"""The `gh-pages` branch of the destination: what it holds now, and how it is replaced."""

import os
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from roller.errors import RollerError
from roller.site.deploy.destination import Destination
from roller.site.git import TOKEN_VARIABLE, GitError, run_git, token_variables

BRANCH = "gh-pages"

_REF = f"refs/heads/{BRANCH}"
_NEW_SITE = "refs/heads/new-site"
_IN_EVERY_RULEBOOK = "assets/roller/"
_PAGES_SETTINGS = ("CNAME", ".nojekyll")


class PagesBranch:
    """The branch as it was when this object was made, fetched into a scratch repository.

    `commit` is empty if the branch does not exist. `cname` is its CNAME file, which names a custom domain.
    """

    def __init__(self, destination: Destination, scratch: Path) -> None:
        self.destination = destination
        self._scratch = scratch
        run_git("init", "--bare", "--template=", "--object-format=sha1", scratch)
        try:
            self.commit = self._fetch()
        except GitError as error:
            raise RollerError(
                f"Cannot read {destination}. Check its name, and create it if it does not exist. "
                f"{self._access_advice()} Git said:\n{error}"
            ) from None
        self._paths = self._list_paths()
        self.cname = self._git("cat-file", "blob", f"{self.commit}:CNAME") if "CNAME" in self._paths else None

    def check_replaceable(self) -> None:
        """Refuse a branch that holds something other than a rulebook."""
        content = [path for path in self._paths if path not in _PAGES_SETTINGS]
        if content and not any(path.startswith(_IN_EVERY_RULEBOOK) for path in content):
            raise RollerError(
                f"The {BRANCH} branch of {self.destination} holds something other than a rulebook, such as "
                f"{content[0]}, and publishing would erase it. Publish to a new repository, or delete that branch."
            )

    def replace(self, files: Mapping[str, bytes]) -> None:
        """Make these files the branch's only commit, unless someone else has changed the branch meanwhile."""
        self._git("fast-import", "--quiet", stdin=_import_stream(files))
        try:
            self._git(
                "push",
                "--no-signed",
                "--no-follow-tags",
                "--recurse-submodules=no",
                f"--force-with-lease={_REF}:{self.commit}",
                self.destination.address,
                f"{_NEW_SITE}:{_REF}",
            )
        except GitError as error:
            self._explain_failed_push(error)

    def _explain_failed_push(self, error: GitError) -> None:
        live = self.commit
        with suppress(GitError):
            live = self._live_commit()
        if live == self._git("rev-parse", _NEW_SITE).decode().strip():
            return  # the site arrived, and only the reply was lost
        if live != self.commit:
            raise RollerError(
                f"The {BRANCH} branch of {self.destination} changed during the build, probably by another "
                "publication, and was left as that made it. Publish again to replace it."
            ) from None
        raise RollerError(
            f"{self.destination} did not accept the site. {self._access_advice()} "
            f"No rule of the repository may forbid a force push to {BRANCH}. Git said:\n{error}"
        ) from None

    def _access_advice(self) -> str:
        if self._sign_in():
            return (
                f"The token in {TOKEN_VARIABLE} must not have expired, and needs this repository selected, "
                "with Contents set to Read and write."
            )
        return "You need to be signed in to git with an account that may push to it."

    def _live_commit(self) -> str:
        lines = self._git("ls-remote", self.destination.address, _REF).decode().splitlines()
        return next((line.split()[0] for line in lines if line.split()[1] == _REF), "")

    def _fetch(self) -> str:
        if not self._live_commit():
            return ""
        self._git("fetch", "--depth=1", "--no-tags", self.destination.address, _REF)
        return self._git("rev-parse", "FETCH_HEAD").decode().strip()

    def _list_paths(self) -> list[str]:
        if not self.commit:
            return []
        listing = self._git("ls-tree", "-r", "-z", "--name-only", self.commit)
        return listing.decode(errors="replace").split("\0")[:-1]

    def _sign_in(self) -> dict[str, str]:
        return token_variables() if self.destination.address.startswith("https://") else {}

    def _git(self, *arguments: str, stdin: bytes = b"") -> bytes:
        # The host's hooks are meant for their own work, and upkeep in the background would outlive the folder.
        settings = ["-c", f"core.hooksPath={os.devnull}", "-c", "gc.auto=0", "-c", "maintenance.auto=false"]
        return run_git("--git-dir", self._scratch, *settings, *arguments, stdin=stdin, variables=self._sign_in())


def _import_stream(files: Mapping[str, bytes]) -> bytes:
    """Describe one commit with no parent, for `git fast-import`.

    Unlike `git add` and `git commit`, that needs no identity and ignores the settings for line endings, ignored files
    and signing. So the site arrives byte for byte, and the commit says nothing about the host.
    """
    parts = [
        f"commit {_NEW_SITE}\n".encode(),
        f"committer Roller <roller@example.invalid> {int(time.time())} +0000\n".encode(),
        _data(b"Publish the rulebook\n"),
    ]
    for path, content in sorted(files.items()):
        escaped_path = "".join(f"\\{byte:03o}" for byte in os.fsencode(path))
        parts += [f'M 100644 inline "{escaped_path}"\n'.encode(), _data(content)]
    return b"".join(parts)


def _data(content: bytes) -> bytes:
    return b"data %d\n%b\n" % (len(content), content)
