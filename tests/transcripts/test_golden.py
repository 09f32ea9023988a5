"""A golden transcript for each version of each game's rules, named GAME-VERSION.json, and for each format.

Never write one again. If one stops agreeing, the change that did it needs a new version of the rules.
"""

import json
import re
from pathlib import Path

import pytest

from referee.games import VERSIONS
from referee.record.audit.auditor import Auditor
from referee.record.audit.replay import replay
from referee.record.audit.verdict import Check

HERE = Path(__file__).parent
GOLDEN = sorted(HERE.glob("*.json"))
PAGE = (HERE.parents[1] / "docs" / "reference" / "transcript.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("game", VERSIONS, ids=lambda game: f"{game.name}-{game.rules}")
def test_each_version_of_the_rules_has_a_decided_game(game):
    transcript = json.loads((HERE / f"{game.name}-{game.rules}.json").read_bytes())
    assert (transcript["game"], transcript["rules"], transcript["cancelled"]) == (game.name, game.rules, None)


@pytest.mark.parametrize("file", GOLDEN, ids=lambda file: file.stem)
class TestEach:
    def test_it_still_audits(self, file):
        assert Auditor().audit(file).problem is None

    def test_it_is_still_sealed_to_the_same_bytes(self, file):
        game = replay(file.read_bytes(), Check())
        assert game.sealed_hash == game.hash

    def test_the_manuals_own_code_gives_its_id_draw_and_receipts(self, file):
        names, transcript = {}, json.loads(file.read_bytes())
        exec(re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1], names)
        assert names["check"](transcript) == transcript["turns"][-1]["receipt"]

    def test_the_manual_names_each_field_and_event(self, file):
        transcript = json.loads(file.read_bytes())
        turns = transcript["turns"]
        events = transcript["events"] + [event for turn in turns for event in turn["events"]]
        names = {*transcript, *transcript["seats"]["A"], *(name for turn in turns for name in turn)}
        names |= {name for event in events for name in (event["kind"], *event["facts"])}
        assert {name for name in names if f"`{name}`" not in PAGE} == set()
