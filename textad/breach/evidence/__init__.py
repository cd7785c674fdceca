"""What tells two stretches of a document apart."""

from textad.breach.evidence.comparisons import StretchPair, comparisons, explaining, place
from textad.breach.evidence.habits import HabitEvidence, evidence_for

__all__ = ["HabitEvidence", "StretchPair", "comparisons", "evidence_for", "explaining", "place"]
