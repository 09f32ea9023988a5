"""The accounts behind `daemon/quota.py`: who has had how many letters from which share."""

from dataclasses import dataclass
from sqlite3 import Connection
from typing import NamedTuple

from referee.durations import DAY
from referee.lobby.ticket import WAITING

_WAITING = f"tickets JOIN prepaid USING (ref) WHERE stage IN {WAITING}"


class Reader(NamedTuple):
    """Whom a letter is charged to."""

    person: str
    domain: str


@dataclass(frozen=True)
class Shortage:
    share: str
    who: str  # an address, a domain, or empty if the whole share has run out
    refused: int  # letters
    users: dict[str, int]  # who had the most letters from it, and how many


def _number(db: Connection, query: str, *values: object) -> int:
    return int(db.execute(query, values).fetchone()[0])


def charge(db: Connection, share: str, label: str, reader: Reader, letters: int, now: float) -> None:
    db.execute("INSERT INTO charges VALUES (?, ?, ?, ?, ?, ?)", (share, label, *reader, letters, now))


def refund(db: Connection, share: str, label: str, person: str) -> None:
    db.execute("DELETE FROM charges WHERE person = ? AND share = ? AND label = ?", (person, share, label))


def used(db: Connection, share: str) -> int:
    return _number(db, "SELECT total(letters) FROM charges WHERE share = ?", share)


def used_by_domain(db: Connection, share: str, domain: str) -> int:
    return _number(db, "SELECT total(letters) FROM charges WHERE share = ? AND domain = ?", share, domain)


def used_by_person(db: Connection, share: str, person: str) -> int:
    return _number(db, "SELECT total(letters) FROM charges WHERE person = ? AND share = ?", person, share)


def times_charged(db: Connection, label: str, person: str) -> int:
    return _number(db, "SELECT count(*) FROM charges WHERE person = ? AND label = ?", person, label)


def expire(db: Connection, now: float) -> None:
    db.execute("DELETE FROM charges WHERE time <= ?", (now - DAY,))


def tidy(db: Connection, now: float) -> None:
    """A closed ticket keeps its prepaid letters for a day, for the news that its stake went home."""
    query = f"DELETE FROM prepaid WHERE touched <= ? AND ref NOT IN (SELECT ref FROM {_WAITING})"
    db.execute(query, (now - DAY,))
    db.execute("DELETE FROM shortages WHERE time <= ?", (now - DAY,))
    expire(db, now)


def set_back(db: Connection, now: float) -> None:
    for table in ("charges", "shortages"):
        db.execute(f"UPDATE {table} SET time = ?1 WHERE time > ?1", (now,))


def prepay(db: Connection, ref: str, domain: str, letters: int, seat_letters: int, now: float) -> None:
    db.execute("INSERT INTO prepaid VALUES (?, ?, ?, ?, ?)", (ref, domain, letters, seat_letters, now))


def use_prepaid(db: Connection, ref: str, now: float) -> bool:
    query = "UPDATE prepaid SET letters = letters - 1, touched = ? WHERE ref = ? AND letters > 0"
    return db.execute(query, (now, ref)).rowcount == 1


def prepaid(db: Connection, ref: str) -> int:
    return _number(db, "SELECT total(letters) FROM prepaid WHERE ref = ?", ref)


def drop_prepaid(db: Connection, ref: str) -> None:
    db.execute("DELETE FROM prepaid WHERE ref = ?", (ref,))


def promised(db: Connection) -> int:
    """The letters that waiting tickets are owed."""
    return _number(db, f"SELECT total(letters) FROM {_WAITING}")


def seat_letters(db: Connection, domain: str) -> int:
    """The letters that a domain's waiting tickets would get in their games."""
    return _number(db, f"SELECT total(seat_letters) FROM {_WAITING} AND domain = ?", domain)


def add_regular(db: Connection, person: str) -> None:
    db.execute("INSERT OR IGNORE INTO regulars VALUES (?)", (person,))


def is_regular(db: Connection, person: str) -> bool:
    return bool(_number(db, "SELECT count(*) FROM regulars WHERE person = ?", person))


def note_shortage(db: Connection, share: str, who: str, now: float) -> None:
    query = """INSERT INTO shortages VALUES (?1, ?2, 1, ?3)
               ON CONFLICT DO UPDATE SET refused = refused + 1, time = ?3"""
    db.execute(query, (share, who, now))


def end_shortages(db: Connection, share: str, reader: Reader) -> None:
    db.execute("DELETE FROM shortages WHERE share = ? AND who IN ('', ?, ?)", (share, *reader))


def shortages(db: Connection, now: float) -> list[Shortage]:
    """Those of the last 24 hours that no later letter has ended, up to the worst hundred."""
    query = """SELECT share, who, refused FROM shortages WHERE time > ?
               ORDER BY who != '', refused DESC LIMIT 100"""
    return [
        Shortage(share, who, refused, _heaviest(db, share, who, now))
        for share, who, refused in db.execute(query, (now - DAY,))
    ]


def _heaviest(db: Connection, share: str, who: str, now: float) -> dict[str, int]:
    """Domains within a whole share, and addresses within a domain."""
    user, within = ("person", "(domain = ?3 OR person = ?3)") if who else ("domain", "?3 = ''")
    query = f"""SELECT {user}, sum(letters) FROM charges WHERE share = ?1 AND time > ?2 AND {within}
                GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 3"""
    return dict(db.execute(query, (share, now - DAY, who)).fetchall())
