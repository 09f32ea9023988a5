import re
from pathlib import Path

import pytest

from referee.games import GAMES
from referee.protocol.blocks import read_blocks
from tests.manual import reference

ROOT = Path(__file__).parents[2]
PAGES = [
    ROOT / "README.md",
    ROOT / "CHANGELOG.md",
    ROOT / "seats/SKILL.md",
    *sorted(ROOT.glob("docs/**/*.md")),
]


def test_the_readme_shows_a_real_letter_and_a_reply_that_stands():
    letter, reply = re.findall(r"(?s)```text \w+\n(.*?)```", (ROOT / "README.md").read_text("utf-8"))
    whole = (ROOT / "tests/letters/island-vote.txt").read_text("utf-8")
    assert [part for part in letter.split("…\n") if part not in whole] == []
    reading = read_blocks(reply + whole, "k7q2m9x4")
    assert ([block.name for block in reading.blocks], reading.dropped) == (["VOTE", "NOTES"], ())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_a_heading(page):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text("utf-8"))
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_readme_leads_to_every_page():
    linked = set(re.findall(r"\]\((docs/[^)#]*)", (ROOT / "README.md").read_text("utf-8")))
    assert {page.relative_to(ROOT).as_posix() for page in ROOT.glob("docs/**/*.md")} <= linked


@pytest.mark.parametrize("name", reference.PAGES)
def test_the_reference_is_what_the_code_describes(name):
    """To write it again: python -m tests.manual.reference"""
    assert (reference.FOLDER / name).read_text("utf-8") == reference.PAGES[name]()


def test_every_option_of_a_game_is_in_the_reference():
    page = (reference.FOLDER / "games.md").read_text("utf-8")
    options = {name for game in GAMES.values() for name in game.options.model_fields}
    assert {name for name in options if f"`{name}`" not in page} == set()


def test_every_file_that_the_architecture_names_is_there():
    named = re.findall(r"`([\w/]+\.py)`", (ROOT / "docs/architecture.md").read_text("utf-8"))
    assert named and [file for file in named if not any((ROOT / "referee").rglob(file))] == []
