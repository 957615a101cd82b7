"""Music that listeners saved under a user ID of their own. The ID lets others use it; only the key changes it."""

import re
from dataclasses import dataclass

import msgspec
from sqlalchemy import delete, insert, select, update

from app.database import Store
from app.errors import SegueError
from app.intake.rows import Music
from app.library.listeners import Listeners
from app.site.tables import new_key, profiles, to_json

USER_ID = re.compile(r"\w[\w.-]{2,39}")


@dataclass(frozen=True)
class Profile:
    user_id: str
    key: str
    music: Music


class Profiles:
    def __init__(self, site: Store) -> None:
        self._site = site

    def create(self, user_id: str, music: Music, owner: str, listeners: Listeners) -> str:
        """Returns the key."""
        if not USER_ID.fullmatch(user_id):
            raise SegueError("bad_user_id", "A user ID is 3 to 40 letters, digits, dots, dashes or underscores.")
        key, user_id = new_key(), user_id.lower()
        with self._site.writing() as connection:
            taken = connection.scalar(select(profiles.c.user_id).where(profiles.c.user_id == user_id))
            if taken or listeners.find(user_id) is not None:
                raise SegueError("user_id_taken", f"The user ID “{user_id}” is taken. Choose another.", 409)
            connection.execute(insert(profiles).values(user_id=user_id, key=key, owner=owner, music=to_json(music)))
        return key

    def music_of(self, user_id: str) -> Music | None:
        if not USER_ID.fullmatch(user_id):
            return None
        with self._site.reading() as connection:
            music = connection.scalar(select(profiles.c.music).where(profiles.c.user_id == user_id.lower()))
        return None if music is None else msgspec.json.decode(music, type=Music)

    def get(self, key: str) -> Profile:
        with self._site.reading() as connection:
            row = connection.execute(select(profiles).where(profiles.c.key == key)).first()
        if row is None:
            raise SegueError("no_such_profile", "There is no profile at this address. It may have been deleted.", 404)
        return Profile(row.user_id, key, msgspec.json.decode(row.music, type=Music))

    def of_browser(self, owner: str) -> dict[str, str]:
        """Keys by user ID."""
        with self._site.reading() as connection:
            query = select(profiles.c.user_id, profiles.c.key).where(profiles.c.owner == owner)
            return {row.user_id: row.key for row in connection.execute(query.order_by(profiles.c.user_id))}

    def set_music(self, key: str, music: Music) -> None:
        with self._site.writing() as connection:
            connection.execute(update(profiles).where(profiles.c.key == key).values(music=to_json(music)))

    def delete(self, key: str) -> None:
        with self._site.writing() as connection:
            connection.execute(delete(profiles).where(profiles.c.key == key))
