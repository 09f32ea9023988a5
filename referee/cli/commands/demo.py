import json
import shlex
from typing import Annotated

import typer

from referee.cli.options import Json
from referee.cli.sandbox_options import Data, Game, Options, Real, game_options
from referee.cli.shell import narrate
from referee.signals import stop_on_signals


def demo(
    game: Game = None,
    real: Real = False,
    data: Data = None,
    by_mail: Annotated[
        bool, typer.Option("--by-mail", help="Have every seat pay by mail. Otherwise one pays with gas.")
    ] = False,
    option: Options = None,
    as_json: Json = False,
) -> None:
    """Watch bots play one whole staked game.

    It needs no account, no money and no network. The bots run in a process of their own, and reach
    the referee only by signed mail and on chain. It fails unless the chain paid what the transcript says.
    """
    from referee.cli.logs import start_logging
    from referee.games import DEFAULT_GAME
    from referee.money import dollars
    from referee.sandbox.demo import play_demo

    start_logging(verbose=False)
    options = game_options(option)
    report = play_demo(
        game or DEFAULT_GAME, data, narrate, stop_on_signals(), real=real, by_mail=by_mail, options=options
    )
    if as_json:
        print(json.dumps({name: fact for name, fact in vars(report).items() if name != "mail"}, default=str))
        return
    paid = ", ".join(f"{seat} {dollars(units)}" for seat, units in report.paid.items())
    print(f"\nPaid on chain, as the transcript says: {paid}")
    print(f"The referee sent {report.mails_sent} mails. Deposits and payout used {report.gas_used:,} gas.")
    print(f"Transcript: {report.transcript}")
    print(f"Mails:      {report.mail}")
    print(f"Check it:   referee audit {shlex.quote(str(report.transcript))}")
