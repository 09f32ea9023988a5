import shlex

from referee.cli.options import Real
from referee.signals import stop_on_signals


def rehearse(real: Real = False) -> None:
    """Run a local mail system and chain on which to try the operator's whole set-up.

    It runs no referee: you do, with the same commands as on a real machine. Ctrl-C ends it.
    """
    from referee.games import DEFAULT_GAME
    from referee.sandbox.rehearsal import prepare
    from referee.sandbox.world import local_site, make_lobby, open_world

    stop = stop_on_signals()
    with open_world(None, make_lobby(DEFAULT_GAME, True, {}), real=real, site=local_site(0)) as world:
        print(f"In another terminal:\n  . {shlex.quote(str(prepare(world)))}")
        print("Then: referee init, referee deploy, referee doctor and referee up.", flush=True)
        stop.wait()
