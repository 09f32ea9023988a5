"""Writes the manual's pages of settings and commands from the code's own descriptions.

python -m tests.manual.reference
"""

import json
from pathlib import Path
from typing import get_args, get_origin

import typer
from pydantic import BaseModel
from pydantic_core import to_jsonable_python

import referee.cli.commands
import seats.cli.commands
from referee.cli.shell import application
from referee.mail.settings import MailSettings
from referee.settings.referee import Settings
from referee.settings.site import SiteSettings
from seats.brains.settings import BrainSettings
from seats.client.settings import SeatSettings, WalletSettings
from seats.house.roster import Roster
from seats.simulation.experiment import Experiment

FOLDER = Path(__file__).parents[2] / "docs" / "reference"
GENERATED = "<!-- Written from the code by: python -m tests.manual.reference -->"
SETTINGS = """# Settings

Settings are TOML, and a path is relative to its file. Each default is in brackets. A game's own options are
under [Games](games.md#options). A seat's `mail`, and a roster's `site` and `wallet`, are sections
like those above them.
"""
COMMANDS = """# Commands

`--help` after a command explains its options. `--version` before one prints the version.
"""
FILES = {
    "referee.toml": Settings,
    "A seat's file": SeatSettings,
    "A brain": BrainSettings,
    "A roster": Roster,
    "An experiment": Experiment,
}
# Sections that several files have, and the file under which each is listed.
LISTED_ONCE = {
    MailSettings: Settings,
    SiteSettings: Settings,
    WalletSettings: SeatSettings,
    BrainSettings: None,
}


def section_of(kind):
    """The model behind an annotation, if there is one."""
    if isinstance(kind, type) and not get_origin(kind) and issubclass(kind, BaseModel):
        return kind
    return next(filter(None, map(section_of, get_args(kind))), None)


def entry(name, field):
    assert field.description, f"the setting {name} has no description"
    default = None if field.is_required() or field.default_factory else to_jsonable_python(field.default)
    shown = (
        " (required)"
        if field.is_required()
        else ""
        if default in (None, [], {})
        else f" ({json.dumps(default)})"
    )
    return f"- `{name}`{shown}: {field.description.rstrip('.')}."


def listing(model, file, path=()):
    sections = []
    for name, field in model.model_fields.items():
        inner = section_of(field.annotation)
        if inner is None or LISTED_ONCE.get(inner, file) is not file:
            yield entry(name, field)
        else:
            sections.append(
                ((*path, name, "NAME") if get_origin(field.annotation) is dict else (*path, name), field)
            )
    for place, field in sections:
        table = f"[{'.'.join(place)}]"
        yield f"\n### {f'[{table}]' if get_origin(field.annotation) is list else table}\n"
        yield from listing(section_of(field.annotation), file, place)


def settings_page():
    lines = [SETTINGS.rstrip()]
    for title, model in FILES.items():
        lines += [f"\n## {title}\n", *listing(model, model)]
    return "\n".join([*lines, "", GENERATED, ""])


def commands_page():
    lines = [COMMANDS.rstrip()]
    for program, package in (("referee", referee.cli.commands), ("seats", seats.cli.commands)):
        lines.append(f"\n## {program}\n")
        for name, command in typer.main.get_command(application("", package)).commands.items():
            arguments = [p.name.upper() for p in command.params if p.param_type_name == "argument"]
            summary = " ".join(command.help.partition("\n\n")[0].split())
            lines.append(f"- `{' '.join([program, name, *arguments])}`: {summary}")
    return "\n".join([*lines, "", GENERATED, ""])


PAGES = {"settings.md": settings_page, "commands.md": commands_page}

if __name__ == "__main__":
    for name, page in PAGES.items():
        (FOLDER / name).write_text(page(), encoding="utf-8")
