import shutil
from functools import cache

import pytest

from tests.released import RELEASED, RELEASED_WITH_SOURCE, check_out, python_in


@pytest.fixture(scope="session")
def _made_by(tmp_path_factory):
    @cache
    def run_roller_new(commit):
        checkout, book = check_out(tmp_path_factory.mktemp("release"), commit), tmp_path_factory.mktemp("book")
        python_in(checkout, "-c", "import roller.cli; roller.cli.main()", "new", book)
        return book

    return run_roller_new


@pytest.fixture(params=[RELEASED_WITH_SOURCE, RELEASED])
def released_rulebook(_made_by, request, tmp_path):
    """A folder made by each release's `roller new`."""
    return shutil.copytree(_made_by(request.param), tmp_path / "book")


@pytest.fixture
def rulebook_with_source(_made_by, tmp_path):
    """A folder made by the release that wrote out the package's source, the theme and the guide."""
    return shutil.copytree(_made_by(RELEASED_WITH_SOURCE), tmp_path / "book")
