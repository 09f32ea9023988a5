import json
import time
from dataclasses import asdict
from typing import Annotated

import typer

from referee.cli.options import DEFAULT_CONFIG, Config, Json
from referee.cli.shell import printable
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
    from referee.operations import banning, requests
    from referee.protocol.letters import utc
    from referee.settings.referee import load_settings
    from referee.store import bans

    if who is None and (off or reason):
        raise UserError("name an address, a domain or a wallet")
    facts: dict[str, object]
    with requests.requests(load_settings(config)) as db:
        if who is None:
            listed = bans.everything(db)
            facts = {"bans": [asdict(one) for one in listed]}
            lines = [f"{utc(b.since)}  {b.kind:7}  {b.who}  {b.reason}" for b in listed] or [
                "Nobody is banned."
            ]
        elif off:
            facts = {"lifted": banning.lift(db, who)}
            lines = [f"The ban on {facts['lifted']} is lifted."]
        else:
            made, waiting, playing = banning.ban(db, who, reason, time.time())
            facts = {"banned": asdict(made), "waiting": waiting, "playing": playing}
            lines = [f"Banned the {made.kind} {made.who}. `referee ban --off {made.who}` lifts it."]
            if waiting:
                lines += [f"Players waiting: {waiting}. The next tick lets them go, and returns any stakes."]
            if playing:
                lines += [f"Players in a game: {playing}. They finish it, and are paid."]
    for line in [json.dumps(facts)] if as_json else lines:
        typer.echo(printable(line.rstrip()))
