import json
from typing import Annotated

import typer

from referee.cli.options import DEFAULT_CONFIG, Config, Json
from referee.errors import UserError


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
    import time

    from referee.chain.interface import Key, Stray
    from referee.chain.payment import checksum
    from referee.money import dollars, read_dollars
    from referee.operations import refund as refunds
    from referee.operations.requests import requests
    from referee.settings.referee import load_settings

    if [tx, amount, ref].count(None) != 2 or (wallet is None) == (tx is None):
        raise UserError("give --tx HASH, or WALLET --dollars AMOUNT, or WALLET --ref REF")
    try:
        wallet = None if wallet is None else checksum(wallet.strip())
        units = 0 if amount is None else read_dollars(amount)
    except ValueError as error:
        raise UserError(str(error)) from None
    tx = None if tx is None else refunds.hash_of(tx, "--tx")
    ref = None if ref is None else refunds.hash_of(ref, "--ref")
    settings = load_settings(config)
    if settings.chain is None:
        raise UserError(f"{config} has no [chain] section, so there is no pot")
    with requests(settings) as db:
        pot = refunds.open_pot(settings.chain)
        if wallet and ref:
            units = refunds.return_waiting(db, pot, Key(wallet, ref), time.time())
        else:
            wallet, units = stray = refunds.stray_in(pot, tx) if tx else Stray(wallet or "", units)
            refunds.return_surplus(db, settings.chain, pot, stray, tx)
    said = f"The next ticks send {dollars(units)} to {wallet}."
    typer.echo(json.dumps({"wallet": wallet, "amount": units}) if as_json else said)
