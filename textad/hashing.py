"""Short hashes by which a saved detector knows a piece of text again without holding it."""

from hashlib import blake2b


def text_hash(text: str) -> str:
    return blake2b(text.encode(errors="surrogatepass"), digest_size=8).hexdigest()
