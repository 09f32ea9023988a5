import time
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from referee.cli.options import DEFAULT_CONFIG, Config, Verbose
from referee.cli.shell import printable, start_logging
from referee.errors import UserError


def site(
    context: typer.Context,
    data: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Show the games in this folder, such as a demo's.")
    ] = None,
    transcripts: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Show a folder of transcripts, with no database.")
    ] = None,
    export: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write the finished games as static pages, and stop.")
    ] = None,
    live: Annotated[bool, typer.Option("--live", help="With --export: the games in play too.")] = False,
    host: Annotated[str | None, typer.Option(help="Listen here.  [default: 127.0.0.1]")] = None,
    port: Annotated[
        int | None, typer.Option(min=0, max=65_535, help="Listen on this port; 0 picks one.  [default: 8000]")
    ] = None,
    config: Config = DEFAULT_CONFIG,
    verbose: Verbose = False,
) -> None:
    """Serve the spectator site: live games, the visitor vote, replays and records."""
    from referee.site import export as static
    from referee.site.configuration import configuration_for, configuration_in, load_configuration
    from referee.site.serving import serve

    start_logging(verbose)
    source = context.get_parameter_source("config")
    named = None if source and source.name == "DEFAULT" else config
    if live and (transcripts or not export):
        raise UserError("--live goes with --export, and a folder of transcripts has no game in play")
    if data and transcripts:
        raise UserError("give --data or --transcripts, not both")
    with ExitStack() as stack:
        if transcripts:
            configuration = stack.enter_context(configuration_for(transcripts, named, config))
        else:
            configuration = configuration_in(data, named) if data else load_configuration(config)
        if export:
            written = static.export(configuration, export, time.time(), live=live)
            typer.echo(printable(f"Wrote {written} files. Open {export / 'index.html'}"))
            return
        if host is not None:
            configuration.site.host = host
        if port is not None:
            configuration.site.port = port
        serve(configuration, lambda url: typer.echo(f"Serving {url}"))
