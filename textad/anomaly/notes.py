"""What a corpus analysis has to say beside its scores."""

from dataclasses import dataclass

from textad.encoders.base import MULTILINGUAL_ENCODER
from textad.notes import Note, Surface
from textad.wording import counted


@dataclass(frozen=True)
class EncoderFallback(Note, kind="encoder fallback"):
    """The default encoder could not be downloaded, so the "corpus" encoder stood in."""

    cause: str

    def worded(self, surface: Surface) -> str:
        return f"{self.cause} Meanwhile the texts are compared by their own words, which is less accurate."


@dataclass(frozen=True)
class TextsCut(Note, kind="texts cut"):
    cut: int
    rows: int
    by_student: bool

    def worded(self, surface: Surface) -> str:
        which = "The text" if self.rows == 1 else f"{self.cut:,} of {self.rows:,} texts"
        fact = f"{which} {'was' if self.cut == 1 else 'were'} not read whole by the encoder."
        if self.by_student:
            fact += " A quick student of it went through every text, and it read the unusual ones."
        else:
            fact += " The rest counted by its words alone."
        remedy = {
            "page": "“Read everything”, under Settings, reads all.",
            "command": "Fit with --read-everything to read all.",
            "python": "Fit with read_everything=True to read all.",
        }
        return f"{fact} {remedy[surface]}"


@dataclass(frozen=True)
class Mixture(Note, kind="mixture"):
    """So many texts stand apart from the rest that they count as normal, and go unflagged."""

    share: float

    def worded(self, surface: Surface) -> str:
        reference = {
            "page": "give texts that you know to be normal as a reference",
            "command": "give texts that you know to be normal with --reference",
            "python": "fit on texts that you know to be normal, with known_normal=True",
        }
        return (
            f"The corpus looks like a mixture: {self.share:.0%} or more of its texts have little in common with "
            "the rest. So many count as normal, so few flags don't mean that all is well. Read the themes to "
            f"see the parts. If one doesn't belong, {reference[surface]}; if all do, analyse each on its own."
        )


@dataclass(frozen=True)
class FewTexts(Note, kind="few texts"):
    texts: int

    def worded(self, surface: Surface) -> str:
        return f"With only {self.texts} different texts the ranking is rough. It gets better with hundreds."


@dataclass(frozen=True)
class NotEnglish(Note, kind="not English"):
    language: str

    def worded(self, surface: Surface) -> str:
        return (
            f"Most texts are not in English (language code {self.language}). The encoder "
            f"{MULTILINGUAL_ENCODER} reads 50 languages and should rank them better."
        )


@dataclass(frozen=True)
class MultilingualChosen(Note, kind="multilingual chosen"):
    share: float  # of the texts that are clearly not in English

    def worded(self, surface: Surface) -> str:
        where = {"page": "under Advanced", "command": "with --encoder", "python": "with encoder="}
        return (
            f"At least {self.share:.0%} of the texts are not in English, so the multilingual encoder "
            f"{MULTILINGUAL_ENCODER} read them. Another can be chosen {where[surface]}."
        )


@dataclass(frozen=True)
class Templated(Note, kind="templated"):
    templates: int

    def worded(self, surface: Surface) -> str:
        return (
            f"The texts look like a log: they follow {self.templates:,} patterns. They were compared without "
            "their numbers, paths and names, and a line scores high if its pattern is rare."
        )


@dataclass(frozen=True)
class CollapsedTheme(Note, kind="collapsed theme"):
    word: str

    def worded(self, surface: Surface) -> str:
        return (
            f"A theme has collapsed onto the word “{self.word}”, which nearly every text has. "
            "That usually means a header, signature or template; have it ignored for better themes."
        )


@dataclass(frozen=True)
class WordCoverage(Note, kind="word coverage"):
    share: float

    def worded(self, surface: Surface) -> str:
        return f"The word vectors cover {self.share:.1%} of the texts' words."


class CouldNotCheck:
    """Of a note that says why a finder gave up, and so isn't among the checks made."""


@dataclass(frozen=True)
class Undated(Note, kind="undated"):
    column: str
    rows: int

    def worded(self, surface: Surface) -> str:
        return (
            f"No date could be read in “{self.column}” for {counted(self.rows, 'row')}. "
            "Such rows are scored as usual, but can't be found new."
        )


@dataclass(frozen=True)
class OneMoment(Note, CouldNotCheck, kind="one moment"):
    column: str

    def worded(self, surface: Surface) -> str:
        return f"All dates in “{self.column}” are the same, so nothing can be found new by them."


@dataclass(frozen=True)
class OnePartition(Note, CouldNotCheck, kind="one partition"):
    column: str

    def worded(self, surface: Surface) -> str:
        return f"All texts have the same “{self.column}”, so there are no partitions to leak between."


@dataclass(frozen=True)
class LabelsUnpredictable(Note, CouldNotCheck, kind="labels unpredictable"):
    column: str

    def worded(self, surface: Surface) -> str:
        return (
            f"The texts don't predict “{self.column}”, or its values have too few texts each, "
            "so no row is listed as contradicting it."
        )


@dataclass(frozen=True)
class LabelsUnchecked(Note, kind="labels unchecked"):
    column: str
    rows: int

    def worded(self, surface: Surface) -> str:
        return (
            f"“{self.column}” was not checked in {counted(self.rows, 'row')}, where it is empty, or has a "
            "value that is too rare or that the texts don't show."
        )


@dataclass(frozen=True)
class FieldsUnrelated(Note, CouldNotCheck, kind="fields unrelated"):
    field: str

    def worded(self, surface: Surface) -> str:
        return (
            f"“{self.field}” fits other rows nearly as well as its own, or is filled too seldom, "
            "so none is listed as out of place."
        )
