import pytest

from graphrec.catalogue import Catalogue


@pytest.fixture
def catalogue(tmp_path):
    return Catalogue(tmp_path / "catalogue")
