"""`referee parse`: how a saved reply is read."""

import codecs
import json
import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from referee.cli.shell import printable
from referee.errors import UserError

if TYPE_CHECKING:
    from referee.mail.message import Mail
    from referee.protocol.blocks import Reading


def parse(
    mails: Annotated[
        list[Path], typer.Argument(metavar="MAIL...", help="Raw mails (.eml), headers included.")
    ],
    key: Annotated[
        str | None, typer.Option(help="The key of the letter answered. A JOIN needs none.")
    ] = None,
    old_key: Annotated[
        list[str] | None, typer.Option(help="A key of an earlier letter. May be repeated.")
    ] = None,
    game: Annotated[
        str | None, typer.Option(metavar="NAME", help="Know only this game's blocks, as its tables do.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="One line of JSON for each file.")] = False,
) -> None:
    """Show how a reply is read, before any game's rules.

    Exits with 1 if a file could not be read at all. A dropped block is a reading, not a failure.
    """
    from referee.games import find_game
    from referee.mail.message import Unreadable
    from referee.protocol.blocks import Reading, read_bodies
    from referee.protocol.pong import is_pong
    from referee.protocol.vocabulary import EVERY_GAME, vocabulary_of

    vocabulary = vocabulary_of(find_game(game)) if game else EVERY_GAME
    live = None if key is None else _checked(key)
    old_keys = {_checked(old) for old in old_key or ()}
    failed = False
    for path in mails:
        try:
            mail = _load(path)
        except (OSError, Unreadable, UserError) as error:
            failed = True
            cause = getattr(error, "strerror", None) or str(error)
            typer.echo(printable(f"referee: {path}: {cause}"), err=True)
            if as_json:
                typer.echo(_json(path, Reading((), ()), pong=False, error=cause))
            continue
        reading = read_bodies(mail.bodies(), live, old_keys, vocabulary)
        pong = is_pong(mail.bodies(), mail.subject)
        typer.echo(_json(path, reading, pong=pong) if as_json else _text(path, reading, pong=pong))
    if failed:
        raise typer.Exit(1)


def _checked(key: str) -> str:
    key = key.strip().lower()
    if not re.fullmatch("(?:[a-z][0-9]){4}", key):
        raise UserError(f"'{key}' is no key: a key is a letter and a digit four times over, like k7q2m9x4")
    return key


def _load(path: Path) -> "Mail":
    from referee.mail.message import MAX_BYTES, read_mail

    with path.open("rb") as file:
        raw = file.read(MAX_BYTES + 1)
    if len(raw) <= MAX_BYTES:
        raw = raw.removeprefix(codecs.BOM_UTF8).lstrip()
        raw = raw if b"\n" in raw else raw.replace(b"\r", b"\n")
        if not re.match(rb"(?:[^\r\n].*+\n)*?(?i:from|to|subject|content-type):[^\r\n]*+\r?\n", raw):
            raise UserError(
                "not a raw mail; save it unchanged as .eml: headers, an empty line, then the text"
            )
    return read_mail(raw)


def _json(path: Path, reading: "Reading", **more: object) -> str:
    blocks = [block._asdict() for block in reading.blocks]
    dropped = [
        {"name": entry.name, "reason": entry.reason, "code": entry.reason.code} for entry in reading.dropped
    ]
    return json.dumps({"file": str(path), "blocks": blocks, "dropped": dropped, **more})


def _text(path: Path, reading: "Reading", *, pong: bool) -> str:
    from referee.protocol.blocks import label

    lines = ["PONG"] if pong else []
    lines += [f"{label(block)}: {block.text}" for block in reading.blocks]
    lines += [f"dropped {label(entry)}: {entry.reason}" for entry in reading.dropped]
    return "\n  ".join(printable(line) for line in [str(path), *(lines or ["no blocks"])])
