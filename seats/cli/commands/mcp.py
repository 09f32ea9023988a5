from pathlib import Path
from typing import Annotated

import typer


def mcp(config: Annotated[Path, typer.Argument(metavar="[SEAT.toml]")] = Path("seat.toml")) -> None:
    """Offer a seat to an agent as MCP tools, on standard input and output.

    The tools are join, wait_for_letter, move, reply, status and leave. The seat pays and answers PING by
    itself, and the agent never sees the wallet's key or the mail password.
    The file's [brain] is not used.
    """
    from referee.settings.files import load_toml
    from seats.client.settings import SeatSettings
    from seats.mcp.server import make_server

    make_server(config, load_toml(SeatSettings, config)).run()
