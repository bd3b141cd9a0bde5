import os
import shutil

import pytest
from hypothesis import HealthCheck, settings

from benchmarks.hosting import PROJECT
from tests.released import check_out

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=150, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"CI allows no skipped test: {report.longrepr}"
    return report


@pytest.fixture
def project(tmp_path):
    """A host's copy of the rulebook."""
    folder = tmp_path / "project"
    for name in ("docs", "overrides"):
        shutil.copytree(PROJECT / name, folder / name)
    shutil.copy(PROJECT / "mkdocs.yml", folder)
    return folder


@pytest.fixture(scope="session")
def released(tmp_path_factory):
    """The source of the last release."""
    return check_out(tmp_path_factory.mktemp("released"))
