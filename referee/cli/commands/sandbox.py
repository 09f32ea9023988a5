import shlex
import sys
from contextlib import nullcontext
from typing import Annotated

import typer

from referee.cli.options import Data, Game, Json, Options, Real
from referee.cli.shell import narrate, start_logging
from referee.errors import UserError
from referee.signals import stop_on_signals

LAST_COLLECTION = 5  # seconds for players to fetch their results, before the mail server goes


def sandbox(
    game: Game = None,
    agents: Annotated[int, typer.Option(min=0, help="Seats to leave free. Bots take the rest.")] = 1,
    free: Annotated[bool, typer.Option("--free", help="A lobby with no stake, and so no chain.")] = False,
    real: Real = False,
    data: Data = None,
    games: Annotated[int, typer.Option(min=0, help="Stop after this many games. 0 is never.")] = 0,
    stay: Annotated[
        bool | None,
        typer.Option(
            "--stay/--no-stay",
            help="Keep the chain and the site up after the last game.  "
            "[default: in a terminal, or with --agents 0]",
        ),
    ] = None,
    port: Annotated[
        int, typer.Option(min=0, max=65_535, help="The site's port on this machine; 0 picks one.")
    ] = 0,
    option: Options = None,
    as_json: Json = False,
) -> None:
    """Run a local referee with bots, and a seat free for your agent.

    It needs no account and no money: your seat gets a mailbox and a wallet of test dollars. It prints
    how to connect, then tells each game as it goes, until Ctrl-C. With --real, any JMAP or IMAP client
    can use the mailbox. A turn lasts two minutes at most, and one in a game whose turns may not close early:
    see --option turn_seconds.
    """
    from referee.cli.output import report
    from referee.games import DEFAULT_GAME, find_game
    from referee.sandbox.cast import cast
    from referee.sandbox.guests import guests
    from referee.sandbox.refereeing import run_referee
    from referee.sandbox.world import game_options, local_site, make_lobby, open_world

    start_logging()
    game = game or DEFAULT_GAME
    pace = {"quiet_seconds": 0, "turn_seconds": 120 if find_game(game).closes_early else 60}
    lobby = make_lobby(game, not free, pace | game_options(option))
    if agents > (size := lobby.table_options.seats):
        raise UserError(f"--agents is at most {size}, the seats at this table")
    stop = stop_on_signals()
    with open_world(data, lobby, real=real, site=local_site(port)) as world, world.site():
        players = [world.player(name, brain) for name, brain in cast(size - agents).items()]
        facts = guests(world, agents)
        with world.bots(players, games) if players else nullcontext() as bots:
            report("sandbox", facts, as_json)
            transcripts = run_referee(world, narrate, stop, games, bots)
        if real:
            stop.wait(LAST_COLLECTION)
        world.keep_mail()
        narrate(f"The transcripts and the mails are in {shlex.quote(str(world.folder))}")
        if stay is None:
            stay = sys.stderr.isatty() or not agents
        if stay and not stop.is_set():
            if world.chain:
                transcript = shlex.quote(str(transcripts[-1]))
                narrate(f"Check the payout: referee audit {transcript} --rpc {world.chain.settings.rpc}")
            narrate(f"The site stays at {world.settings.site.url} until Ctrl-C.")
            stop.wait()
