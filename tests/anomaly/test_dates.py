from datetime import datetime, timedelta

import numpy as np
import pytest

from textad.anomaly.preparing.dates import DateOrderError, read_dates
from textad.errors import InputError

MOMENTS = [datetime(2024, 2, 27, 9, 5) + timedelta(hours=31 * step) for step in range(20)]
GERMAN = ["", "Januar", "Februar", "März"]


def written(pattern):
    return lambda moment: moment.strftime(pattern)


def halves(pattern, *words):
    return lambda moment: moment.strftime(pattern).format(words[moment.hour >= 12])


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
        written("%Y%m%dT%H%M%SZ"),
        written("%Y%m%dT%H%M%S.123+01:00"),
        written("%Y%m%dT%H%M"),
        written("%Y%m%d_%H%M%S"),
        written("%Y-%m-%d_%H-%M-%S"),
        written("%Y-%m-%d-%H.%M.%S.123456"),
        written("%Y-%m-%d %H:%M:%S +0000 UTC"),
        written("%Y-%m-%dT%H:%M:%S+01:00[Europe/Paris]"),
        written("%G-W%V-%uT%H:%M"),
        written("%Y-%jT%H:%M"),
        written("%d.%m.%Y klo %H.%M"),
        written("%d.%m.%y %H.%M.%S"),
        written("%d.%m.%y %H:%M"),
        written("%d.%m.%y %I:%M %p"),
        written("%Y-%m-%dT%H.%M.%S+01:00"),
        written("%H.%M %d.%m.%y"),
        written("%d.%m.%Y um %H:%M Uhr MEZ"),
        written("%d/%m/%Y à %Hh%M"),
        written("%d %B %Y, %I.%M%p"),
        written("%Y-%m-%d %I:%M:%S %p US/Eastern"),
        written("%Y-%m-%d %H:%M America/Argentina/Buenos_Aires"),
        written("%b %d, %Y %I:%M %p Pacific Standard Time"),
        written("%m/%d/%Y %H:%M (Pacific Time)"),
        written("%a %b %d %H:%M:%S CEST %Y"),
        written("%Y年%m月%d日 %H時%M分"),
        halves("%Y/%m/%d %I:%M:%S {} GMT-5", "a.\xa0m.", "p.\xa0m."),
        halves("%Y. %m. %d {} %I:%M:%S GMT+9", "오전", "오후"),
        halves("%Y년 %m월 %d일 {} %I시 %M분", "오전", "오후"),
        halves("%Y年%m月%d日{}%I:%M", "上午", "下午"),
        halves("%d/%m/%Y %I:%M {} EET", "π.μ.", "μ.μ."),
        halves("%d.%m.%Y {} %I:%M", "ÖÖ", "ÖS"),
        halves("%d/%m/%Y %I:%M {}", "ص", "م"),
        halves("%d/%m/%Y %I:%M {}", "SA", "CH"),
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


@pytest.mark.parametrize(
    ("day", "cells"),
    [
        (
            "2025-03-10",
            ["2025-W11", "2025W11", "2025-w11-1", "2025W111", "Week 11, 2025", "KW 11/2025", "W11-25"],
        ),
        ("2024-12-30", ["2025-W01", "2024-12-30/2025-01-05"]),
        (
            "2025-04-01",
            ["2025Q2", "2025-Q2", "Q2 2025", "q2/25", "2Q25", "25Q2", "2nd quarter 2025", "T2 2025"],
        ),
        ("2025-07-01", ["2025H2", "2H25", "2025M07", "202507", "2025-7", "07/2025", "2025-07", "July 2025"]),
    ],
)
def test_a_period_is_read_as_its_first_day(day, cells):
    assert list(map(str, read_dates("when", cells).days)) == [day] * len(cells)


def test_numbers_past_12_are_weeks():
    assert str(read_dates("when", [f"2025-{week:02}" for week in range(11, 16)]).days[0]) == "2025-03-10"


@pytest.mark.parametrize(
    "cell", ["2025-P03", "S11 2025", "FY2025 Q1", "Sprint 3 2025", "2025Q5", "1h25", "12.30"]
)
def test_a_period_that_is_not_known_is_not_taken_for_a_month(cell):
    with pytest.raises(InputError, match=f"such as “{cell}”"):
        read_dates("when", [cell, cell, "2025-03-14"])


@pytest.mark.parametrize(
    ("time", "hour"),
    [
        ("3:08 in the afternoon", 15),
        ("11:00 at night", 23),
        ("1:00 at night", 1),
        ("12:10 nachts", 0),
        ("8:00 abends", 20),
        ("9h", 9),
        ("٩:١٠ م", 21),
    ],
)
def test_the_time_of_day_in_words(time, hour):
    assert read_dates("when", [f"14/03/2025, {time}"]).times[0].item().hour == hour


def test_a_named_zone_has_its_summer_time():
    cells = [f"2024-0{month}-01 10:00 US/Eastern" for month in (1, 2, 7)]
    cells += ["2024-01-01 15:00 UTC", "2024-07-01 16:00 Europe/Paris"]
    assert [moment.hour for moment in read_dates("when", cells).times.tolist()] == [10] * 5


def test_dates_far_from_the_others_are_counted():
    cells = list(map(str, MOMENTS))
    assert read_dates("when", [*cells, "2024-06-01", ""]).notes == ()
    (note,) = read_dates("when", [*cells * 2, "1970-01-01", "1970-01-01", "2204-03-01"]).notes
    assert (note.rows, "1970" in str(note)) == (3, True)
