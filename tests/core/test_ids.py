import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from graphrec.model import ids

SPELLED = st.from_regex(ids._ANY, fullmatch=True, alphabet=st.characters(max_codepoint=127))


@given(st.lists(SPELLED | st.from_regex(ids._ANY) | st.text(), min_size=1, max_size=5))
def test_a_load_respells_every_id_that_has_another_spelling(values):
    passed_over = pl.Series(values).filter(~pl.Series(values).str.contains(ids.MAY_CHANGE))
    assert [ids.canonical(value) for value in passed_over] == passed_over.to_list()
