"""The characters that the Symbol and Wingdings fonts show, which keep them in the places of other ones."""

SYMBOL = dict(
    zip(
        'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"$-@\\^¢£¥«¬\xad®¯°±²³´µ¶·¸¹º»¼ÆÇÈÌÎÏÑÖ×ÙÚÛÞåò',
        "ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖαβχδεφγηιϕκλμνοπθρστυϖωξψζ∀∃−≅∴⊥′≤∞↔←↑→↓°±″≥×∝∂•÷≠≡≈…∅∩∪⊂∈∉∇√⋅∧∨⇔⇒∑∫",
        strict=True,
    )
)
WINGDINGS = dict(zip("JKLßàáâçèïðóûüýþ§¨lnoØ", "☺😐☹←→↑↓←→⇦⇨⬄✗✓☒☑▪☐●■□➢", strict=True))
PRIVATE = range(0xF020, 0xF100)


def as_shown(text: str, font: str) -> str:
    """Word stores such a character as it is typed, or moved to U+F0xx."""
    if font != "Symbol" and not font.startswith(("Wingdings", "Webdings")):
        return text
    typed = [chr(ord(one) - 0xF000) if ord(one) in PRIVATE else one for one in text]
    if font == "Symbol":
        return "".join(SYMBOL.get(one, one) for one in typed)
    known = WINGDINGS if font == "Wingdings" else {}
    return "".join(known.get(one, "□") if " " < one <= "ÿ" else one for one in typed)
