from pathlib import Path
from typing import Annotated

import typer

from referee.cli.options import Json
from referee.cli.shell import printable
from referee.errors import UserError
from seats.cli.reporting import Games, Quiet, Reporter, Transcripts


def host(
    config: Annotated[Path, typer.Argument(metavar="ROSTER.toml")],
    wallets: Annotated[
        bool, typer.Option("--wallets", help="Only make the missing keys, and print the wallets to fund.")
    ] = False,
    data: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="The referee's data directory, in place of the roster's."),
    ] = None,
    games: Games = 0,
    transcripts: Transcripts = None,
    quiet: Quiet = False,
    as_json: Json = False,
) -> None:
    """Keep the house's seats playing, on the referee's machine.

    They get and send their letters through a folder in the referee's data directory, and join again
    after every game. When a model gives no move, one from the bench stands in until it works again.
    """
    from referee.settings.files import load_toml
    from seats.client.wallet import Wallet, make_key
    from seats.house import hosting
    from seats.house.roster import Roster

    roster = load_toml(Roster, config)
    roster.data = data or roster.data
    if not wallets:
        hosting.host(roster, games, Reporter(quiet, as_json, transcripts))
        return
    if roster.wallet is None:
        raise UserError(f"{config} has no [wallet], so its players need no dollars")
    for name, player in roster.players.items():
        if (wallet := roster.wallet_of(player)) and player.key_file:
            make_key(player.key_file)
            typer.echo(printable(f"{Wallet(wallet, []).address}  {name}"))
