import json
import time
from typing import Annotated, get_args

import typer

from referee.cli.options import DEFAULT_CONFIG, Config, Json
from referee.cli.shell import printable
from referee.errors import UserError


def hide(
    kind: Annotated[
        str | None,
        typer.Argument(
            metavar="KIND", help="name, message, notes, game or text. Without it, all are listed."
        ),
    ] = None,
    what: Annotated[
        str | None,
        typer.Argument(
            metavar="WHAT",
            help="For a name or notes, the player. For a message, its link. For a game, its id or link. "
            "For text, the words: whatever holds them is hidden, in later games too.",
        ),
    ] = None,
    reason: Annotated[str, typer.Option(metavar="TEXT", help="Published in place of what is hidden.")] = "",
    game: Annotated[
        str | None, typer.Option("--game", metavar="GAME", help="Only the notes written after this game.")
    ] = None,
    off: Annotated[
        int | None, typer.Option(metavar="NUMBER", help="Show again what has this number in the list.")
    ] = None,
    as_json: Json = False,
    config: Config = DEFAULT_CONFIG,
) -> None:
    """Take a name, a message, notes, a game or some words off the site; list what is hidden; or undo it.

    It leaves the site at once, and an export when you next make one. A transcript that holds it is never
    changed: it is withheld, and its page and `referee audit` say so.
    """
    from referee.operations import hiding, requests
    from referee.protocol.letters import utc
    from referee.settings.referee import load_settings
    from referee.store import hidden

    kinds = {name: name for name in get_args(hidden.Kind)}
    if off is not None and kind:
        raise UserError("--off takes only a number, from the list that `referee hide` prints")
    if (kind or reason or game) and not (kind in kinds and what and reason):
        raise UserError(f"write: referee hide {'|'.join(kinds)} WHAT --reason TEXT")
    facts: dict[str, object]
    with requests.requests(load_settings(config)) as db:
        if kind and what:
            made = hiding.hide(db, kinds[kind], what, reason, time.time(), game)
            facts = {"hidden": made._asdict()}
            lines = [
                f"Hidden, as number {made.number}: {_describe(made.kind, made.subject, made.texts)}",
                "Transcripts that hold it are withheld. If you publish an export, make it again.",
                f"`referee hide --off {made.number}` shows it again.",
            ]
        elif off is not None:
            if off not in [one.number for one in hidden.load(db).hidings]:
                raise UserError(f"nothing is hidden as number {off}; `referee hide` prints the list")
            hidden.remove(db, off)
            facts, lines = {"shown": off}, [f"Number {off} is no longer hidden."]
        else:
            listed = hidden.load(db).hidings
            facts = {"hidden": [one._asdict() for one in listed]}
            lines = [
                f"{h.number}  {utc(h.since)}  {_describe(h.kind, h.subject, h.texts)}  ({h.reason})"
                for h in listed
            ] or ["Nothing is hidden."]
    for line in [json.dumps(facts)] if as_json else lines:
        typer.echo(printable(line))


def _describe(kind: str, subject: str | None, texts: tuple[str, ...]) -> str:
    openings = [repr(text[:40] + "…" * (len(text) > 40)) for text in texts[:3]]
    where = {"game": "", "message": "in game "}.get(kind, "of player ")
    return " ".join([kind, *openings, *([where + subject] if subject else [])])
