"""The free seats of a sandbox, and how an author's agent connects to one."""

from typing import Any

from referee.mail.maildir import maildir_of
from referee.sandbox.cyrus import Cyrus
from referee.sandbox.folder import REFEREE
from referee.sandbox.world import World, address_of


def guests(world: World, count: int) -> dict[str, Any]:
    names = ["You", *(f"You{number}" for number in range(2, count + 1))][:count]
    return {
        "referee": REFEREE,
        "lobby": world.lobby.game,
        "data": str(world.folder),
        "site": world.settings.site.url,
        "rpc": world.chain and world.chain.settings.rpc,
        "seats": [_guest(world, name) for name in names],
    }


def _guest(world: World, name: str) -> dict[str, Any]:
    config, address = world.player(name), address_of(name)
    facts: dict[str, object] = {"config": config, "address": address}
    if isinstance(world.post, Cyrus):
        jmap, imap = world.post.account(address), world.post.account(address, "imap")
        facts |= {"jmap": jmap.url, "token_file": jmap.secret_file}
        facts |= {"imap": imap.url, "smtp": imap.smtp_url, "password_file": imap.secret_file}
    else:
        facts["maildir"] = maildir_of(world.post.folder, address)
    if world.chain:
        facts |= {"wallet": world.wallets[address], "key_file": config.with_suffix(".key")}
    return {label: str(value) for label, value in facts.items()}
