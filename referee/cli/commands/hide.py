import time
from contextlib import closing
from pathlib import Path
from typing import Annotated, get_args

import typer

from referee.cli.options import DEFAULT_CONFIG, Config, Json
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
    data: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Use the games in this folder, such as a show's.")
    ] = None,
    as_json: Json = False,
    config: Config = DEFAULT_CONFIG,
) -> None:
    """Take a name, a message, notes, a game or some words off the site; list what is hidden; or undo it.

    It leaves the site at once, and an export when you next make one. A transcript that holds it is never
    changed: it is withheld, and its page and `referee audit` say so.
    """
    from referee.cli.output import report
    from referee.operations import hiding
    from referee.site.configuration import configuration_in, load_configuration
    from referee.store import database, hidden

    kinds = {name: name for name in get_args(hidden.Kind)}
    if off is not None and kind:
        raise UserError("--off takes only a number, from the list that `referee hide` prints")
    if (kind or reason or game) and not (kind in kinds and what and reason):
        raise UserError(f"write: referee hide {'|'.join(kinds)} WHAT --reason TEXT")
    facts: dict[str, object]
    context: dict[str, object] = {}
    file = (configuration_in(data) if data else load_configuration(config)).data / database.FILE_NAME
    database.connect(file, read_only=True).close()  # only the daemon may create or migrate it
    with closing(database.connect(file)) as db:
        if kind and what:
            made = hiding.hide(db, kinds[kind], what, reason, time.time(), game)
            covered, left = hiding.reach(db, made)
            facts = {"hidden": made._asdict(), "places": len(covered), "remain": [one.link for one in left]}
            context = {"made": made, "covered": covered, "left": left}
        elif off is not None:
            if off not in [one.number for one in hidden.load(db).hidings]:
                raise UserError(f"nothing is hidden as number {off}; `referee hide` prints the list")
            hidden.remove(db, off)
            facts = {"shown": off}
        else:
            facts = {"hidden": [one._asdict() for one in hidden.load(db).hidings]}
    report("hidden", facts, as_json, **context)
