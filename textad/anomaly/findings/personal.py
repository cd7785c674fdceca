"""Rows that hold personal data or a secret. They raise no score: such a row needn't be odd."""

from collections import Counter

import numpy as np

from textad.anomaly.findings.finding import LIKELY, WORTH_A_LOOK, Finder, Finding
from textad.anomaly.findings.inputs import Batch
from textad.text import personal
from textad.wording import joined

_GRAVEST_FIRST = (
    personal.KEY,
    personal.CARD,
    personal.ACCOUNT,
    personal.PHONE,
    personal.EMAIL,
    personal.HOME,
)


def _find(batch: Batch) -> list[Finding]:
    texts = batch.table.rows
    places = personal.places_by_row(texts)
    rows = sorted(places, key=lambda row: min(_GRAVEST_FIRST.index(place.kind) for place in places[row]))
    kinds = Counter(kind for own in places.values() for kind in {place.kind for place in own})
    counts = joined([f"{kind} ({kinds[kind]:,})" for kind in _GRAVEST_FIRST if kinds[kind]])
    why = f"By kind: {counts}. Names and street addresses are not looked for."
    about = (
        "with a key"
        if set(kinds) == {personal.KEY}
        else "with personal data" + " or keys" * (personal.KEY in kinds)
    )
    # Where most rows have such things, as in mail, that is no news.
    band, chance = (WORTH_A_LOOK, 0.1) if 2 * len(rows) > len(texts) else (LIKELY, 0.9)
    by_row = {"places": [list(map(list, places[row])) for row in rows]}
    return [
        Finding("personal", "personal", about, why, band, np.array(rows, np.int64), chance, by_row=by_row)
    ]


PERSONAL = Finder(
    "personal",
    "Personal data",
    "E-mail addresses; telephone, card and account numbers; keys and passwords; the paths of home folders.",
    "Names and street addresses; a bare number that nothing marks as a telephone's; a secret in plain words.",
    _find,
)
