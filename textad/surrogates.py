"""Half characters, which JSON escapes and file names can hold but UTF-8 can't."""

import re

LONE_SURROGATE = re.compile("[\ud800-\udfff]")


def encodable(text: str) -> str:
    return text if text.isascii() else LONE_SURROGATE.sub("\ufffd", text)
