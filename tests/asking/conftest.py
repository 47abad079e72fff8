import pytest

from tests.core.conftest import SMALL


@pytest.fixture
def reefs(library_of):
    """A library of the seven papers of `tests.core.conftest`, on the test's home."""
    return library_of(SMALL)
