import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.hosting import PROJECT, Host, chromium_options
from benchmarks.relays import Relay
from roller.site.editions.key_file import encode_key
from tests.browser.published_campaign import BEASTS, Campaign
from tests.browser.reader import PHONE, TIMEOUT, Reader
from tests.campaign import FILES, SETTINGS, campaign
from tests.sites import build

expect.set_options(timeout=TIMEOUT)


def pytest_itemcollected(item):
    """Marks every test in this folder and those under it."""
    item.add_marker("browser")


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright, playwright.chromium.launch(**chromium_options()) as launched:
        yield launched


@pytest.fixture(scope="session")
def _site(tmp_path_factory):
    with Host(tmp_path_factory.mktemp("www")) as host:
        build(PROJECT, host.folder / "repo", f"{host.url}repo/")
        yield host


@pytest.fixture
def host(_site):
    """The rulebook as it ships, served under /repo/."""
    _site.sent.clear()
    _site.release.clear()
    yield _site
    _site.fault, _site.down = lambda _: None, False
    _site.release.set()


def open_profile(browser, site, errors, **options):
    """A reader with an empty profile. Script errors and requests to other hosts are added to `errors`."""
    defaults = {"viewport": PHONE, "service_workers": "block", "permissions": ["clipboard-read", "clipboard-write"]}
    options = defaults | options
    is_phone = options["viewport"]["width"] < 600
    context = browser.new_context(**{"is_mobile": is_phone, "has_touch": is_phone} | options)
    context.set_default_timeout(TIMEOUT)
    reader = Reader(context.new_page(), site)
    context.on("request", lambda request: request.url.startswith(reader.may_contact) or errors.append(request.url))
    context.on("weberror", lambda error: "on purpose" in error.error.message or errors.append(error.error.stack))
    context.on("console", lambda message: message.text.startswith("roller:") and errors.append(message.text))
    return reader


@pytest.fixture
def new_reader(browser, host):
    """Makes readers with empty profiles. Each has to start Python, which takes seconds, so prefer `reader`."""
    readers, errors = [], []

    def create(site=f"{host.url}repo/", **options):
        readers.append(open_profile(browser, site, errors, **options))
        return readers[-1]

    yield create
    for each in readers:
        each.page.context.close()
    assert not errors


@pytest.fixture
def marsh(host, tmp_path):
    with Relay() as relay:
        key = campaign(tmp_path, FILES | BEASTS, SETTINGS.replace("relays: []", f"relays: ['{relay.url}']"))
        made = Campaign(tmp_path, host.folder / "marsh", f"{host.url}marsh/", encode_key(key))
        made.publish()
        yield made
    made.published.unlink()


@pytest.fixture(scope="session")
def _live(browser, _site):
    errors = []
    return open_profile(browser, f"{_site.url}repo/", errors), errors


@pytest.fixture
def reader(_live, host):
    """A reader with empty storage, in a tab that tests share so that Python is already running."""
    shared, errors = _live
    errors.clear()
    shared.reset()
    yield shared
    assert not errors
