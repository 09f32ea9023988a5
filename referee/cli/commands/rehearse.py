import shlex

from referee.cli.sandbox_options import Real, stop_on_leaving


def rehearse(real: Real = False) -> None:
    """Run a local mail system and chain on which to try the operator's whole set-up.

    It runs no referee: you do, with the same commands as on a real machine. Ctrl-C ends it.
    """
    from referee.games import DEFAULT_GAME
    from referee.sandbox.rehearsal import prepare
    from referee.sandbox.world import make_lobby, open_world

    stop = stop_on_leaving()
    with open_world(None, make_lobby(DEFAULT_GAME, True, {}), real=real, port=0) as world:
        print(f"In another terminal:\n  . {shlex.quote(str(prepare(world)))}")
        print('Then go on with `referee init`, as under "Rehearse" in docs/operating.md.', flush=True)
        stop.wait()
