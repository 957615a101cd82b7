import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.library.names import artist_key, plain_title, title_key


@pytest.mark.parametrize(
    "spellings",
    [
        ("Björk", "BJORK", "Bjo\u0308rk"),
        ("Hall & Oates", "Hall and Oates", "Hall + Oates"),
        ("The Cure", "Cure"),
        ("Ke$ha", "Kesha"),
        ("Jay-Z", "JAY Z", "Jay‐Z feat. Rihanna", "Jay-Z (ft. Rihanna)"),
        ("Кино", "КИНО"),
    ],
)
def test_spellings_of_one_artist_share_a_key(spellings):
    assert len(set(map(artist_key, spellings))) == 1


@pytest.mark.parametrize(
    "suffix",
    [
        " - Remastered 2011",
        " – 2004 Digital Remaster",
        " (Single Version) [Explicit]",
        " (feat. Cher)",
        " ft. Cher - Radio Edit",
        " (with Cher)",
        " (prod. by Cher)",
        ' - From "A Film"',
    ],
)
def test_a_release_of_the_same_recording_shares_its_key(suffix):
    assert plain_title(f"Call Me{suffix}") == "Call Me"
    assert title_key(f"Call Me{suffix}") == title_key("call me")


def test_other_takes_and_other_songs_have_keys_of_their_own():
    titles = ["Stay", "Stay - Live", "Stay (Club Remix)", "Stay (With Me)", "Stay - Acoustic", "初恋", "初夢", "?", "!"]
    assert len(set(map(title_key, titles))) == len(titles)


@settings(max_examples=200, derandomize=True, database=None)
@given(st.text().filter(str.strip))
def test_a_name_never_has_an_empty_key(name):
    assert artist_key(name) and title_key(name)
