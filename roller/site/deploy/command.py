"""The steps of `roller publish`: check, build, push and report."""

import os
import re
import subprocess
import sys
from html import unescape
from pathlib import Path
from tempfile import TemporaryDirectory

from roller.errors import RollerError
from roller.site.check import load_checked_project
from roller.site.deploy.branch import BRANCH, PagesBranch
from roller.site.deploy.destination import Destination
from roller.site.editions.key_file import KEY_FILE, ensure_key, gm_link
from roller.site.git import TOKEN_VARIABLE, GitError
from roller.site.github import is_public_repository
from roller.site.project import Project

_CANONICAL_LINK = re.compile(r'<link rel="canonical" href="([^"]+)"')


def publish(config_file: Path, repository: str) -> str:
    """Publish the rulebook that has this mkdocs.yml, and return what to tell the user.

    All work is done in a temporary folder. Apart from the GM's key file, the push is the only change made anywhere, and
    it is all or nothing.
    """
    config_file = config_file.absolute()
    try:
        destination = Destination.parse(repository)
        project = check_source(config_file, destination)
        with TemporaryDirectory(prefix="roller-publish-", ignore_cleanup_errors=True) as scratch:
            branch = PagesBranch(destination, Path(scratch, "repository"))
            branch.check_replaceable()
            url = site_url(config_file, branch)
            key = gm_key(project, config_file.parent, url)
            files = build_site(config_file, url, Path(scratch, "site"))
            push_site(files, branch)
    except RollerError as error:
        raise RollerError(f"{error}\nNothing was published. Any site that was there is still live.") from None
    except (GitError, OSError) as error:
        raise RollerError(f"Publishing failed on this computer. Fix the cause and try again:\n{error}") from None
    except KeyboardInterrupt:
        raise RollerError(
            "Publishing was interrupted. The old site is still live, unless the whole new one had arrived. "
            "Run the same command again."
        ) from None
    return report(files, url, branch, key)


def check_source(config_file: Path, destination: Destination) -> Project:
    """Load the project. Refuse a mistake in its settings, and a destination that holds its source."""
    if _given_site_url() and not _given_site_url().startswith(("https://", "http://")):
        raise RollerError("SITE_URL is not a whole address. Start it with https://")
    project = load_checked_project(config_file)
    if destination.holds_source(config_file.parent):
        raise RollerError(
            f"{destination} is the repository of the rulebook's source, so making it public would show every secret. "
            "Create a second, public repository for the site, and publish to that."
        )
    return project


def gm_key(project: Project, folder: Path, url: str | None) -> bytes | None:
    """Return the key of the GM's edition, made now if need be. A book with no secrets, or a public source, has none."""
    if not project.has_secrets or is_public_repository():
        return None
    return ensure_key(folder, url)


def site_url(config_file: Path, branch: PagesBranch) -> str | None:
    """The site's address: SITE_URL, or else a custom domain, or else the one that the repository's name gives."""
    if given := _given_site_url():
        return given.rstrip("/") + "/"
    own_cname = config_file.parent / "docs/CNAME"
    cname = own_cname.read_bytes() if own_cname.is_file() else branch.cname or b""
    if domains := cname.decode("utf-8-sig", "replace").split():
        return f"https://{domains[0]}/"
    return branch.destination.pages_url


def _given_site_url() -> str:
    return os.environ.get("SITE_URL", "").strip()


def build_site(config_file: Path, url: str | None, folder: Path) -> dict[str, bytes]:
    """Build the site in `folder`, and return its files by path. The build prints its own notes and annotations."""
    environment = {name: value for name, value in os.environ.items() if name not in (TOKEN_VARIABLE, "SITE_URL")}
    environment["NO_MKDOCS_2_WARNING"] = "1"
    if url:
        environment["SITE_URL"] = url
    # -B leaves no bytecode among the host's files, and -P uses this command's package, not one in the folder.
    command = [sys.executable, "-B", "-P", "-m", "mkdocs", "build", "--strict", "-f", config_file, "-d", folder]
    if subprocess.run(list(map(str, command)), env=environment, check=False).returncode:
        raise RollerError("The build failed. Fix the mistake that it names above, and publish again.")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def push_site(files: dict[str, bytes], branch: PagesBranch) -> None:
    """Replace the branch with the site, keeping its custom domain."""
    pages_settings = {".nojekyll": b""}  # without it, GitHub builds the site again with Jekyll, which drops files
    if branch.cname is not None:
        pages_settings["CNAME"] = branch.cname
    branch.replace(pages_settings | files)


def report(files: dict[str, bytes], url: str | None, branch: PagesBranch, key: bytes | None) -> str:
    """Say where the site is, and what the host still has to do."""
    lines = [f"Published the site to the {BRANCH} branch of {branch.destination}."]
    if branch.destination.is_on_github and not branch.commit:
        lines.append(
            f"To turn it on, open https://github.com/{branch.destination}/settings/pages and choose "
            f"Deploy from a branch, then {BRANCH}, then Save."
        )
    link = _CANONICAL_LINK.search(files.get("index.html", b"").decode(errors="replace"))
    built_for = unescape(link[1]).removesuffix("index.html") if link else None
    if url or built_for:
        lines.append(f"Its address is {url or built_for}")
    else:
        lines.append("Its address is not known, so pages will load more slowly. Set SITE_URL, and publish again.")
    if url and built_for and built_for != url:
        lines.append(f"But mkdocs.yml says {built_for}. If that is wrong, write there: site_url: !ENV SITE_URL")
    if key:
        lines.append(f"The GM's link, which opens every secret, is {gm_link(url or built_for, key)}")
        lines.append(f"It is also in {KEY_FILE}. Keep that with your private source, so that the link stays the same.")
    return "\n".join(lines)
