"""How many word pieces of each text the encoder reads.

Encoding is nearly all the cost, and a text's opening nearly always shows its subject.
"""

from collections.abc import Sequence

import numpy as np

TOKENS_UP_TO_SIZE = {500: 256, 2_000: 128, 3_500: 64}
FEWEST_TOKENS, MOST_TOKENS = 48, 256
BYTES_PER_TOKEN = 4  # roughly, in UTF-8
CHEAP_EXTRA = 0.2


def token_budget(texts: Sequence[str]) -> int:
    """It falls as the corpus grows, except where so few texts are long that reading on costs little."""
    least = max(
        (tokens for size, tokens in TOKENS_UP_TO_SIZE.items() if len(texts) <= size), default=FEWEST_TOKENS
    )
    openings = (text[: MOST_TOKENS * BYTES_PER_TOKEN].encode() for text in texts)
    lengths = np.fromiter(map(len, openings), float) / BYTES_PER_TOKEN
    affordable = (1 + CHEAP_EXTRA) * np.minimum(lengths, least).sum()
    return max(
        tokens
        for tokens in (least, *TOKENS_UP_TO_SIZE.values())
        if np.minimum(lengths, tokens).sum() <= affordable
    )
