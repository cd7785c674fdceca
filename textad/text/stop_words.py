"""Function words. The English list is short on purpose: longer ones drop "fire", "bill" and "interest"."""

from functools import cache

from textad.text.words import fold

# Format 1 detectors store no list and are scored with this one. To change it, freeze a copy in their migration.
_ENGLISH_GROUPS = (
    "a an the this that these those each every either neither some any no all both few more most much many",
    "other others another such own same",
    "i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his himself",
    "she her hers herself it its itself they them their theirs themselves",
    "who whom whose which what when where why how whether",
    "am is are was were be been being have has had having do does did doing",
    "will would shall should can cannot could may might must",
    "about above across after against along among around as at before behind below between by down during",
    "for from in into of off on onto out over since through to toward towards under until up upon via with",
    "within without and but or nor so yet if because although though while unless than then",
    "not only very too also just even again once here there now ever",
    "i'm i've i'll i'd you're you've you'll you'd he's he'll he'd she's she'll she'd it's it'll",
    "we're we've we'll we'd they're they've they'll they'd that's there's here's what's who's let's",
    "isn't aren't wasn't weren't hasn't haven't hadn't don't doesn't didn't won't wouldn't can't couldn't",
    "shouldn't mustn't im ive dont doesnt didnt isnt cant",
)
ENGLISH = frozenset(" ".join(_ENGLISH_GROUPS).split())
# Languages that share nearly all their function words with another, and that identifiers can't tell from it.
CLOSE_KIN = {"bs": "hr", "sr": "hr", "nn": "no", "ms": "id"}


def listed_languages() -> set[str]:
    import stopwordsiso
    from stop_words import LANGUAGE_MAPPING

    return {*stopwordsiso.langs(), *LANGUAGE_MAPPING}


@cache
def stop_words(language: str) -> frozenset[str]:
    """The function words of a language given by its ISO 639-1 code; English ones are always included."""
    if language == "en":
        return ENGLISH
    import stopwordsiso
    from stop_words import LANGUAGE_MAPPING, get_stop_words

    # stopwordsiso has more languages, but for the larger ones its lists hold many content words.
    if language in LANGUAGE_MAPPING:
        listed = get_stop_words(language)
    else:
        listed = stopwordsiso.stopwords(CLOSE_KIN.get(language, language))
    return ENGLISH | {fold(word) for word in listed}
