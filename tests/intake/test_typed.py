import pytest

from app.intake.matching import match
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
        "9:3{n} PM {artist} - {title}",
        "{n}- {artist} - {title} 3:20",
        "{n}、{artist} - {title}",
        "{n}\ufe0f\u20e3 {artist} - {title}",
        "A{n}. {artist} - {title}",
        "- [x] {artist} - {title}",
        "{n}. **{title}** by **{artist}**",
        "{artist} - {title}\n3:20",
        "{title}\n{artist}",
        "{artist}\n{title}",
        "{title}\n{artist}\nAn album\n3:20",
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


@pytest.mark.parametrize(
    "line",
    [
        "Blondie - Call Me - Greatest Hits",
        "Blondie - Greatest Hits - Call Me",
        "Call Me - Blondie | Greatest Hits",
        "Call Me - Blondie (1980)",
        "Blondie - Call Me (3:32)",
        "[12:00] Blondie - Call Me [CHRYSALIS]",
        "Call Me by Blondie: made for the road",
        "Call Me - song and lyrics by Blondie | Spotify",
    ],
)
def test_a_line_may_say_more_than_its_song(paste, songs, line):
    assert songs(paste(line)) == [("Blondie", "Call Me")]


@pytest.mark.parametrize(
    "text",
    [
        "Blondie - Call Me - Live in Paris",
        "Blondie - Atomic - Call Me",
        "Boston - Call Me by Blondie",
        "\n".join(["Blondie - Call Me - Llámame", *(f"Sade - Suite - Movement {number}" for number in range(9))]),
    ],
    ids=["another take", "two songs", "a cover", "by chance"],
)
def test_a_song_is_not_picked_out_of_a_line_that_may_mean_another(paste, catalog, text):
    assert match(paste(text), catalog).recognised == 0


def test_songs_copied_from_a_players_page(paste, songs):
    rows = (f"{n}\n\n{title}\nE\n{artist}\nAn album\n2 days ago\n3:20" for n, (artist, title) in enumerate(THREE, 1))
    footer = "\n".join(f"Link {letter}" for letter in "abcdef")
    assert songs(paste("\n".join(["Road trip", "#", "Title", "Album", *rows, footer]))) == THREE


@pytest.mark.parametrize("joint", [", ", "; "])
def test_songs_side_by_side(paste, songs, joint):
    assert songs(paste(joint.join(map(" - ".join, THREE)))) == THREE
    assert len(paste(f"Blondie - Suite{joint}Op. 2 - Boston").rows) == 1


def test_a_lone_time_is_part_of_its_title(paste, songs):
    assert songs(paste("Jay-Z - 4:44\nABBA - SOS")) == [("Jay-Z", "4:44"), ("ABBA", "SOS")]


def test_headings_between_songs_are_skipped(paste, songs):
    music = paste("ABBA - Waterloo\n## Later\nBlondie - Call Me\nEncore:\n50 Cent - 21 Questions")
    assert (songs(music), [skipped.text for skipped in music.skipped]) == (THREE, ["## Later", "Encore:"])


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
