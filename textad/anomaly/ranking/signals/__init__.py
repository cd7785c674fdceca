"""The signals of the default ranking."""

from textad.anomaly.ranking.signals.habits import HABITS
from textad.anomaly.ranking.signals.meaning import AVERAGE, CLOSEST
from textad.anomaly.ranking.signals.words import RARE_WORDS, SHARED_WORDS

SIGNALS = (CLOSEST, AVERAGE, SHARED_WORDS, RARE_WORDS, HABITS)
