"""Apple Music's and iTunes' text exports, whose columns have the same places in every language."""

import re

from app.intake.fields import find_fields

_SIZE_COLUMN = {26: 6, 27: 6, 31: 10}  # by the number of columns; the newest layout has four for classical works
_HEADER = re.compile(r"(?:[^\t\n\d]+\t){25,30}[^\t\n\d]+(?=\n)")


def with_english_header(text: str) -> str:
    """`text` with the columns that matter named in English, or as it is unless Apple wrote it."""
    header = _HEADER.match(text)
    names = header[0].split("\t") if header else []
    if not header or len(names) not in _SIZE_COLUMN or find_fields(names).get("title", 0) != 0:
        return text
    size, rows = _SIZE_COLUMN[len(names)], text[header.end() :]
    # A song's size and length, then its disc and track numbers and its year.
    if not re.match(rf"\n(?:[^\t\n]*\t){{{size}}}\d*\t\d+\t(?:\d*\t){{5}}", rows):
        return text
    names[:3], names[size + 12], names[size + 15] = ["Name", "Artist", "Composer"], "Kind", "Plays"
    return "\t".join(names) + rows
