"""Which encoding a text file is in."""

from charset_normalizer import from_bytes


def encoding_of(data: bytes) -> str | None:
    """None if it is not text."""
    # Names of songs are messy, so no guess is ruled out for that, and valid UTF-8 is taken at its word.
    guesses = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=float("inf"))
    possible = [guess.encoding for guess in guesses if "\0" not in str(guess)[:8]]
    return "utf_8_sig" if "utf_8" in possible else next(iter(possible), None)
