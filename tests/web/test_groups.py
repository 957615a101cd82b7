import io

from app.recommending.members import listener_name
from tests import planted
from tests.web.visitor import Visitor


def genres(page):
    return [planted.genre_of(artist) for artist, _ in page.tracks]


def members(*given):
    return {f"members-{n}-{field}": value for n, fields in enumerate(given) for field, value in fields.items()}


def test_ids_and_own_music_mix_and_everyone_is_served(visitor):
    upload = (io.BytesIO(planted.lines(planted.hits_of("techno", 5)).encode()), "mine.txt")
    own = members({"member": "B", "text": planted.lines(planted.hits_of("metal", 3))}, {"file": upload})
    page = visitor.get("/group").press("Make the playlist", user_ids="fan-jazz-0", count=6, **own)
    assert sorted(genres(page)) == ["jazz", "jazz", "metal", "metal", "techno", "techno"]
    assert page.texts(".bars dt") == ["fan-jazz-0", "B", "Member 3"]
    assert len(page.soup.select(".ranks li")) == 18
    metal = page.soup.select(".track")[genres(page).index("metal")]
    assert metal.select_one(".matched").get_text().startswith("B #")
    assert page.texts("article h3") == ["Fair", "Most hits", "Average", "Least misery", "Most pleasure"]
    other = page.follow("Least misery")
    assert other.tracks != page.tracks
    assert other.tracks[0][1] in other.follow("Text").html


def test_the_example_group_needs_one_click(visitor):
    page = visitor.get("/group").press("Try an example group")
    assert (len(page.tracks), len(page.texts(".bars dt"))) == (5, 3)


def test_a_listener_whose_id_is_a_hash_goes_by_their_top_artist():
    assert listener_name("4c5b" + "0" * 36, "ABBA") == "ABBA fan 4c5b"
    assert listener_name("lb-3f9a1c07b2e4", "ABBA") == "ABBA fan 3f9a"
    assert listener_name("4c5b" + "0" * 36, None) == "4c5b00000000…"
    assert listener_name("demo-001", "ABBA") == "demo-001"


def test_a_large_groups_ranks_are_folded_away(visitor):
    page = visitor.get("/group").press("Make the playlist", user_ids=" ".join(f"fan-jazz-{n}" for n in range(7)))
    assert len(page.soup.select("details:not([open]) .ranks li")) == 5 * 7


def test_more_picks_stay_with_the_strategy_shown_and_go_with_the_list(app, visitor):
    first = visitor.get("/group").press("Try an example group")
    page = first.follow("Least misery").press("More picks")
    assert page.texts(".eyebrow") == ["10 picks · Least misery"]
    page.press("Yes, delete")
    assert visitor.get(first.path).status == 404
    with app.extensions["segue"].store.reading() as connection:
        assert connection.exec_driver_sql("SELECT count(*) FROM musics").scalar() == 0


def test_listeners_are_found_by_id_or_top_artist_and_added_without_javascript(visitor):
    page = visitor.get("/group").press("Search", find="fan-metal-3")
    assert page.texts(".person strong") == ["fan-metal-3"]
    top_artist = page.texts(".person .hint")[0].split(", ")[0]
    page = page.press("Search", find=top_artist)
    assert "fan-metal-3" in page.texts(".person strong")
    page = page.press("fan-metal-3").press("Add another member")
    assert (page.value("#user_ids"), len(page.soup.select(".member"))) == ("fan-metal-3", 3)


def test_unknown_ids_and_unmatched_members_are_named(visitor):
    page = visitor.get("/group").press("Make the playlist", user_ids="fan-jazz-0, ghost, phantom")
    assert (page.status, page.error) == (404, "No listener or profile has the user ID “ghost” or “phantom”.")
    assert page.value("#user_ids") == "fan-jazz-0, ghost, phantom"
    page = page.press("Make the playlist", user_ids="fan-jazz-0", **members({"member": "Q", "text": "Zzz - Zzz"}))
    assert "knows none of the music of Q" in page.text
    titled = members({"member": "T", "text": "#EXTM3U\n#PLAYLIST:metal\n#EXTINF:1,Zzz - Zzz\nzzz.mp3"})
    assert "knows none of the music of T" in visitor.get("/group").press("Make the playlist", **titled).text


def test_a_profile_is_used_by_id_changed_by_its_link_and_never_listed(app_on_each_database):
    owner, friend = Visitor(app_on_each_database), Visitor(app_on_each_database)
    profile = owner.get("/profile").press("Save", user_id="Night.Owl", text=planted.lines(planted.hits_of("jazz", 2)))

    def friends_group():
        return friend.get("/group").press("Make the playlist", user_ids="NIGHT.owl")

    assert genres(friends_group()) == ["jazz"] * 5
    assert profile.path not in friends_group().html
    assert "night.owl" not in friend.get("/group").press("Search", find="night").text + friend.get("/mine").text
    assert "taken" in friend.get("/profile").press("Save", user_id="night.owl", text="x").error
    assert "taken" in friend.get("/profile").press("Save", user_id="fan-jazz-0", text="x").error

    profile = owner.get("/mine").follow("night.owl")
    both = [box["value"] for box in profile.soup.select("[name=remove]")]
    profile = profile.press("Save", remove=both, text=planted.hits_of("metal", 1)[0].line)
    assert genres(friends_group()) == ["metal"] * 5
    assert "at least one song" in profile.press("Save", start_over="y").error
    profile.press("Yes, delete")
    assert friends_group().status == 404
