import shlex
from enum import StrEnum
from typing import Annotated

import typer

from referee.cli.options import DEFAULT_CONFIG, Config
from referee.cli.shell import printable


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
    from referee.operations.init import MAIL_VARIABLE, Wishes, create_referee, cron_line, names_example

    network = NETWORKS.get(preset)
    made = create_referee(config, Wishes(network, address, url, smtp_url, user, rpc, keystore, owner))
    lines = [f"Wrote {config} for {network.title if network else 'free games, with no chain'}."]
    if made.key_is_new:
        lines += [f"Made the operator key {made.key}. Keep a copy elsewhere: backups do not hold it."]
    elif made.operator:
        lines += [f"The operator key is the one already in {made.key or 'REFEREE_OPERATOR_KEY'}."]
    steps = (
        [f"Set `address` and `url` under [mail] in {config}."] if names_example(made.settings.mail) else []
    )
    steps += [f"Put the mailbox's token, password or API key in {made.mail_secret or MAIL_VARIABLE}."]
    named = "" if config == DEFAULT_CONFIG else f" --config {shlex.quote(str(config))}"
    if chain := made.settings.chain:
        steps += [
            f"Send ether for gas to {made.operator} on chain {chain.chain_id}.",
            f"referee deploy{named}",
        ]
    steps += [f"referee doctor{named}", f"referee up{named}"]
    lines += ["", "Next:", *(f"  {number}. {step}" for number, step in enumerate(steps, 1))]
    lines += ["", "To keep it all running, add this line with `crontab -e`:", cron_line(config)]
    if not made.mail_secret or keystore or (made.operator and not made.key):
        lines += ["Cron knows none of your REFEREE_ variables, so set them above that line."]
    for line in lines:
        typer.echo(printable(line))
