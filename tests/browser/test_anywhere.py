"""The package installed outside the checkout, as a host would install it."""

import re
import shutil
import socket
import subprocess
import sys
import sysconfig
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect

from benchmarks.hosting import PROJECT, Host
from tests.browser.calculator_actions import result_of
from tests.helpers import edit
from tests.repositories import commit_all, contents
from tests.sites import build


def run(*command, cwd=None):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr


@contextmanager
def serving(mkdocs, folder):
    with socket.create_server(("127.0.0.1", 0)) as spare:
        address = spare.getsockname()
    with subprocess.Popen([mkdocs, "serve", "-a", "{}:{}".format(*address)], cwd=folder) as server:
        try:
            for _ in range(600):
                with socket.socket() as probe:
                    if probe.connect_ex(address) == 0 or server.poll() is not None:
                        break
                time.sleep(0.2)
            yield "http://{}:{}/".format(*address)
        finally:
            server.terminate()


def test_a_new_rulebook_from_a_wheel_or_git_is_served_edited_and_deployed(new_reader, tmp_path):
    checkout, book, environment = tmp_path / "checkout", tmp_path / "book", tmp_path / "env"
    tools = Path(sysconfig.get_path("scripts", "venv", {"base": environment}))  # Scripts on Windows, else bin
    shutil.copytree(
        PROJECT, checkout, ignore=shutil.ignore_patterns(".git", ".venv*", ".tools", "node_modules", ".*_cache")
    )
    commit_all(checkout)
    run(sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, checkout)
    run(sys.executable, "-m", "venv", "--without-pip", environment)
    pip = sys.executable, "-m", "pip", "--python", environment
    run(*pip, "install", "--no-compile", "-c", PROJECT / "constraints.txt", f"git+{checkout.as_uri()}")
    checkout.rename(tmp_path / "gone")
    run(tools / "roller", "new", tmp_path / "from-git")
    run(*pip, "install", "--no-compile", "--no-deps", "--force-reinstall", *tmp_path.glob("*.whl"))
    run(tools / "roller", "new", book)
    assert contents(book) == contents(tmp_path / "from-git")

    with serving(tools / "mkdocs", book) as url:
        reader = new_reader(url, service_workers="allow").open("dread/")
        assert result_of(reader.roll(reader.calculator("dread.check"), faces=2)) == ("success", 2)
        edit(book / "docs/dread/index.md", "# Dread", "# Edited")
        expect(reader.page.locator("h1")).to_contain_text("Edited")
        assert reader.page.evaluate("navigator.serviceWorker.getRegistrations().then((all) => all.length)") == 0

    # What the Pages workflow does with the pushed folder.
    commit_all(book)
    run("git", "clone", "-q", book, pushed := tmp_path / "pushed")
    workflow = (pushed / ".github/workflows/pages.yml").read_text("utf-8")
    *options, wheels = re.search("run: python -m pip install (.+)", workflow)[1].split()
    run(*pip, "uninstall", "-y", "roller")
    run(*pip, "install", "--no-compile", *options, *pushed.glob(wheels), cwd=pushed)
    run(tools / "mkdocs", "build", "--strict", cwd=pushed)
    assert "Edited" in (pushed / "site/dread/index.html").read_text("utf-8")


@pytest.mark.parametrize("directory_urls", [True, False])
def test_the_plugin_works_in_an_existing_material_site(new_reader, tmp_path, directory_urls):
    (tmp_path / "docs/notes").mkdir(parents=True)
    (tmp_path / "docs/index.md").write_text("# Home")
    (tmp_path / "docs/notes/a.md").write_text("`dice: d1+1`\n\n```roller\nmechanic: dread.check\n```\n")
    (tmp_path / "mkdocs.yml").write_text(
        f"site_name: Theirs\ntheme: {{name: material, font: false}}\nuse_directory_urls: {directory_urls}\n"
        "plugins: [roller]\nmarkdown_extensions: [pymdownx.superfences, pymdownx.inlinehilite, pymdownx.highlight]\n"
    )
    with Host(tmp_path / "site") as host:
        build(tmp_path, host.folder, host.url)
        reader = new_reader(host.url).open("notes/a/" if directory_urls else "notes/a.html")
        assert result_of(reader.roll(reader.calculator("dread.check"), faces=2)) == ("success", 2)
        reader.click("Roll d1+1")
        expect(reader.page.locator("roller-inline").get_by_role("status")).to_have_attribute("data-value", "2")
