import time
from typing import Annotated

import typer

from referee.cli.options import DEFAULT_CONFIG, Config, Json
from referee.errors import UserError


def ban(
    who: Annotated[
        str | None,
        typer.Argument(metavar="WHO", help="An address, domain or wallet. Without it, the bans are listed."),
    ] = None,
    reason: Annotated[str, typer.Option(metavar="TEXT", help="For your own list. No player sees it.")] = "",
    off: Annotated[bool, typer.Option("--off", help="Lift the ban.")] = False,
    as_json: Json = False,
    config: Config = DEFAULT_CONFIG,
) -> None:
    """Ban an address, a domain or a wallet; list the bans; or lift one.

    From the next tick a banned player cannot join, and its waiting stake goes home. A game in play finishes
    and is paid.
    """
    from referee.cli.output import report
    from referee.operations import banning, requests
    from referee.settings.referee import load_settings
    from referee.store import bans

    if who is None and (off or reason):
        raise UserError("name an address, a domain or a wallet")
    facts: dict[str, object]
    with requests.requests(load_settings(config)) as db:
        if who is None:
            facts = {"bans": bans.everything(db)}
        elif off:
            facts = {"lifted": banning.lift(db, who)}
        else:
            made, waiting, playing = banning.ban(db, who, reason, time.time())
            facts = {"banned": made, "waiting": waiting, "playing": playing}
    report("ban", facts, as_json)
