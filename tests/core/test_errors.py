import pickle
from pathlib import Path

import pytest

from graphrec.errors import UsageError
from graphrec.loaders.services.http import RefusedError, TransientError
from graphrec.system.files import DamageError, NoSpaceError


@pytest.mark.parametrize(
    "error",
    [
        UsageError("no"),
        DamageError(Path("state.db"), "is empty", "readers"),
        NoSpaceError(Path("home")),
        RefusedError("no", 404),
        TransientError("later", 5),
    ],
    ids=lambda error: type(error).__name__,
)
def test_an_error_comes_back_whole_from_another_process(error):
    copy = pickle.loads(pickle.dumps(error))
    assert (type(copy), str(copy), vars(copy)) == (type(error), str(error), vars(error))
