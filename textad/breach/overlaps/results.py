"""What the documents of a class share. Nothing here says who had a passage first."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from textad.reading import Document
from textad.text.words import Span
from textad.wording import counted, joined, one_line

_MOST_NAMED = 40


@dataclass(frozen=True)
class Pair:
    first: int
    second: int  # a position among the sources if `kind` is "source", and else among the documents
    kind: Literal["passages", "same text", "same file", "source"]
    words: int
    passages: tuple[tuple[Span, Span], ...]

    @property
    def documents(self) -> tuple[int, ...]:
        return (self.first,) if self.kind == "source" else (self.first, self.second)

    def sides(self, documents: Sequence[Document], sources: Sequence[Document]) -> tuple[Document, Document]:
        return documents[self.first], (sources if self.kind == "source" else documents)[self.second]


@dataclass(frozen=True)
class Share:
    """A pair, as one of its two documents has it."""

    pair: Pair
    other: str  # the other's name
    spans: tuple[Span, ...]


@dataclass(frozen=True)
class Holding:
    document: int
    words: int
    spans: tuple[Span, ...]


@dataclass(frozen=True)
class Widespread:
    """A passage that so many documents have that it is shown once, and makes no pairs. It may be the task."""

    text: str
    words: int
    holders: tuple[Holding, ...]

    def who(self, names: Sequence[str]) -> str:
        """Who has it, given the names of all documents."""
        if len(self.holders) == len(names):
            return f"all {len(names):,} documents"
        named, more = (
            [names[held.document] for held in self.holders[:_MOST_NAMED]],
            len(self.holders) - _MOST_NAMED,
        )
        return f"{len(self.holders):,} of {len(names):,} documents: {joined(named + [f'{more:,} more'] * (more > 0))}"


@dataclass(frozen=True)
class Sharing:
    """All that one document shares."""

    pairs: list[Share]
    widespread: list[tuple[Widespread, Holding]]
    own: list[Share]  # with the same student's other documents


@dataclass(frozen=True)
class ClassOverlaps:
    pairs: tuple[Pair, ...] = ()  # most shared words first
    widespread: tuple[Widespread, ...] = ()
    own: tuple[Pair, ...] = ()  # within one student's folder

    def records(
        self, documents: Sequence[Document], sources: Sequence[Document], everything: bool = False
    ) -> list[dict[str, Any]]:
        """As `--overlaps` writes them."""

        def record(pair: Pair, kind: str) -> dict[str, Any]:
            return {
                "documents": [side.name for side in pair.sides(documents, sources)],
                "words": pair.words,
                "passages": [[list(span) for span in passage] for passage in pair.passages],
                "kind": kind,
            }

        widespread = [
            {
                "documents": [documents[held.document].name for held in passage.holders],
                "words": passage.words,
                "passages": [[[held.spans[0][0], held.spans[-1][1]] for held in passage.holders]],
                "kind": "widely shared",
            }
            for passage in self.widespread
        ]
        others = [*widespread, *(record(pair, "same student") for pair in self.own)] if everything else []
        return [*(record(pair, pair.kind) for pair in self.pairs), *others]

    def not_paired(self, documents: Sequence[Document]) -> list[str]:
        """What is shared and yet no pair, in words."""
        names = [document.name for document in documents]
        lines = [
            f"A passage of {passage.words:,} words, “{one_line(passage.text, 200)}”, is in {passage.who(names)}. "
            "If it is the task, give it as the task."
            for passage in self.widespread
        ]
        return lines + [
            f"Each folder was taken for one student. That leaves out {counted(len(self.own), 'pair')} within "
            f"a folder, such as {names[pair.first]} and {names[pair.second]}."
            for pair in self.own[:1]
        ]

    def by_document(self, documents: Sequence[Document], sources: Sequence[Document]) -> list[Sharing]:
        sharing = [Sharing([], [], []) for _ in documents]
        for pairs, lists in (
            (self.pairs, [it.pairs for it in sharing]),
            (self.own, [it.own for it in sharing]),
        ):
            for pair in pairs:
                for side, number in enumerate(pair.documents):
                    spans = tuple(sorted(passage[side] for passage in pair.passages))
                    lists[number].append(Share(pair, pair.sides(documents, sources)[1 - side].name, spans))
        for passage in self.widespread:
            for held in passage.holders:
                sharing[held.document].widespread.append((passage, held))
        return sharing
