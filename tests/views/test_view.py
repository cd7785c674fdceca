from hypothesis import given, settings
from hypothesis import strategies as st

from textad.anomaly.findings.characters import MEASURES
from textad.anomaly.review.view import CorpusView

numbers = st.floats(allow_nan=False, allow_infinity=False)


@settings(derandomize=True, database=None)
@given(
    st.builds(
        CorpusView,
        tab=st.sampled_from(["Overview", "Try a text"]),
        rank=st.sampled_from(["", "cvdd", "2"]),
        weights=st.tuples(numbers, numbers),
        threshold=st.none() | numbers,
        mark=st.sampled_from(["", "real problem"]),
        colour=st.sampled_from(["theme", "score", 0]),
        row=st.none() | st.integers(0, 10**6),
        all_findings=st.booleans(),
        outlines=st.tuples(st.tuples(st.tuples(numbers, numbers))),
    )
)
def test_a_view_survives_its_url(view):
    assert CorpusView().at(view.query()) == view


def test_typed_text_stays_out_of_the_url_and_in_the_tab():
    view = CorpusView(search="secret", contains=((0, "secret"),), new_text="secret", page=2)
    assert view.query() == {"page": "2"}
    assert view.at({"search": "planted", "page": "x", "threshold": "NaN"}) == view.changed(page=0)


def test_the_list_keeps_its_place_until_its_order_changes():
    view = CorpusView(page=3, row=7, threshold=1.0)
    assert view.changed(tab="Map", threshold=2.0, search="").page == 3
    assert view.changed(search="card") == CorpusView(search="card", threshold=1.0)
    assert view.changed(weights=(2.0, 1.0)) == CorpusView(rank="cvdd", weights=(2.0, 1.0))


def test_one_of_a_thing_is_singular():
    assert {measure.worded(1) for measure in MEASURES} >= {"1 link", "1 character", "1 digit"}
