"""What can limit the analysis of a document."""

from dataclasses import dataclass

from textad.notes import Note, Surface


@dataclass(frozen=True)
class StyleModelNotDownloaded(Note, kind="document.style_model_not_downloaded"):
    def worded(self, surface: Surface) -> str:
        return (
            "The style model could not be downloaded, so style is judged only by function words, punctuation, "
            "lengths and letter patterns. That has its own calibration and finds fewer changes."
        )


@dataclass(frozen=True)
class EncoderNotDownloaded(Note, kind="document.encoder_not_downloaded"):
    def worded(self, surface: Surface) -> str:
        return "The encoder could not be downloaded, so subjects are compared by shared words."


@dataclass(frozen=True)
class LongDocument(Note, kind="document.long"):
    def worded(self, surface: Surface) -> str:
        return (
            "In a document this long, short passages are often missed, and the false-alarm rate is less "
            "certain: it was measured on twelve books."
        )


@dataclass(frozen=True)
class NotEnglishProse(Note, kind="document.not_english"):
    def worded(self, surface: Surface) -> str:
        return (
            "This does not look like English prose, the only kind the thresholds were calibrated on. "
            "The false-alarm rate is unknown."
        )


@dataclass(frozen=True)
class IdenticalSentences(Note, kind="document.identical_sentences"):
    def worded(self, surface: Surface) -> str:
        return "Every sentence is the same."


@dataclass(frozen=True)
class DocumentTooShort(Note, kind="document.too_short"):
    sentences: int
    words: int

    def worded(self, surface: Surface) -> str:
        if not self.words:
            return f"This lens needs at least {self.sentences} sentences."
        return (
            f"Comparing styles needs {self.words} words in {self.sentences} or more sentences, "
            "not counting what is left out."
        )
