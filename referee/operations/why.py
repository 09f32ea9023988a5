"""What `referee why` tells of a sender: its recent mail, what became of each, and its ticket."""

from dataclasses import dataclass
from sqlite3 import Connection

from referee.operations.who import all_seats, find
from referee.post import overview
from referee.settings.referee import Settings
from referee.store import bans, database, journal, tickets

SENDERS_SHOWN = 10
EVENTS_SHOWN = 30
TICKET_SHOWN = ("ref", "lobby", "stage", "due", "name", "wallet", "game", "seat")  # never its secret


@dataclass
class Event:
    """A mail with all that followed from it, or a letter that stands alone."""

    time: float  # of the latest, if it was repeated
    kind: str  # "mail" or "letter"
    outcome: list[str]
    times: int = 1


@dataclass(frozen=True)
class Sender:
    address: str
    player: str | None  # the published id
    regular: bool  # it has paid or really played
    ban: bans.Ban | None
    ticket: dict[str, object] | None  # the latest
    unsent: list[str]  # the kinds of the letters that wait in the outbox
    events: list[Event]


def senders_like(settings: Settings, who: str) -> dict[str, object]:
    """The first few that fit, and the addresses of the others."""
    with database.reading(settings.data) as db:
        database.freeze(db)
        found, ids = find(db, who), {seat.person: seat.id for seat in all_seats(db)}
        senders = [_sender(db, person, ids.get(person)) for person in found[:SENDERS_SHOWN]]
    return {"senders": senders, "others": found[SENDERS_SHOWN:]}


def _sender(db: Connection, person: str, player: str | None) -> Sender:
    ticket = tickets.latest(db, person)
    unread = [Event(received, "mail", [why]) for received, why in overview.unread(db, person)]
    return Sender(
        address=person,
        player=player,
        regular=overview.is_known(db, person),
        ban=bans.covering(db, person, ticket.wallet if ticket else None),
        ticket={name: getattr(ticket, name) for name in TICKET_SHOWN} if ticket else None,
        unsent=overview.unsent(db, person),
        events=_without_repeats([*_events(journal.of(db, person)), *unread])[-EVENTS_SHOWN:],
    )


def _events(lines: list[journal.Line]) -> list[Event]:
    events: list[Event] = []
    for time, kind, text in lines:
        if kind in ("mail", "letter") or not events:
            events.append(Event(time, "mail" if kind == "mail" else "letter", [text]))
        else:
            events[-1].outcome.append(f"answer: {text}" if kind == "answer" else text)
    return events


def _without_repeats(events: list[Event]) -> list[Event]:
    """So that a flood in a sender's name does not push its own mail out of view."""
    kept: list[Event] = []
    for event in events:
        if kept and (kept[-1].kind, kept[-1].outcome) == (event.kind, event.outcome):
            event.times += kept.pop().times
        kept.append(event)
    return kept
