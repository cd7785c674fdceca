"""The accuracy of the `style` lens at its default threshold, on documents whose writers the fit left out."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import regex

from .data import Text
from .fit import Fit
from .outcomes import SLIP_BANDS
from .present_day import BOOKS, MODELS, NEWS, PUPILS
from .splices import CHATBOT, INSERTED, PLAIN, TOPIC_JUMP, Splice

_FULL_PASSAGE = 150  # words
_FINGERPRINT = 80  # letters


def _shares(outcomes: pd.DataFrame, *by: str) -> pd.DataFrame:
    table = outcomes.pivot_table("at_default", list(by), "variant", observed=True)
    return table.assign(documents=outcomes.groupby(list(by), observed=True).size() // table.shape[1])


def _of(fit: Fit, *kinds: str) -> pd.DataFrame:
    outcomes = fit.style.outcomes
    return outcomes[outcomes.kind.isin(kinds)]


def marked_by_source(fit: Fit) -> pd.DataFrame:
    return _shares(_of(fit, PLAIN, TOPIC_JUMP), "kind", "source")


def marked_by_length(fit: Fit) -> pd.DataFrame:
    return _shares(_of(fit, PLAIN, TOPIC_JUMP), "kind", "source", "band")


def marked_by_spelling(fit: Fit) -> pd.DataFrame:
    essays = _of(fit, PLAIN)
    essays = essays[essays.source == PUPILS]
    return _shares(essays.assign(slips=pd.cut(essays.slips, [*SLIP_BANDS, np.inf], right=False)), "slips")


def found_by_writer(fit: Fit) -> pd.DataFrame:
    """Passages of 150 words or more. Under the source `models`, the guest is a pupil."""
    mixed = _of(fit, INSERTED, CHATBOT)
    mixed = mixed[(mixed.guest_words >= _FULL_PASSAGE) & ~mixed.one_block]
    return _shares(
        mixed.assign(model=mixed.model.where(mixed.source == PUPILS, "")), "source", "kind", "model"
    )


def found_by_layout(fit: Fit) -> pd.DataFrame:
    essays = _of(fit, PLAIN, INSERTED, CHATBOT)
    essays = essays[essays.source == PUPILS]
    return _shares(essays.assign(full=essays.guest_words >= _FULL_PASSAGE), "kind", "full", "one_block")


def found_by_length(fit: Fit) -> pd.DataFrame:
    mixed = _of(fit, INSERTED, CHATBOT)
    return _shares(mixed[mixed.source != MODELS], "kind", "source", "band")


def long_documents(fit: Fit) -> pd.DataFrame:
    """Marked or, where a guest wrote a chapter, found."""
    return _shares(fit.style.long_outcomes, "kind", "source")


def _given(source: str, kind: str, groups: set[int], text: Text) -> Splice:
    """A document that another script spliced."""
    edges = np.searchsorted(text.kept, text.border_sentences).tolist()
    guest = (edges[0], [*edges, len(text.kept)][1]) if edges and kind != TOPIC_JUMP else None
    return Splice(source, kind, frozenset(groups), text.own_prose, guest)


def essays(fit: Fit) -> pd.DataFrame:
    groups = fit.data.author_groups
    splices = [
        _given(BOOKS, it["kind"], {groups[it["host"]], groups[it["guest"]]}, Text(it["text"], it["borders"]))
        for it in fit.data.essays.to_dict("records")
    ]
    return _shares(pd.DataFrame(fit.style.held_out(splices)), "kind")


def _letters(text: str) -> str:
    return regex.sub("[^a-z]+", "", text)


def _modern_documents(fit: Fit) -> Iterator[Splice]:
    """The file doesn't name its writers, so each part is looked up in the sources."""
    school, stories = fit.present.school, fit.present.stories
    sources = pd.concat([school.student + school.chatgpt + school.davinci, stories.text]).map(_letters)
    by_group = sources.groupby(np.concatenate([school.group, stories.group])).agg("".join)
    for row in pd.read_parquet(fit.data.folder / "modern_documents.parquet").to_dict("records"):
        openings = [_letters(row["text"][start:])[:_FINGERPRINT] for start in (0, *row["borders"][:1])]
        groups = {next(group for group, text in by_group.items() if it in text) for it in openings}
        kind = INSERTED if row["kind"] == "other_writer" else row["kind"]
        yield _given(
            NEWS if row["source"] == NEWS else PUPILS, kind, groups, Text(row["text"], row["borders"])
        )


def modern_documents(fit: Fit) -> pd.DataFrame:
    splices = list(_modern_documents(fit))
    fit.features.fill(splice.prose for splice in splices)
    return _shares(pd.DataFrame(fit.style.held_out(splices)), "source", "kind")


STYLE_TABLES = {
    "One writer, marked": marked_by_source,
    "One writer, marked, by length": marked_by_length,
    "One pupil, marked, by spelling slips in 100 words": marked_by_spelling,
    "Found": found_by_writer,
    "Pupils' essays by layout": found_by_layout,
    "Found, by length": found_by_length,
    "Long documents in chapters": long_documents,
    "modern_documents.parquet": modern_documents,
    "essays.parquet": essays,
}
