"""What tells two stretches of a document apart."""

from textad.breach.evidence.comparisons import Contrast, comparisons, place
from textad.breach.evidence.habits import HabitEvidence, evidence_for

__all__ = ["Contrast", "HabitEvidence", "comparisons", "evidence_for", "place"]
