from typing import Annotated

import typer

from referee.cli.options import DEFAULT_CONFIG, Config, Json


def refund(
    wallet: Annotated[
        str | None, typer.Argument(help="Where the money goes, with --dollars or --ref.", show_default=False)
    ] = None,
    tx: Annotated[
        str | None,
        typer.Option(metavar="HASH", help="A plain transfer to the pot: send it back to its sender."),
    ] = None,
    amount: Annotated[
        str | None, typer.Option("--dollars", metavar="AMOUNT", help="Send this much of the pot's surplus.")
    ] = None,
    ref: Annotated[
        str | None,
        typer.Option(
            "--ref", metavar="REF", help="Send what is at the deposit address of a lost invitation."
        ),
    ] = None,
    as_json: Json = False,
    config: Config = DEFAULT_CONFIG,
) -> None:
    """Send back money that was sent straight to the pot. It can touch no stake."""
    from referee.cli.output import report
    from referee.operations.refund import refund

    wallet, units = refund(config, wallet, tx, amount, ref)
    report("refund", {"wallet": wallet, "amount": units}, as_json)
