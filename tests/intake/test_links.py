import pytest

from app.errors import SegueError
from app.intake.limits import MAX_REMOTE_LINKS
from app.intake.links import links_in
from app.intake.matching import match
from app.intake.reading import from_remote, read_text, unknown_ids, with_looked_up
from app.intake.report import report_json
from app.intake.rows import Row
from app.services.remote import RemotePlaylist, RemoteTrack
from tests.intake.music import id_of, link_to
from tests.standins import EPISODE, ReccoBeatsStandIn, ShortLinkStandIn, Song, SpotifyStandIn

ID = id_of("anything")


@pytest.fixture
def spotify():
    with SpotifyStandIn() as stand_in:
        yield stand_in


@pytest.fixture
def paste_with_keys(spotify, catalog, offline):
    return lambda text: read_text(text, catalog, offline.model_copy(update=spotify.settings))


@pytest.mark.parametrize(
    ("text", "link"),
    [
        (ID, ("playlist", ID)),
        (f"open.spotify.com/playlist/{ID}/", ("playlist", ID)),
        (f"HTTPS://OPEN.SPOTIFY.COM/intl-pt-BR/playlist/{ID}?si=1#top", ("playlist", ID)),
        (f"spotify:user:someone:playlist:{ID}", ("playlist", ID)),
        (f'<iframe src="https://open.spotify.com/embed/playlist/{ID}?theme=0"></iframe>', ("playlist", ID)),
        (f"https://embed.spotify.com/?uri=spotify%3Aalbum%3A{ID}", ("album", ID)),
        (f"Try this (https://open.spotify.com/artist/{ID}).", ("artist", ID)),
        (f"https://open.spotify.com/track/{ID}?context=spotify:playlist:{id_of('other')}", ("track", ID)),
        ("spotify.link/abc", ("short", "https://spotify.link/abc")),
        ("segue:playlist:7", ("library", "7")),
        (f"https://open.spotify.com.example.org/playlist/{ID}", None),
        (f"https://open.spotify.com@example.org/playlist/{ID}", None),
        (f"https://example.org/open.spotify.com/playlist/{ID}", None),
        (f"https://open.spotify.com/playlist/{ID}0", None),
        ("https://spotify.link.example.org/abc", None),
        ("https://[broken/playlist", None),
    ],
)
def test_what_an_address_points_to(text, link):
    assert [found for _, found in links_in(text)] == [link]


def test_a_clipboard_holds_ids_local_files_and_episodes(paste, catalog):
    local = "https://open.spotify.com/local/Hall%20%26%20Oates/H2O/Maneater/272"
    music = paste("\n".join([link_to("Waterloo"), local, link_to("talk", "episode"), link_to("Waterloo")]))
    assert music.rows == (Row(spotify_id=id_of("Waterloo"), plays=2), Row("Hall & Oates", "Maneater"))
    assert report_json(music, match(music, catalog))["skipped"] == 1


@pytest.mark.parametrize("gap", [" ", ",", ", ", "\t", "\n"])
def test_links_may_share_a_line(paste, gap):
    music = paste(gap.join([link_to("Waterloo"), f"spotify:track:{ID}"]))
    assert [row.spotify_id for row in music.rows] == [id_of("Waterloo"), ID]


def test_bare_ids_are_tracks_if_there_are_several_or_the_library_knows_them(paste):
    assert paste(id_of("Waterloo")).rows == (Row(spotify_id=id_of("Waterloo")),)
    assert [row.spotify_id for row in paste(f"{ID}\n{id_of('other')}").rows] == [ID, id_of("other")]


def test_names_beside_a_link_are_kept(paste, songs):
    music = paste(f"ABBA - Fernando https://open.spotify.com/track/{ID}\nBlondie - Call Me https://example.org/1")
    assert songs(music) == [("ABBA", "Fernando"), ("Blondie", "Call Me")]
    assert music.rows[0].spotify_id == ID


def test_the_library_answers_for_its_own_playlists_albums_and_artists(paste):
    playlist = paste("segue:playlist:7")
    assert (playlist.title, playlist.ordered) == ("Seventies", True)
    assert [row.title for row in playlist.rows] == ["Call Me", "Waterloo", "Atomic - 2001 Remaster"]
    assert {row.title for row in paste(link_to("Best of ABBA", "album")).rows} == {"Waterloo", "Fernando"}
    assert paste(link_to("Björk", "artist")).rows == (Row("Björk"),)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("segue:playlist:8", "unknown_playlist"),
        ("https://example.org/playlist/1", "unsupported_link"),
        (link_to("mix", "playlist"), "spotify_no_keys"),
    ],
)
def test_a_failed_link_is_an_error_alone_and_skipped_among_songs(paste, text, code):
    with pytest.raises(SegueError) as caught:
        paste(text)
    assert caught.value.code == code
    music = paste(f"ABBA - Waterloo\n{text}")
    assert (len(music.rows), [skipped.text for skipped in music.skipped]) == (1, [text])


def test_links_of_every_kind_mix_with_lines(spotify, paste_with_keys):
    playlist = spotify.add_playlist("Disco", [Song("Chic", "Le Freak", guests=("Sister Sledge",)), EPISODE])
    album, artist = spotify.add_album("Blue", [Song("Joni Mitchell", "River")]), spotify.add_artist("Sade")
    music = paste_with_keys(f"spotify:playlist:{playlist}\nABBA - SOS\nspotify:album:{album} spotify:artist:{artist}")
    assert [(row.artist, row.title) for row in music.rows] == [
        ("Chic", "Le Freak"),
        ("ABBA", "SOS"),
        ("Joni Mitchell", "River"),
        ("Sade", None),
    ]
    assert (music.title, len(music.skipped)) == ("Disco", 1)


def test_a_short_link_is_followed(spotify, paste_with_keys):
    playlist = spotify.add_playlist("Disco", [Song("Chic", "Le Freak")])
    with ShortLinkStandIn() as hosts:
        hosts.redirect("https://spotify.link/list", f"https://open.spotify.com/playlist/{playlist}")
        hosts.redirect("https://spotify.link/song", link_to("Waterloo"))
        music = paste_with_keys("https://spotify.link/list\nhttps://spotify.link/song")
    assert [row.title or row.spotify_id for row in music.rows] == ["Le Freak", id_of("Waterloo")]


def test_one_paste_asks_spotify_about_a_bounded_number_of_links(spotify, paste_with_keys):
    links = [f"spotify:artist:{spotify.add_artist(f'Band {number}')}" for number in range(MAX_REMOTE_LINKS + 3)]
    music = paste_with_keys("\n".join(links * 2))
    assert (len(music.rows), len(music.skipped)) == (MAX_REMOTE_LINKS, 3)
    assert len(spotify.calls("artists")) == MAX_REMOTE_LINKS


def test_an_outage_is_met_once(spotify, paste_with_keys):
    spotify.fail("quota", "artists")
    with pytest.raises(SegueError) as caught:
        paste_with_keys("\n".join(link_to(name, "artist") for name in "abc"))
    assert (caught.value.status, len(spotify.calls("artists"))) == (503, 1)


def test_a_remote_playlist_accounts_for_every_entry():
    track = RemoteTrack("Chic", "Le Freak", ID, "zz-aaa-78-00001")
    music = from_remote(RemotePlaylist("Disco", (track, RemoteTrack("", "Demo", None), track), 2, 3))
    assert music.rows == (Row("Chic", "Le Freak", ID, "ZZAAA7800001", plays=2), Row(None, "Demo"))
    assert (music.title, [skipped.count for skipped in music.skipped]) == ("Disco", [2, 3])


def test_only_unknown_bare_ids_are_looked_up(paste, catalog, offline):
    lost = id_of("lost")
    music = paste(
        f"{link_to('Waterloo')}\nspotify:track:{ID}\nspotify:track:{ID}\nspotify:track:{lost}\nSade - Jezebel"
    )
    assert unknown_ids(music, catalog) == [ID, lost]
    with ReccoBeatsStandIn() as reccobeats:
        reccobeats.add_songs([Song("Blondie", "Call Me", ID, audio={"danceability": 0.5})])
        looked_up = with_looked_up(music, catalog, offline.model_copy(update=reccobeats.settings))
        assert id_of("Waterloo") not in repr(reccobeats.requests)
    row = looked_up.rows[1]
    assert (row.title, row.plays, row.audio["danceability"]) == ("Call Me", 2, 0.5)
    assert [row.by for row in match(looked_up, catalog).rows] == ["id", "name", None, None]
