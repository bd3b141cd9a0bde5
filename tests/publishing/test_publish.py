"""`roller publish`, against real repositories. Tests that are only about git put a few files in place of the build."""

import base64
import os
import re
import signal
import subprocess
import sys
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from roller.cli import main
from roller.site.deploy import command
from roller.site.deploy.destination import Destination
from tests.helpers import edit, refusal
from tests.repositories import bare_repository, commit_all, contents, git, isolate_git, write
from tests.sites import RULEBOOK, tiny

TOKEN = "made-up-token-for-a-test"
SMALL_SITE = {"index.html": b"one\r\ntwo\n", "assets/roller/a/main.js": b"", 'dé "q"\\ _x/.hidden.log': b"\0\xff"}
STILL_LIVE = "Any site that was there is still live"


@pytest.fixture(autouse=True)
def git_settings(monkeypatch, tmp_path):
    """Sends GitHub's addresses to the folder `github`."""
    settings = isolate_git(monkeypatch, tmp_path)
    for address in ("https://github.com/", "git@github.com:"):
        git(tmp_path, "config", "--global", "--add", f"url.{tmp_path}/github/.insteadOf", address)
    return settings


@pytest.fixture
def remote(tmp_path):
    return bare_repository(tmp_path / "github/Robin/rules.git")


@pytest.fixture
def source(tmp_path):
    pages = {"game/rules.md": "# Rules\n\nPlainword %%commentword%%", "game/plot.md": "# Plot\n\nPlotword"}
    return tiny(tmp_path / "source", pages, RULEBOOK + "site_url: !ENV SITE_URL\n")


@pytest.fixture
def publish(source, remote, capfd):
    """Returns the exit status, and all that was printed."""

    def run(to="Robin/rules"):
        return main(["publish", str(source), "--to", str(to)]), "".join(capfd.readouterr())

    return run


@pytest.fixture
def builds(monkeypatch):
    """Stands in for the build, and lists the address that each was given."""
    urls = []
    monkeypatch.setattr(command, "build_site", lambda _config, url, _folder: urls.append(url) or dict(SMALL_SITE))
    return urls


def push_files(remote, branch, files):
    folder = commit_all(write(Path(tempfile.mkdtemp(dir=remote.parent)), files))
    git(folder, "push", "--force", remote, f"main:refs/heads/{branch}")


def old_site(remote):
    push_files(remote, "gh-pages", {"index.html": "old", "assets/roller/old/main.js": ""})
    return refs(remote)


def refs(remote):
    return git(remote, "for-each-ref")


def published(remote):
    clone = Path(tempfile.mkdtemp(dir=remote.parent))
    git(clone, "clone", "--no-local", "--branch=gh-pages", remote, ".")
    return {name: content for name, content in contents(clone).items() if not name.startswith(".git/")}


def add_hook(folder, name, script):
    write(folder, {name: f"#!/bin/sh\n{script}\n"})
    (folder / name).chmod(0o755)


def test_only_the_site_is_published_and_a_page_made_private_leaves_the_history(publish, source, remote):
    push_files(remote, "main", {"README.md": "Our rules"})
    git(remote, "tag", "v1", "main")
    others = refs(remote).splitlines()
    write(source, {"site/mine.txt": "mine"})
    before = contents(commit_all(source))

    status, printed = publish()
    assert status == 0, printed
    assert "Its address is https://robin.github.io/rules/" in printed
    assert "https://github.com/Robin/rules/settings/pages" in printed
    assert "mkdocs.yml says" not in printed
    assert contents(source) == before
    site = published(remote)
    assert b"Plotword" in site["game/plot/index.html"]
    assert b'href="https://robin.github.io/rules/"' in site["index.html"]
    assert site[".nojekyll"] == b""
    assert not [name for name in site if name.endswith((".md", ".yml", "mine.txt"))]

    edit(source / "docs/game/plot.md", "# Plot", "---\npublish: false\n---\n# Plot")
    status, printed = publish()
    assert status == 0, printed
    assert "settings/pages" not in printed
    assert git(remote, "rev-list", "--count", "gh-pages") == "1"
    assert "plot" not in git(remote, "rev-list", "--objects", "--all")
    everything = b"".join(published(remote).values())
    assert b"Plainword" in everything
    assert b"Plotword" not in everything
    assert b"commentword" not in everything
    assert [line for line in refs(remote).splitlines() if "gh-pages" not in line] == others
    link = re.search(r"https://robin.github.io/rules/#gm=([\w-]{43})", printed)
    assert link[0] in (source / "GM-LINK.md").read_text("utf-8")
    assert link[1].encode() not in everything
    assert any(name.startswith("assets/encrypted/") for name in published(remote))


def test_the_gms_link_stays_the_same_until_its_file_is_deleted(publish, source, builds):
    def printed_key():
        return re.search(r"#gm=(\S+)", publish()[1])[1]

    assert "#gm=" not in publish()[1]
    write(source, {"docs/game/private/plot.md": "# Plot"})
    first = printed_key()
    assert printed_key() == first
    (source / "GM-LINK.md").unlink()
    assert printed_key() != first


def test_a_mistake_in_a_block_pushes_nothing(publish, source, remote):
    before = old_site(remote)
    write(source, {"docs/game/rules.md": "# Rules\n\n```roller\nroll: 2d\n```\n"})
    status, printed = publish()
    assert (status, refs(remote)) == (2, before)
    assert "rules.md, line 4" in printed
    assert STILL_LIVE in printed


def test_a_failed_build_pushes_nothing_and_never_has_the_token(publish, source, remote, monkeypatch):
    before = old_site(remote)
    monkeypatch.setenv("PUBLISH_TOKEN", TOKEN)
    hook = "import os\ndef on_post_build(config):\n    raise SystemExit(f'Token: {os.getenv(\"PUBLISH_TOKEN\")}')"
    write(source, {"fail.py": hook})
    edit(source / "mkdocs.yml", "site_url", "hooks: [fail.py]\nsite_url")
    status, printed = publish()
    assert (status, refs(remote)) == (2, before)
    assert "Token: None" in printed
    assert "The build failed" in printed


def test_a_refused_push_says_why(publish, remote, builds):
    before = old_site(remote)
    add_hook(remote / "hooks", "pre-receive", "echo Protected branch >&2; exit 1")
    status, printed = publish()
    assert (status, refs(remote)) == (2, before)
    for words in ("did not accept the site", "force push", "Protected branch", STILL_LIVE):
        assert words in printed


def test_an_interruption_in_the_middle_of_the_push_leaves_the_old_site_and_no_files(source, remote, tmp_path):
    before, files = old_site(remote), contents(source)
    add_hook(remote / "hooks", "pre-receive", "kill -INT 0; sleep 30")  # Ctrl-C, for the command's own process group
    (tmp_path / "temporary").mkdir()
    done = subprocess.run(
        [sys.executable, "-c", "import roller.cli as c; exit(c.main())", "publish", source, "--to", remote],
        env=os.environ | {"TMPDIR": str(tmp_path / "temporary")},
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job inherits it ignored
        capture_output=True,
        text=True,
        check=False,
    )
    assert (done.returncode, refs(remote), contents(source)) == (2, before, files)
    assert "Run the same command again" in done.stderr
    assert "Traceback" not in done.stderr
    assert not list((tmp_path / "temporary").glob("roller-publish-*"))


@pytest.mark.parametrize("is_first", [True, False])
def test_of_two_racing_publications_the_slower_overwrites_nothing(publish, remote, monkeypatch, is_first):
    def build_while_another_publishes(*_):
        push_files(remote, "gh-pages", {"index.html": "faster", "assets/roller/b/main.js": ""})
        return SMALL_SITE

    if not is_first:
        old_site(remote)
    monkeypatch.setattr(command, "build_site", build_while_another_publishes)
    status, printed = publish()
    assert (status, published(remote)["index.html"]) == (2, b"faster")
    assert "Publish again" in printed


def test_a_branch_that_is_not_a_rulebook_is_refused_before_the_build(publish, remote, builds):
    push_files(remote, "gh-pages", {"blog.html": "Ten years of posts", "CNAME": "blog.example"})
    before = refs(remote)
    status, printed = publish()
    assert (status, refs(remote), builds) == (2, before, [])
    assert "blog.html" in printed


def test_a_custom_domain_is_kept_and_gives_the_address(publish, source, remote, builds, monkeypatch):
    push_files(remote, "gh-pages", {"CNAME": "rules.example.org\n"})
    assert publish()[0] == 0
    write(source, {"docs/CNAME": "\ufeffown.example.org\r\n"})
    assert publish()[0] == 0
    monkeypatch.setenv("SITE_URL", "https://given.example.org/book")
    assert publish()[0] == 0
    assert builds == ["https://rules.example.org/", "https://own.example.org/", "https://given.example.org/book/"]
    assert published(remote)["CNAME"] == b"rules.example.org\n"
    monkeypatch.setenv("SITE_URL", "given.example.org")
    assert "Start it with https://" in publish()[1]


def test_a_local_path_and_an_ssh_address_work(publish, remote, builds):
    assert "Set SITE_URL" in publish(remote)[1]
    assert publish("git@github.com:Robin/rules.git")[0] == 0
    assert builds == [None, "https://robin.github.io/rules/"]


def test_the_hosts_git_settings_do_not_alter_the_site(publish, remote, builds, git_settings, tmp_path, monkeypatch):
    clean = git_settings.read_text()
    write(tmp_path, {"ignore": "*.log\nassets/\n", "attributes": "* text eol=crlf\n"})
    for hook in ("pre-commit", "pre-push", "reference-transaction"):
        add_hook(tmp_path / "hooks", hook, "exit 1")
    git(remote, "config", "core.hooksPath", "hooks")  # a server has its own settings
    git_settings.write_text(
        f"{clean}[core]\nautocrlf=true\nsafecrlf=true\nexcludesFile={tmp_path}/ignore\n"
        f"attributesFile={tmp_path}/attributes\nhooksPath={tmp_path}/hooks\n[init]\ntemplateDir={tmp_path}\n"
        "[commit]\ngpgSign=true\n[push]\ngpgSign=true\n[gpg]\nprogram=false\n[user]\nuseConfigOnly=true\n"
    )
    with monkeypatch.context() as patch:
        patch.setenv("GIT_DIR", str(tmp_path / "the-hosts-own"))  # as inside a hook
        for _ in ("first", "later"):
            status, printed = publish()
            assert status == 0, printed
    git_settings.write_text(clean)
    assert published(remote) == SMALL_SITE | {".nojekyll": b""}


def test_missing_git_and_a_missing_repository_are_explained(publish, builds, monkeypatch, tmp_path):
    assert "Cannot read Robin/ruels. Check its name" in publish("Robin/ruels")[1]
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "needs git, which is not installed" in publish()[1]
    assert builds == []


def test_the_sources_own_repository_is_refused(publish, source, remote, builds):
    git(commit_all(source), "remote", "add", "origin", "git@github.com:robin/RULES.git")
    before = contents(source)
    for own in ("Robin/rules", "https://github.com/Robin/rules.git", source, source / ".git"):
        status, printed = publish(own)
        assert status == 2
        assert "Create a second, public repository" in printed
    assert (refs(remote), contents(source)) == ("", before)


@pytest.mark.parametrize(
    ("text", "name", "url"),
    [
        (" Robin/our.rules ", "Robin/our.rules", "https://robin.github.io/our.rules/"),
        ("github.com/Robin/rules/", "Robin/rules", "https://robin.github.io/rules/"),
        ("https://me:password@GitHub.com/Robin/rules.git", "Robin/rules", "https://robin.github.io/rules/"),
        ("ssh://git@github.com:22/Robin/Robin.github.io", "Robin/Robin.github.io", "https://robin.github.io/"),
        ("git@example.org:group/sub/rules.git", "example.org/group/sub/rules", None),
    ],
)
def test_the_ways_to_name_a_repository(text, name, url):
    destination = Destination.parse(text)
    assert (str(destination), destination.pages_url) == (name, url)
    assert "password" not in repr(destination)


@pytest.mark.parametrize(
    "text",
    ["", "rules", "--force", "./nowhere", "https://robin.github.io/rules/", "https://github.com/Robin/rules/tree/main"],
)
def test_what_is_no_repository_is_refused_with_an_example(text):
    assert "robin/our-rules" in str(refusal(Destination.parse, text))


@pytest.fixture
def server(remote, git_settings, monkeypatch):
    """Serves the remote on loopback, in GitHub's place. Anyone may read it, and only TOKEN may push."""
    expected = "Basic " + base64.b64encode(f"x-access-token:{TOKEN}".encode()).decode()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            path, _, query = self.path.partition("?")
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            given = self.headers.get("Authorization")
            if "receive-pack" in self.path and given != expected:
                self.wfile.write(f"HTTP/1.0 403 No\r\nContent-Type: text/plain\r\n\r\nRefused: {given}".encode())
                return
            request = {"PATH_INFO": path, "QUERY_STRING": query, "REQUEST_METHOD": self.command, "REMOTE_USER": "robin"}
            request["CONTENT_TYPE"] = self.headers.get("Content-Type", "")
            root = {"GIT_PROJECT_ROOT": str(remote.parents[1]), "GIT_HTTP_EXPORT_ALL": "1"}
            reply = subprocess.check_output(["git", "http-backend"], input=body, env=os.environ | request | root)
            self.wfile.write(b"HTTP/1.0 200 OK\r\n" + reply)

        def do_POST(self):
            self.do_GET()

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as listening:
        git_settings.write_text(f'[url "http://127.0.0.1:{listening.server_port}/"]\ninsteadOf=https://github.com/\n')
        monkeypatch.setenv("GIT_ALLOW_PROTOCOL", "file:http")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=listening.serve_forever, args=(0.02,)).start()
        yield
        listening.shutdown()


def test_the_token_signs_in_and_is_never_printed(publish, remote, builds, server, monkeypatch):
    monkeypatch.setenv("PUBLISH_TOKEN", "an-expired-token")
    status, printed = publish()
    assert (status, refs(remote)) == (2, "")
    assert "Refused: Basic ***" in printed
    assert "must not have expired" in printed

    monkeypatch.setenv("PUBLISH_TOKEN", f"{TOKEN}\n")
    status, printed = publish()
    assert (status, published(remote)["index.html"]) == (0, SMALL_SITE["index.html"])
    assert TOKEN not in printed


def test_a_token_typed_in_the_wrong_place_is_not_printed(publish, builds, capfd):
    misplaced = "github_pat_" + "x" * 60
    for text in (misplaced, "https://me:xxxxxx@example.invalid/a/b", "https://xxxxxx@github.com/a/b/c"):
        status, printed = publish(text)
        assert status == 2
        assert "xxxxxx" not in printed
    assert main(["publish", ".", "https://xxxxxx@example.invalid/a/b", "--to", "a/b"]) == 2
    assert "xxxxxx" not in capfd.readouterr().err
