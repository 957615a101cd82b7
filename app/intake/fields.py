"""What exporters call a track's fields, and how those fields become a row. Tables and JSON share both."""

import re
from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from app.intake.lines import DASH, row_from_line
from app.intake.links import ID, entry_for, parse_link
from app.intake.rows import AUDIOBOOK, EPISODE, Row, Skipped, tidy
from models.text import words

# Within a field, an earlier name wins. Case, accents, spaces and punctuation do not count.
_ALIASES = {
    "title": """track name, track title, song title, song name, master metadata track name, recording name, title,
        song, track, song request, favourite song, favorite song, name, songs, tracks, content name, track description,
        item description, titel, titelname, songtitel, track titel, lied, titre, nom du titre, titre de la chanson,
        titre du morceau, morceau, chanson, nom, titulo, nombre de la cancion, titulo de la cancion, titulo de la pista,
        cancion, nombre, titolo, nome della traccia, titolo del brano, brano, canzone, nome da faixa, titulo da musica,
        faixa, musica, nome, naam, lat, namn, navn, tytul, utwor, nazwa, kappale, sarki, название, песня, трек,
        トラック名, トラックタイトル, 曲名, タイトル, 名前, 歌名, 歌曲, 歌曲名, 名称, 名稱, 标题, 제목, 곡명, 이름""",
    "artists": """artist name(s), artist(s), artist(s) name, artistes, artistas, artisti, kunstlername(n),
        nombre(s) del artista, nom(s) de l'artiste, nome(s) do artista""",
    "artist": """artist name, artist, track artist, main artist, primary artist, artist credit, artist/band,
        master metadata album artist name, performer, singer, band, creator, kunstler, kunstler:in, name des kunstlers,
        interpret, interpret:in, artiste, nom de l'artiste, interprete, artista, nombre del artista, nome dell'artista,
        nome do artista, cantante, artiest, kunstner, wykonawca, esittaja, sanatci, исполнитель, артист,
        アーティスト名, アーティスト, 歌手, 艺人, 藝人, 艺术家, 아티스트, 가수, album artist, container artist name""",
    "id": """spotify track uri, spotify uri, track uri, spotify track id, spotify id, spotify url, spotify link,
        track url, uri, track id, url, link, id""",
    "artist_ids": "artist uri(s), artist uri, artist ids, artist id",
    "isrc": "isrc, track isrc",
    "plays": """plays, play count, track play count, scrobbles, times played, listen count, listens, wiedergaben,
        lectures, reproducciones, riproduzioni, reproducoes, afgespeeld, 再生回数, 播放次数""",
    "milliseconds": "ms played, play duration milliseconds",
    "played_at": "uts, utc time, ts, end time, played at, listened at, date played, event start timestamp, timestamp",
    "playlist": "playlist name, playlist, playlist title",
    "kind": "type, kind, media kind, media type, content type",
    "event": "event type",
    "episode": "episode name, spotify episode uri, episode show name, podcast name",
    "audiobook": "audiobook title, audiobook name, audiobook uri",
}
_SHORTEST_PLAY_MS = 30_000  # Spotify's own rule for what counts as a stream
_MOST_PLAYS = 1_000_000
_COUNT = re.compile(r"(\d{1,9}|\d{1,3}(?:[., ']\d{3}){1,2})(?:[.,]0{1,2})?")
_ISRC = re.compile(r"[A-Z]{2}[A-Z0-9]{3}\d{7}")
_UNESCAPED_COMMA = re.compile(r"(?<!\\),")
_PLAYS_NOTHING = {"PLAY_START", "LYRIC_DISPLAY"}  # Apple logs these beside each play's PLAY_END
_UNNAMED = ("Unknown Artist", "Unknown Track")  # in Spotify's histories
_PYTHON_LIST = re.compile(r"\[(['\"])(.+?)\1[,\]]")


def folded(name: str) -> str:
    return "".join(words(name))


_RANKED = {field: [folded(alias) for alias in aliases.split(",")] for field, aliases in _ALIASES.items()}
_RANKED["artist"] += [f"{alias}1" for alias in _RANKED["artist"]]  # one column for each artist of a song


def find_fields(names: Iterable[str]) -> dict[str, int]:
    """For each field that one of `names` stands for, that name's place."""
    places = {name: place for place, name in reversed(list(enumerate(map(folded, names))))}
    return {
        field: places[alias] for field, aliases in _RANKED.items() for alias in reversed(aliases) if alias in places
    }


def entry_from(cells: Mapping[str, str]) -> Row | Skipped | None:
    """The entry for one row's cells, by field, or None if they name nothing."""
    get = cells.get
    kind = get("kind", "").lower()
    if get("event") in _PLAYS_NOTHING:
        return None
    # What else someone listens to is not ours to keep, so a history's episodes go unnamed.
    if get("audiobook") or "audiobook" in kind or "audible" in kind:
        return Skipped("Audiobooks", AUDIOBOOK)
    if get("episode") or "podcast" in kind or kind == "episode":
        return Skipped("Podcasts", EPISODE)
    if kind in ("album", "artist") and "playlist" in cells:  # TuneMyMusic lists saved albums and artists too
        artist = tidy(get("artist") or (get("title", "") if kind == "artist" else ""))
        return Row(artist) if artist else None
    entry = _described(cells)
    if not isinstance(entry, Row):
        return entry
    played = get("milliseconds", "")
    milliseconds, plays = 0 if played.startswith("-") else whole_number(played), whole_number(get("plays", ""))
    if milliseconds is not None and milliseconds < _SHORTEST_PLAY_MS:
        return Skipped("Short plays", "played for under 30 seconds")
    return replace(entry, plays=min(plays, _MOST_PLAYS)) if plays else entry


def isrc_in(cell: str) -> str | None:
    code = cell.upper().replace("-", "").strip()
    return code if _ISRC.fullmatch(code) else None


def whole_number(cell: str) -> int | None:
    """In a count, a separator before three digits can only group thousands."""
    if cell.isdecimal() and len(cell) < 10:
        return int(cell)
    spelt = _COUNT.fullmatch(tidy(cell)) if cell else None
    return int(re.sub(r"\D", "", spelt[1])) if spelt else None


def _described(cells: Mapping[str, str]) -> Row | Skipped | None:
    credit, title = tidy(cells.get("artists") or cells.get("artist", "")), tidy(cells.get("title", ""))
    if (credit, title) == _UNNAMED:
        return Skipped("Unknown tracks", "the file does not name them")
    linked = _linked(cells.get("id", "").strip(), title)
    if isinstance(linked, Skipped):
        return linked
    if not title:
        credit, title = credit or linked.artist or "", linked.title or ""
    spotify_id, isrc = linked.spotify_id, isrc_in(cells.get("isrc", ""))
    # A video's title names the artist itself, and its "artist" is a channel.
    if (not (credit or spotify_id) or credit.endswith("VEVO")) and DASH.search(title):
        return replace(row_from_line(title), spotify_id=spotify_id, isrc=isrc)
    several = "artists" in cells
    artist, in_doubt = _lead(credit, len(ID.findall(cells.get("artist_ids", ""))), several)
    row = Row(artist or None, title or None, spotify_id, isrc, joined=in_doubt and (several or bool(spotify_id)))
    return row if artist or title or spotify_id or isrc else None


def _linked(address: str, title: str) -> Row | Skipped:
    """What the cell that holds an id, a URI or a link says on its own."""
    if ID.fullmatch(bare := address.removeprefix("spotify:track:")):
        return Row(spotify_id=bare)
    link = parse_link(address) if address else None
    return (link and entry_for(link, title or address)) or Row()


def _lead(credit: str, count: int, several: bool) -> tuple[str, bool]:
    """The first artist where the cell settles it, else the whole cell; and whether a comma leaves that in doubt.

    `count` is how many artist ids the row has, and `several` whether the column's name is a plural.
    """
    if listed := _PYTHON_LIST.match(credit):
        return listed[2], False
    if ";" in credit and (several or count > 1):
        return credit.partition(";")[0].strip(), False
    if "," not in credit:
        return credit, False
    names = _UNESCAPED_COMMA.split(credit)
    if len(names) in (1, count) or "\\," in credit:
        return names[0].replace("\\,", ",").strip(), False
    return credit, count != 1
