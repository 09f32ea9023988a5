from enum import StrEnum
from typing import Annotated

import typer

from referee.cli.options import DEFAULT_CONFIG, Config


class Preset(StrEnum):
    BASE_SEPOLIA = "base-sepolia"
    BASE = "base"
    FREE = "free"


def init(
    preset: Annotated[
        Preset, typer.Option(help="Rehearse on Base Sepolia, take real dollars on Base, or use no chain.")
    ] = Preset.BASE_SEPOLIA,
    address: Annotated[
        str | None, typer.Option("--address", metavar="ADDRESS", help="The referee's own mailbox.")
    ] = None,
    url: Annotated[
        str | None,
        typer.Option("--url", metavar="URL", help="Its server: https://host for JMAP, or imaps://host."),
    ] = None,
    smtp_url: Annotated[str | None, typer.Option(metavar="URL", help="With IMAP: smtps://host.")] = None,
    user: Annotated[
        str | None, typer.Option(metavar="NAME", help="The login, if the secret is a password and no token.")
    ] = None,
    owner: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Where to mail each problem that needs you.")
    ] = None,
    rpc: Annotated[
        str | None, typer.Option(metavar="URL", help="A node other than Base's public one.")
    ] = None,
    keystore: Annotated[
        bool, typer.Option("--keystore", help="Encrypt the new key under REFEREE_KEYSTORE_PASSWORD.")
    ] = False,
    config: Config = DEFAULT_CONFIG,
) -> None:
    """Write a configuration and a roster of house seats, and make an operator key.

    It replaces no file. A key that is in secrets/ or in REFEREE_OPERATOR_KEY is used as it is.
    """
    from referee.chain.networks import NETWORKS
    from referee.cli.output import report
    from referee.operations.init import Wishes, create_referee, cron_line, names_example

    wishes = Wishes(NETWORKS.get(preset), address, url, smtp_url, user, rpc, keystore, owner)
    made = create_referee(config, wishes)
    facts = {"config": config, "is_default": config == DEFAULT_CONFIG, "cron_line": cron_line(config)}
    report("init", vars(wishes) | vars(made) | facts, names_example=names_example(made.settings.mail))
