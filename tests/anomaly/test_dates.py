from datetime import datetime, timedelta

import numpy as np
import pytest

from textad.anomaly.preparing.dates import DateOrderError, read_dates
from textad.errors import InputError

MOMENTS = [datetime(2024, 2, 27, 9, 5) + timedelta(hours=31 * step) for step in range(20)]
GERMAN = ["", "Januar", "Februar", "März"]


def written(pattern):
    return lambda moment: moment.strftime(pattern)


def unix(moment):
    return int((moment - datetime(1970, 1, 1)).total_seconds())


@pytest.mark.parametrize(
    "spelling",
    [
        str,
        written("%Y-%m-%dT%H:%M:%S.000Z"),
        written("%Y-%m-%dT%H:%M:%S-08:00"),
        written("%Y-%m-%d %H:%M:%S+01"),
        written("%Y/%m/%d %H:%M"),
        written("%d.%m.%Y, %H:%M"),
        written("%d-%m-%y %H:%M"),
        written("%y/%m/%d %H:%M"),
        written("%m/%d/%Y %I:%M:%S %p"),
        written("%H:%M %d-%m-%Y"),
        written("%B %d, %Y at %I:%M %p"),
        written("%d-%b-%y %H:%M"),
        written("%a %b %d %H:%M:%S +0000 %Y"),
        written("%a, %d %b %Y %H:%M:%S GMT"),
        written("%a %b %d %Y %H:%M:%S GMT+0100 (Central European Time)"),
        written("[%d/%b/%Y:%H:%M:%S -0700]"),
        written("%Y%m%d%H%M%S"),
        written("%Y年%m月%d日 %H:%M"),
        lambda moment: moment.strftime("%d %b %Y %H:%M").upper(),
        lambda moment: f"{moment.day}. {GERMAN[moment.month]} 2024 {moment:%H:%M}",
        lambda moment: str(unix(moment)),
        lambda moment: str(1000 * unix(moment)),
        lambda moment: str(unix(moment) / 86400 + 25569),
        lambda moment: str(unix(moment) / 86400 + 25569).replace(".", ","),
    ],
    ids=lambda spelling: spelling(MOMENTS[0]),
)
def test_every_spelling_gives_the_same_times(spelling):
    assert read_dates("when", [spelling(moment) for moment in MOMENTS]).times.tolist() == MOMENTS


def test_zones_are_brought_to_the_commonest():
    cells = [
        "2024-03-01 10:00 +01:00",
        "2024-03-01 11:00 +01:00",
        "2024-03-01 04:00 EST",
        "2024-03-01T09:00Z",
    ]
    assert [moment.hour for moment in read_dates("when", cells).times.tolist()] == [10, 11, 10, 10]


def test_unreadable_dates_are_counted_and_keep_their_places():
    dates = read_dates("when", ["13/01/2024", "", "31/02/2024", "soon", *["14/01/2024"] * 5, "0001-01-01"])
    assert np.flatnonzero(np.isnat(dates.times)).tolist() == [1, 2, 3, 9]


@pytest.mark.parametrize(
    ("cells", "cause"),
    [(["01/02/2024", "03/02/2024"], "either number"), (["13/02/2024", "02/14/2024", "01/02/2024"], "mixes")],
)
def test_an_order_that_cannot_be_told_is_asked_for(cells, cause):
    with pytest.raises(DateOrderError, match=cause):
        read_dates("when", cells)
    at = cells.index("01/02/2024")
    assert str(read_dates("when", cells, "day").times[at]).startswith("2024-02-01")
    assert str(read_dates("when", cells, "month").times[at]).startswith("2024-01-02")


@pytest.mark.parametrize("cells", [["red", "green"], ["1", "2", "3"], ["10:30", "11:45"], ["", " "]])
def test_a_column_of_other_things_is_refused(cells):
    with pytest.raises(InputError, match="can't be read as dates"):
        read_dates("when", cells)
