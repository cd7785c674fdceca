"""Sentences to tokens. Punctuation counts, since it carries style."""

from collections.abc import Callable

from textad.text.words import fold, word_spans

UNKNOWN = "UNK"
_PLAIN_QUOTES = str.maketrans("‘’“”", "''\"\"")


def _marks(gap: str) -> list[str]:
    return list("".join(gap.translate(_PLAIN_QUOTES).split()))


def folded_tokens(sentence: str) -> list[str]:
    """Lower-case words, and each mark between them."""
    tokens, position = [], 0
    for start, end in word_spans(sentence):
        tokens += [*_marks(sentence[position:start]), fold(sentence[start:end])]
        position = end
    return tokens + _marks(sentence[position:])


def treebank_tokens(sentence: str) -> list[str]:
    """As the published model was fed: NLTK's word tokens, case kept."""
    from nltk.tokenize import NLTKWordTokenizer

    return NLTKWordTokenizer().tokenize(sentence.translate(_PLAIN_QUOTES))


TOKENIZERS: dict[str, Callable[[str], list[str]]] = {"folded": folded_tokens, "treebank": treebank_tokens}
