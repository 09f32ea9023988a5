from referee.cli.options import DEFAULT_CONFIG, Config, Verbose
from referee.cli.shell import start_logging
from referee.signals import stop_on_signals


def tick(config: Config = DEFAULT_CONFIG, verbose: Verbose = False) -> None:
    """Do all that is due, then exit.

    Reads the mail and the chain, closes turns, and sends letters and transactions. It prints nothing
    when all is well, and leaves the work to another referee process if one is running.
    """
    import structlog

    from referee.daemon import running
    from referee.daemon.lock import Busy
    from referee.operations.alerts import watch_for_owner
    from referee.settings.referee import load_settings

    start_logging(verbose)
    stop = stop_on_signals()
    try:
        with running.open_daemon(load_settings(config)) as daemon:
            watch_for_owner(daemon)
            running.catch_up(daemon, stop)
    except Busy as busy:
        structlog.get_logger().info("tick_skipped", reason=str(busy))
