"""The signals of the default ranking. An outdated version stays listed, for the detectors saved with it."""

from textad.anomaly.ranking.signal import Signal
from textad.anomaly.ranking.signals.average import AVERAGE
from textad.anomaly.ranking.signals.closest import CLOSEST_FEW
from textad.anomaly.ranking.signals.habits import HABITS
from textad.anomaly.ranking.signals.rare_words import RARE_WORDS
from textad.anomaly.ranking.signals.shared_words import SHARED_WORDS

SIGNALS = (CLOSEST_FEW, AVERAGE, SHARED_WORDS, RARE_WORDS, HABITS)


def current_signals(words_only: bool) -> tuple[Signal, ...]:
    """The newest version of each signal that counts."""
    newest = {signal.name: signal for signal in sorted(SIGNALS, key=lambda signal: signal.version)}
    return tuple(signal for signal in newest.values() if signal.weight_for(words_only))
