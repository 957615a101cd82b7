"""Credits that may name several artists, such as "Calvin Harris, Rihanna", or one, such as "Earth, Wind & Fire"."""

import re
from html import unescape

_JOINT = re.compile(
    r"\s*[,;/、](?! ?[js]r\b)\s*|\s(?:&|and|\+|x|×|with|vs\.?|y|e|et|und|feat\.?|ft\.?|featuring)\s"
    r"|\s?[(\[](?:feat|ft)\.? ",
    re.IGNORECASE,
)
# The commas in "10,000 Maniacs", "Tyler, The Creator", "Hank Williams, Jr." and "Peter, Paul and Mary" stay.
_LIST_COMMA = re.compile(r",(?!\d{3}\b| (?:the|jr|sr|inc)\b| [^,]+ (?:&|and) [^,]+$)", re.IGNORECASE)
_GUESTS = re.compile(r"\s[(\[]?(?:feat\.?|ft\.|featuring)\s.*", re.IGNORECASE)
_TOPIC = re.compile(r" [-–] (?:Topic|Th?ema|Thème|Sujet|Tópico|Temat|Konu|[Тт]ема|トピック|주제|主题|主題)$")
_CHANNEL = re.compile(rf"{_TOPIC.pattern}| Official$|VEVO$")
_SORTED = re.compile(r"(.+), (the)", re.IGNORECASE)
_MOST_JOINTS = 8


def whole(credit: str) -> str:
    """The credit without a video channel's suffix or "&amp;", and with "Beatles, The" the right way round."""
    credit = _CHANNEL.sub("", unescape(credit)) or credit
    inverted = _SORTED.fullmatch(credit)
    return f"{inverted[2]} {inverted[1]}" if inverted else credit


def without_topic(channel: str) -> str:
    """The artist, if YouTube made `channel` for their recordings."""
    return _TOPIC.sub("", channel)


def splits(credit: str) -> list[tuple[str, str]]:
    """Each way to cut the credit into a lead artist and the rest, longest lead first."""
    joints = list(_JOINT.finditer(credit))[:_MOST_JOINTS]
    return [(credit[: joint.start()], credit[joint.end() :]) for joint in reversed(joints) if joint.start()]


def members(credit: str) -> list[str]:
    return [name.rstrip(")]") for name in _JOINT.split(credit, _MOST_JOINTS) if name] or [credit]


def without_guests(credit: str) -> str:
    return _GUESTS.sub("", credit)


def likely_lead(credit: str, joined: bool) -> str:
    """The first artist, as far as punctuation alone can tell."""
    lead = without_guests(credit).partition(";")[0]
    return (_LIST_COMMA.split(lead)[0] if joined else lead).strip() or credit
