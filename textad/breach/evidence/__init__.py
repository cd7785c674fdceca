"""What tells two stretches of a document apart."""

from textad.breach.evidence.comparisons import Comparison, comparisons, place
from textad.breach.evidence.habits import HabitEvidence, evidence_for

__all__ = ["Comparison", "HabitEvidence", "comparisons", "evidence_for", "place"]
