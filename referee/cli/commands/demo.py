from typing import Annotated

import typer

from referee.cli.options import Data, Game, Json, Options, Real
from referee.cli.shell import narrate, start_logging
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
    from referee.cli.output import report
    from referee.games import DEFAULT_GAME
    from referee.sandbox.demo import play_demo
    from referee.sandbox.world import game_options

    start_logging()
    options = game_options(option)
    facts = play_demo(
        game or DEFAULT_GAME, data, narrate, stop_on_signals(), real=real, by_mail=by_mail, options=options
    )
    report("demo", facts, as_json, mail=facts.pop("mail"))
