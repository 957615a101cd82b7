"""YouTube Music's part of a Google Takeout history, in any language."""

from collections.abc import Iterable
from itertools import takewhile

from app.intake.collecting import HISTORY, Part
from app.intake.credits import without_topic
from app.intake.fields import entry_from
from app.intake.rows import one_line

SERVICE = "YouTube Music"
_ENGLISH = "Watched "


def history_part(plays: list[tuple[str, str]]) -> Part:
    """`plays` are each a channel and a sentence, such as "Watched Halo" or "Halo angesehen"."""
    plays = [(channel, one_line(sentence)) for channel, sentence in plays]
    before, after = _wording({sentence for _, sentence in plays})
    entries = []
    for channel, sentence in plays:
        title, artist = sentence.removeprefix(before).removesuffix(after), without_topic(channel)
        # Except on a topic channel, a title with a dash names the artist itself.
        entries.append(entry_from({"title": title, "artist": "" if artist == channel and " - " in title else artist}))
    return Part(list(filter(None, entries)), HISTORY, ordered=False)


def _wording(sentences: set[str]) -> tuple[str, str]:
    """The whole words with which every sentence starts, and those with which every one ends."""
    if len(sentences) < 2 or any(sentence.startswith(_ENGLISH) for sentence in sentences):
        return _ENGLISH, ""
    return _shared_start(sentences), _shared_start(sentence[::-1] for sentence in sentences)[::-1]


def _shared_start(sentences: Iterable[str]) -> str:
    columns = zip(*(sentence.split(" ")[:-1] for sentence in sentences), strict=False)
    return "".join(f"{words[0]} " for words in takewhile(lambda words: len(set(words)) == 1, columns))
