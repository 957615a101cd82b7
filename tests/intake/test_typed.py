import pytest

from app.intake.rows import Music

THREE = [("ABBA", "Waterloo"), ("Blondie", "Call Me"), ("50 Cent", "21 Questions")]


@pytest.mark.parametrize(
    "pattern",
    [
        "{artist} - {title}",
        "  {artist}\u00a0–\u00a0{title} ",
        "{artist}—{title}",
        "{title} - {artist}",
        "{title} by {artist}",
        "“{title}” by {artist}",
        '{artist} "{title}"',
        "{artist}\t{title}",
        "{n}. {artist} - {title}",
        "0{n}) {artist} - {title} (3:20)",
        "{n} {artist} - {title}",
        "{n} - {artist} - {title}",
        "{n}.\t{artist} - {title}",
        "• {artist} | {title}",
        "1{n}:30 {artist} - {title}",
    ],
)
def test_ways_of_typing_a_list(paste, songs, pattern):
    lines = (pattern.format(n=n, artist=artist, title=title) for n, (artist, title) in enumerate(THREE, 1))
    assert songs(paste("\r\n\r\n".join(lines))) == THREE


@pytest.mark.parametrize(
    ("line", "song"),
    [
        ("Blondie - Atomic - 2001 Remaster", ("Blondie", "Atomic - 2001 Remaster")),
        ("Atomic - 2001 Remaster - Blondie", ("Blondie", "Atomic - 2001 Remaster")),
        ("Atomic - 2001 Remaster by Blondie", ("Blondie", "Atomic - 2001 Remaster")),
        ("Stand by Me by Otis Redding", ("Otis Redding", "Stand by Me")),
        ("Otis Redding - Stand by Me", ("Otis Redding", "Stand by Me")),
        ("Jay-Z - 99 Problems", ("Jay-Z", "99 Problems")),
        ("311 - Amber", ("311", "Amber")),
        ("[dunkelbunt] - Cinnamon Girl", ("[dunkelbunt]", "Cinnamon Girl")),
        ("will.i.am/Britney Spears - Scream & Shout", ("will.i.am/Britney Spears", "Scream & Shout")),
        ("blondie call me", ("blondie", "call me")),
        ("Blondie: Call Me", ("Blondie", "Call Me")),
        ("宇多田ヒカル「初恋」", ("宇多田ヒカル", "初恋")),
        ("Death by Stereo", ("Death by Stereo", None)),
        ("Blood, Sweat & Tears", ("Blood, Sweat & Tears", None)),
    ],
)
def test_one_line(paste, songs, line, song):
    assert songs(paste(line)) == [song]


def test_a_line_may_list_artists(paste, songs):
    assert songs(paste("ABBA, Blondie, The Cure")) == [("ABBA", None), ("Blondie", None), ("The Cure", None)]


@pytest.mark.parametrize(
    ("heading", "title"), [("Summer mix:\n-----", "Summer mix"), ("# Summer", "Summer"), ("Artist - Title", "")]
)
def test_a_heading_is_no_song(paste, songs, heading, title):
    music = paste("\n".join([heading, *map(" - ".join, THREE)]))
    assert (music.title, songs(music)) == (title, THREE)


def test_an_artist_above_songs_is_no_heading(paste, songs):
    assert songs(paste("\n".join(["Boston", *map(" - ".join, THREE)]))) == [("Boston", None), *THREE]


def test_repeats_add_up_however_they_are_spelt(paste):
    music = paste("Björk - Jóga\nABBA - SOS\nBJO\u0308RK - Jo\u0301ga.")
    assert [(row.title, row.plays) for row in music.rows] == [("Jóga", 2), ("SOS", 1)]


@pytest.mark.parametrize("text", ["", " \n\t\n"])
def test_nothing_pasted_is_no_music(paste, text):
    assert paste(text) == Music()
