"""Fitting the network, on all corpora or with some sources left out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import load_file, save_file

from benchmarks.groups.samples import sample_of
from benchmarks.groups.sources import Drawn, corpora
from benchmarks.vector_cache import VectorCache
from textad.anomaly.findings.groups import search
from textad.anomaly.findings.groups.chances import Network
from textad.anomaly.findings.groups.measures import SHORTLIST, measures
from textad.anomaly.findings.groups.views import Views, features, rarities
from textad.hashing import text_hash

# Families of sources that are left out together.
FOLDS = (
    {"sms_spam", "opinions", "instructions"},
    {"news", "search_snippets"},
    {"essays", "queries"},
    {"email_spam", "assistant_requests", "forum", "logs"},
    {"books", "product reviews", "chinese_reviews", "tweets"},
    {"newsgroups", "paper_titles", "news_stories", "movie reviews", "web pages"},
)
NETWORKS, UNITS, STEPS, DECAY = 4, 8, 200, 2e-3  # the networks are averaged
# Real corpora have another source less often than these do. And few of these have guests that came by themselves.
WEIGHTS = {"clean": 2, "odd kind": 5}
NEAR_THE_BEST = 10  # a candidate's share of the target goes by this power of its F1


@dataclass(frozen=True)
class Case:
    """A corpus's shortlisted candidates."""

    drawn: Drawn
    measured: dict[str, np.ndarray]
    f1: np.ndarray  # against the guests; a corpus's own subjects are no finding, and count 0
    overlaps: search.Overlaps


def folds_of(families: frozenset[str]) -> frozenset[int]:
    return frozenset(number for number, fold in enumerate(FOLDS) if fold & families)


def f1(members: np.ndarray, origin: np.ndarray) -> np.ndarray:
    """Of each column of members, against one guest or all, whichever fits it better."""
    truths = np.array([origin > 0, *(origin == guest for guest in np.unique(origin[origin > 0]))], float)
    return (2 * truths @ members / (truths.sum(axis=1, keepdims=True) + members.sum(axis=0))).max(axis=0)


def _measured(drawn: Drawn, known: VectorCache) -> dict[str, np.ndarray]:
    table, sample = sample_of(drawn.texts, known, drawn.by_words)
    random = np.random.default_rng(0)
    views = Views.of(features(sample, rarities(sample)), random)
    members, _ = search.candidates(views, sample.vectors, random)
    if not members.size:
        return {}
    origin = np.zeros(len(table) + 1, int)
    origin[table.text_of_row] = drawn.origin
    kept, measured = measures(sample, views, members)
    own = f1(members[:, kept], origin[table.leading[: len(members)]])
    return measured | {"f1": own} | vars(search.Overlaps.of(members[:, kept]))


def cases(data: Path, cache: Path) -> Iterator[Case]:
    """They are kept until the finder's code changes."""
    code = "".join(Path(module).read_text("utf-8") for module in _DECIDING)
    known, folder = VectorCache(cache / "passage-vectors.sqlite"), cache / f"groups-{text_hash(code)}"
    folder.mkdir(exist_ok=True)
    for drawn in corpora(data):
        path = folder / text_hash("\n".join(drawn.texts))
        if not path.exists():
            save_file(
                {name: np.ascontiguousarray(one) for name, one in _measured(drawn, known).items()}, path
            )
        if stored := load_file(path):
            overlaps = search.Overlaps(stored.pop("alike"), stored.pop("nested"))
            own = stored.pop("f1") * (drawn.kind != "other subject")
            yield Case(drawn, stored, own, overlaps)


_DECIDING = [Path(search.__file__).with_name(f"{name}.py") for name in ("views", "search", "measures")]


def fit(some: Sequence[Case]) -> Network:
    """Within each corpus, a softmax over its candidates and "none" is drawn to the best of them, or to none."""
    names = sorted(some[0].measured)
    every = np.concatenate([np.column_stack([case.measured[name] for name in names]) for case in some])
    network = Network(np.array(names), every.mean(axis=0), every.std(axis=0), np.zeros(0), np.zeros(0))
    inputs, truth = torch.zeros(len(some), SHORTLIST, len(names) + 1), torch.zeros(len(some), SHORTLIST)
    for at, case in enumerate(some):
        inputs[at, : len(case.f1)] = torch.tensor(network.inputs(case.measured))
        truth[at, : len(case.f1)] = torch.tensor(case.f1)
    is_found = truth.amax(dim=1) > 0.5
    target = torch.nn.functional.normalize(truth**NEAR_THE_BEST * is_found[:, None], p=1)

    emphasis = torch.where(
        is_found, torch.tensor([WEIGHTS.get(case.drawn.kind, 1) for case in some]), WEIGHTS["clean"]
    )

    start = torch.Generator().manual_seed(0)
    hidden = (0.2 * torch.randn(NETWORKS, len(names) + 1, UNITS, generator=start)).requires_grad_()
    units = (0.2 * torch.randn(NETWORKS, UNITS, 1, generator=start)).requires_grad_()
    direct = torch.zeros(NETWORKS, len(names) + 1, 1, requires_grad=True)
    optimiser, flat = torch.optim.Adam([hidden, units, direct], 0.06), inputs.flatten(0, 1)
    for _ in range(STEPS):
        logits = (torch.tanh(flat @ hidden) @ units + flat @ direct).view(NETWORKS, *truth.shape)
        logits = logits.masked_fill(inputs[..., -1] == 0, -30)
        losses = torch.nn.functional.softplus(logits.logsumexp(-1)) - (target * logits).sum(-1)
        size = sum((weights**2).sum() for weights in (hidden[:, :-1], units, direct[:, :-1]))
        optimiser.zero_grad()
        ((losses * emphasis).mean(dim=1).sum() + DECAY * size).backward()
        optimiser.step()
    output = torch.cat([units.flatten(), direct.sum(dim=0).flatten()]) / NETWORKS
    return replace(
        network, hidden=torch.cat(list(hidden), dim=1).detach().numpy(), output=output.detach().numpy()
    )


class LeftOut:
    """For any corpus, a network that has seen none of its sources, as host or as guest."""

    def __init__(self, every: Sequence[Case]) -> None:
        self._cases, self._fitted = every, dict[frozenset[int], Network]()

    def __call__(self, families: frozenset[str]) -> Network:
        if (folds := folds_of(families)) not in self._fitted:
            self._fitted[folds] = fit(
                [one for one in self._cases if not folds_of(one.drawn.families) & folds]
            )
        return self._fitted[folds]
