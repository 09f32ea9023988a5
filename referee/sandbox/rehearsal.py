"""A mail system and a chain with no referee on them, for an operator to set one up."""

import shlex
from pathlib import Path
from typing import Any

from referee.chain.deploy import created_at
from referee.chain.key import KEY_VARIABLE
from referee.sandbox.cast import cast
from referee.sandbox.world import World
from referee.settings.files import PREFIX
from referee.settings.writing import create


def prepare(world: World) -> Path:
    """Gives a shell script that enters an empty home, and points every `referee` command at this world."""
    chain = world.chain
    assert chain
    operator = chain.new_wallet(dollars=0, gas=True)
    chain.settings.pot = created_at(operator.address, 0)  # where `deploy` will put it
    for name, brain in cast(world.lobby.table_options.seats).items():
        world.player(name, brain)
    world.player("You", lobby="practice")

    sections: dict[str, dict[str, Any]] = {
        "mail": {"url": world.folder.as_uri()}
        | world.settings.mail.model_dump(mode="json", exclude_none=True),
        "chain": chain.settings.model_dump(mode="json", exclude_defaults=True, exclude={"pot", "key_file"}),
        "site": world.settings.site.model_dump(mode="json", exclude_defaults=True),
    }
    variables = {KEY_VARIABLE: f"0x{bytes(operator.key).hex()}"} | {
        f"{PREFIX}{section}__{name}".upper(): str(value)
        for section, values in sections.items()
        for name, value in values.items()
        if not isinstance(value, dict | list)
    }
    (home := world.folder / "home").mkdir()
    lines = [f"export {name}={shlex.quote(value)}" for name, value in variables.items()]
    create(
        script := world.folder / "enter.sh", "\n".join([*lines, f"cd {shlex.quote(str(home))}", ""]), 0o600
    )
    return script
