"""How strongly each candidate stands apart.

Every corpus is full of groups: its subjects, its writers, the posts in capitals. Each of those differs from
the rest in one way only. Texts from another source differ in several at once, and mostly vary among themselves.
So a ground for suspicion is a list of conditions, and it is about as strong as the weakest of them.
"""

import numpy as np
from scipy.sparse import csr_array

from textad.anomaly.findings.groups.search import Classifier, Contrast, Overlaps
from textad.anomaly.findings.groups.views import Views
from textad.anomaly.findings.inputs import Sample
from textad.anomaly.preparing import terms

SUBJECT, WORDING, EVERYTHING, SOURCE = "subject", "wording", "everything", "source"
CAMPAIGN, SERIES = "campaign", "series"
# The value at which each measure is strong evidence. docs/findings.md says how they were chosen.
GROUNDS = {
    SUBJECT: {"gap": 2.5, "remoteness": 2.4, "lead": 1.2, "variety": 0.8},
    WORDING: {
        "gap": 2.3, "spelling gap": 1.8, "typing gap": 1.5, "habits gap": 1.25, "new words": 2.8,
        "many cues": 0.5, "nearness": 1, "variety": 0.9,
    },
    EVERYTHING: {
        "gap": 2.7, "meaning gap": 1.45, "spelling gap": 1.8, "typing gap": 1.8, "habits gap": 0.9,
        "odd typing": 1.8, "new words": 0.9, "variety": 0.75,
    },
    SOURCE: {
        "gap": 3.3, "meaning gap": 2.0, "spelling gap": 1.9, "typing gap": 1.9, "new words": 1.0,
        "many cues": 0.4, "variety": 0.8,
    },
    # These two are for texts written to a pattern, which hardly vary. They ask for far wider gaps instead.
    CAMPAIGN: {
        "gap": 4.2, "meaning gap": 2.5, "spelling gap": 3.0, "typing gap": 3.0, "odd typing": 2.0,
        "new words": 1.5,
    },
    SERIES: {
        "gap": 4.2, "meaning gap": 3.3, "typing gap": 1.8, "remoteness": 1.7, "lead": 1.1, "new words": 1.3,
    },
}  # fmt: skip
# The other grounds can be met by a subject alone, which in a short text decides its letters and digits too.
BY_MANNER = (WORDING, EVERYTHING, CAMPAIGN)
CANDIDATES_AT_ONCE = 24  # each takes several numbers for every word of the vocabulary
HABIT_WORDS, PRIOR_WORDS = 40, 10
FEWEST_READ = 5  # of a candidate's members, for the model's own vectors to tell its variety
NO_VARIETY = 0.5  # less than this counts as none
WEAKEST_WEIGHT, MOST_SURPLUS = 0.7, 1.5
USUAL_SHARE, SIZE_PENALTY = (
    0.05,
    0.15,
)  # the larger a group, the likelier that it is simply part of the corpus
LARGEST_SUBJECT, SHORT_OF_STRONG = 0.07, 0.99
SMALLEST_CAMPAIGN, HANDFUL = 0.015, 30
CHANCE_MEMBERS = 1.0  # and a few texts can stand apart by chance


def _word_measures(has: csr_array, members: np.ndarray) -> dict[str, np.ndarray]:
    sizes, frequency = members.sum(axis=0), has.sum(axis=0)[:, None]
    inside = has.T @ members.astype(np.float32)
    # The mean surprise of a text's words, going by the texts outside the group other than itself.
    outside, others = frequency - inside, (len(members) - sizes).astype(np.float32)
    as_member, as_other = (has @ -np.log(np.maximum(outside + own, 0.5) / others) for own in (0.5, -0.5))
    surprise = np.where(members, as_member, as_other) / has.sum(axis=1).clip(1)[:, None]
    return {
        "new words": Contrast.of(surprise, members).distance,
        # 0 where one word gives the members away: its precision times its recall.
        "many cues": 1 - (inside**2 / frequency).max(axis=0) / sizes,
    }


def _habits(sample: Sample) -> np.ndarray:
    """How much each text uses the commonest words, which show the writer more than the subject."""
    frequency = terms.document_frequency(sample.counts)
    used = np.flatnonzero(frequency)
    tally = sample.counts[:, used[np.argsort(-frequency[used], kind="stable")[:HABIT_WORDS]]].toarray()
    lengths = sample.counts.sum(axis=1)[:, None].astype(float)
    shares = np.sqrt((tally + PRIOR_WORDS * tally.sum(axis=0) / lengths.sum()) / (lengths + PRIOR_WORDS))
    return (shares - shares.mean(axis=0)) / np.sqrt(shares.var(axis=0).sum() + 1e-9)


def _variety(vectors: np.ndarray, members: np.ndarray) -> np.ndarray:
    """The members' variance as a share of all the texts'."""
    sizes, lengths = members.sum(axis=0).clip(2), np.einsum("ij,ij->i", vectors, vectors)
    variance = (lengths @ members - ((vectors.T @ members) ** 2).sum(axis=0) / sizes) / (sizes - 1)
    return variance / (vectors.var(axis=0).sum() + 1e-9)


def _meaning_measures(sample: Sample, members: np.ndarray) -> dict[str, np.ndarray]:
    vectors, read = sample.vectors, members[: len(sample.exact)]
    rest, lengths = (
        vectors.sum(axis=0)[:, None] - vectors.T @ members,
        np.einsum("ij,ij->i", vectors, vectors),
    )
    to_rest = (vectors @ rest - lengths[:, None] * ~members).astype(float)
    # A student makes the texts of a rare kind look more alike than they are.
    variety = np.where(
        read.sum(axis=0) >= FEWEST_READ, _variety(sample.exact, read), _variety(vectors, members)
    )
    return {"remoteness": -Contrast.of(to_rest, members).distance, "variety": variety}


def measures(sample: Sample, views: Views, members: np.ndarray) -> dict[str, np.ndarray]:
    classifiers = {
        "gap": Classifier(views.joined),
        "meaning gap": Classifier(views.meaning),
        "spelling gap": Classifier(views.spelling),
        "typing gap": Classifier(views.typing),
        "habits gap": Classifier(_habits(sample)),
    }
    has = sample.counts[:, np.unique(sample.counts.indices)].sign()
    radius = np.linalg.norm(views.typing, axis=1, keepdims=True)
    parts = [
        {name: Contrast.of(classifier.held_out(some), some).gap for name, classifier in classifiers.items()}
        | {"odd typing": Contrast.of(radius, some).distance}
        | _word_measures(has, some)
        | _meaning_measures(sample, some)
        for some in np.array_split(members, members.shape[1] // CANDIDATES_AT_ONCE + 1, axis=1)
    ]
    measured = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    remoteness, separate = measured["remoteness"], ~Overlaps.of(members).nested
    # In a corpus of separate subjects each is remote from the rest.
    usual = [np.quantile(remoteness[others], 0.8) if others.any() else 0 for others in separate]
    return measured | {"lead": remoteness - usual, "nearness": 2 - remoteness / 1.5}


def strengths(measured: dict[str, np.ndarray], sizes: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """(grounds, candidates). From 1 up a group is likely not to belong."""

    def met(name: str, bar: float) -> np.ndarray:
        zero = NO_VARIETY if name == "variety" else 0
        return ((measured[name] - zero) / (bar - zero)).clip(0, MOST_SURPLUS)

    grounds = [np.array([met(name, bar) for name, bar in bars.items()]) for bars in GROUNDS.values()]
    doubt = (1 + SIZE_PENALTY * np.log(shares / USUAL_SHARE).clip(0)) * (1 + CHANCE_MEMBERS / sizes)
    blended = [WEAKEST_WEIGHT * one.min(axis=0) + (1 - WEAKEST_WEIGHT) * one.mean(axis=0) for one in grounds]
    by_ground = dict(zip(GROUNDS, blended / doubt, strict=True))
    # A large group that differs in subject alone can't be told from one of the corpus's own subjects.
    # And most corpora have a handful of texts written to a pattern.
    doubtful = {SUBJECT: shares > LARGEST_SUBJECT, CAMPAIGN: (shares < SMALLEST_CAMPAIGN) & (sizes < HANDFUL)}
    for ground, which in doubtful.items():
        strength = by_ground[ground]
        strength[which] = np.minimum(strength, SHORT_OF_STRONG * np.tanh(1.5 * strength))[which]
    return np.array(list(by_ground.values()))
