"""Keeping parties. Each change is one short transaction, so guests who arrive together are all kept."""

import secrets
from collections.abc import Callable, Collection

import msgspec
from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from app.database import Store
from app.errors import SegueError
from app.intake.rows import Music
from app.parties.state import Guest, Party, Plan, Queue, State
from app.recommending.members import MAX_MEMBERS
from app.site.tables import new_key, now, parties, party_guests, party_hosts, to_json


class Parties:
    def __init__(self, site: Store) -> None:
        self._site = site

    def create(self, plan: Plan, browser: str) -> str:
        party_id = secrets.token_urlsafe(12)  # shorter than other keys, for a QR code that scans from across a room
        with self._site.writing() as connection:
            row = {"id": party_id, "host_key": new_key(), "state": to_json(State(plan)), "version": 1}
            connection.execute(insert(parties).values(**row, created_at=now()))
            connection.execute(insert(party_hosts).values(party_id=party_id, browser=browser))
        return party_id

    def get(self, party_id: str) -> Party:
        with self._site.reading() as connection:
            return _read(connection, parties.c.id == party_id)

    def version(self, party_id: str) -> int | None:
        with self._site.reading() as connection:
            return connection.scalar(select(parties.c.version).where(parties.c.id == party_id))

    def listed(self, browser: str | None) -> list[Party]:
        """Those that a browser hosts or has joined, newest first. For None, all."""
        query = select(parties.c.id).order_by(parties.c.created_at.desc())
        if browser is not None:
            hosted, joined = (select(t.c.party_id).where(t.c.browser == browser) for t in (party_hosts, party_guests))
            query = query.where(parties.c.id.in_(hosted.union(joined)))
        with self._site.reading() as connection:
            return [_read(connection, parties.c.id == party_id) for party_id in connection.scalars(query).all()]

    def music(self, party_id: str) -> dict[str, str]:
        """Each guest's `Music` as JSON, by their id."""
        query = select(party_guests.c.id, party_guests.c.music).where(party_guests.c.party_id == party_id)
        with self._site.reading() as connection:
            return {row.id: row.music for row in connection.execute(query)}

    def admit_host(self, host_key: str, browser: str) -> str:
        """Give a browser the host's rights, and return the party's id."""
        with self._site.writing() as connection:
            party = _read(connection, parties.c.host_key == host_key)
            if browser not in party.hosts:
                connection.execute(insert(party_hosts).values(party_id=party.id, browser=browser))
        return party.id

    def change(self, party_id: str, change: Callable[[State], State]) -> None:
        with self._site.writing() as connection:
            party = _read(connection, parties.c.id == party_id)
            if (state := change(party.state)) != party.state:
                _write(connection, party, state)

    def remember_queue(self, party: Party, queue: Queue) -> None:
        """Keep a queue, unless the party changed while it was being worked out."""
        state = to_json(msgspec.structs.replace(party.state, queue=queue))
        with self._site.writing() as connection:
            unchanged = update(parties).where(parties.c.id == party.id, parties.c.version == party.version)
            connection.execute(unchanged.values(state=state))

    def join(self, party_id: str, browser: str, name: str, music: Music) -> None:
        """Add a guest, or replace the name and music of the one with this browser."""
        values = {"name": name, "music": to_json(music)}
        with self._site.writing() as connection:
            party = _read(connection, parties.c.id == party_id)
            state, guest = party.state.unlocked(), party.guest_with(browser)
            if any(other.name.casefold() == name.casefold() for other in party.guests if other != guest):
                raise SegueError("name_taken", f"Someone here is already called {name}. Add an initial.", 409)
            if guest:
                connection.execute(update(party_guests).where(_is_guest(party_id, guest.id)).values(values))
            elif len(party.guests) >= MAX_MEMBERS:
                raise SegueError("party_full", f"A party can have at most {MAX_MEMBERS} guests.", 409)
            else:
                new = {"party_id": party_id, "browser": browser, "id": secrets.token_hex(6), "present": True}
                connection.execute(insert(party_guests).values(**new, **values, joined_at=now()))
            _write(connection, party, state.outdated())

    def remove_guest(self, party_id: str, guest_id: str) -> None:
        with self._site.writing() as connection:
            party = _read(connection, parties.c.id == party_id)
            if any(guest.id == guest_id for guest in party.guests):
                connection.execute(delete(party_guests).where(_is_guest(party_id, guest_id)))
                _write(connection, party, party.state.without_guest(guest_id))

    def mark_present(self, party_id: str, asked: Collection[str], present: Collection[str]) -> None:
        """Only the guests that the host was `asked` about change, since others may have joined meanwhile."""
        with self._site.writing() as connection:
            party = _read(connection, parties.c.id == party_id)
            for guest in party.guests:
                if guest.id in asked:
                    ticked = update(party_guests).where(_is_guest(party_id, guest.id))
                    connection.execute(ticked.values(present=guest.id in present))
            _write(connection, party, party.state.outdated())

    def delete(self, party_id: str) -> None:
        with self._site.writing() as connection:
            connection.execute(delete(parties).where(parties.c.id == party_id))


def _is_guest(party_id: str, guest_id: str) -> ColumnElement[bool]:
    return (party_guests.c.party_id == party_id) & (party_guests.c.id == guest_id)


def _read(connection: Connection, condition: ColumnElement[bool]) -> Party:
    row = connection.execute(select(parties).where(condition)).first()
    if row is None:
        raise SegueError("no_such_party", "There is no party at this address. The host may have deleted it.", 404)
    hosts = connection.scalars(select(party_hosts.c.browser).where(party_hosts.c.party_id == row.id)).all()
    columns = party_guests.c["id", "browser", "name", "present"]
    guests = connection.execute(
        select(*columns).where(party_guests.c.party_id == row.id).order_by(party_guests.c.joined_at)
    )
    state = msgspec.json.decode(row.state, type=State)
    return Party(
        row.id, row.host_key, state, row.version, row.created_at, frozenset(hosts), tuple(Guest(*g) for g in guests)
    )


def _write(connection: Connection, party: Party, state: State) -> None:
    connection.execute(
        update(parties).where(parties.c.id == party.id).values(state=to_json(state), version=party.version + 1)
    )
