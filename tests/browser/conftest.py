import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.hosting import PROJECT, Host, build_site, chromium_options
from tests.browser.reader import PATIENCE, PHONE, Reader

expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright, playwright.chromium.launch(**chromium_options()) as launched:
        yield launched


@pytest.fixture(scope="session")
def _site(tmp_path_factory):
    with Host(tmp_path_factory.mktemp("www")) as host:
        built = build_site(PROJECT, host.folder / "repo", f"{host.url}repo/")
        assert built.returncode == 0, built.stderr
        yield host


@pytest.fixture
def host(_site):
    """The rulebook as it ships, served under /repo/."""
    _site.sent.clear()
    _site.release.clear()
    yield _site
    _site.fault, _site.down = lambda _: None, False
    _site.release.set()


@pytest.fixture
def new_reader(browser, host):
    """Each reader has an empty profile. Any of them meeting a script error or another host fails the test."""
    contexts, trouble = [], []

    def create(site=f"{host.url}repo/", **options):
        defaults = {"viewport": PHONE, "service_workers": "block", "permissions": ["clipboard-read", "clipboard-write"]}
        context = browser.new_context(**defaults | options)
        context.set_default_timeout(PATIENCE)
        local = ("http://127.0.0.1:", "blob:", "data:")
        context.on("request", lambda request: request.url.startswith(local) or trouble.append(request.url))
        context.on("weberror", lambda error: "on purpose" in error.error.message or trouble.append(error.error.stack))
        context.on("console", lambda message: message.text.startswith("roller:") and trouble.append(message.text))
        contexts.append(context)
        return Reader(context.new_page(), site)

    yield create
    for context in contexts:
        context.close()
    assert not trouble


@pytest.fixture
def reader(new_reader):
    return new_reader()
