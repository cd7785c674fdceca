"""What a cell or a column name looks like. Used to find the header and the text, never to convert."""

import re
from functools import lru_cache

WORDS = "words"
PATTERNS = {
    "number": r"[-+−(]?[$€£¥]? ?[.,]?\d[\d.,' \xa0\u202f]*([eE][-+]?\d+)? ?[%$€£)]?",
    "date": (
        r"(\w{3,9},? )?(\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}|\d{1,2}[-. ]+[^\W\d]{3,9}[-., ]+\d{2,4}"
        r"|[^\W\d]{3,9}\.? \d{1,2}(st|nd|rd|th)?,? (\d{4}|(?=\d\d:)[\d:]+ \S+ \d{4})|\d{1,2}:\d\d)"
        r"([T, ]*[\d:.]+ ?([ap]m)? ?(z|utc|gmt|[a-z]{1,2}[sd]?t)?[-+\d:]*)?"
    ),
    "link": r"(https?://|www\.|s3://|[a-z]:\\|\.{0,2}/\w)\S*|[\w.+-]+@[\w-]+\.[\w.]+|[!-~]+\.[a-z]{3,4}",
    "truth": r"true|false",
    "code": r"(?=[!-~]*\d)[!-~]+|[a-f-]{16,}",
}
KIND = re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in PATTERNS.items()), re.I)
UNSPACED_SCRIPTS = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")
WORD = re.compile(r"(?<!\S)\S*?[^\W\d_]")


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


TEXT_NAMES = _names(
    """text texts body content contents message messages msg comment comments review reviews feedback
    description answer answers response responses reply sentence sentences document abstract tweet post
    narrative complaint verbatim utterance transcript paragraph passage article conversation conversations
    remarks note notes sms kommentar kommentare nachricht antwort beschreibung inhalt bewertung texte
    commentaire avis réponse texto comentario comentarios mensaje respuesta descripción comentário testo
    commento tekst opmerking komentarz treść komentář yorum текст комментарий отзыв сообщение κείμενο
    σχόλιο 文本 内容 评论 本文 テキスト コメント 내용 텍스트 نص טקסט"""
)
LABEL_NAMES = _names(
    """id ids uuid guid key index nr no number num ticket date datum fecha time timestamp created updated
    url link path file filename email name author user username customer address city country category
    label labels class tag tags type status topic group source language lang agent rating score stars
    price amount sentiment target"""
)
OTHER_NAMES = _names("title subject summary question prompt headline input output instruction query")


def kind_of(cell: str) -> str:
    """One of `PATTERNS`, or `WORDS`, or "" for an empty cell."""
    cell = cell.strip()
    if not cell:
        return ""
    match = KIND.fullmatch(cell) if len(cell) <= 300 else None
    if match:
        return match.lastgroup or WORDS
    return "code" if len(cell) > 300 and cell.isascii() and len(cell.split(None, 1)) == 1 else WORDS


def word_count(text: str) -> float:
    text = text[:2000]
    return len(WORD.findall(text)) + (0 if text.isascii() else len(UNSPACED_SCRIPTS.findall(text)) / 2)


@lru_cache(maxsize=4096)
def name_words(name: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name[:200]).lower()))


def is_usual_name(cell: str) -> bool:
    """Whether the cell reads like a column name: "text", "Review ID", "user_name"."""
    cell = cell.strip()
    if not cell or len(cell) > 40 or cell[-1] in ".!?" or cell.lower() == "no":
        return False
    words = name_words(cell)
    known = [word in TEXT_NAMES or word in LABEL_NAMES or word in OTHER_NAMES for word in words]
    if " " not in cell:
        return any(known) and kind_of(cell) == WORDS
    return 1 < len(words) <= 3 and all(known) and words[0] != "no"
