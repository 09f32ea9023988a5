import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from referee.errors import UserError
from referee.record.analysis import corpus
from referee.record.analysis.corrections import read_corrections
from tests.fixtures.programs import need
from tests.record.analysis.games import island, summary

TALK = [(4, "A", "C", "I won’t vote for you."), (4, "B", "C", "You’re safe with me.")]
RULING = (
    '[[correction]]\ngame = "one"\nround = {}\nby = "{}"\nagainst = "{}"\nkind = "{}"\nreason = "a joke"\n'
)


def referee(*words):
    return subprocess.run([sys.executable, "-m", "referee", *map(str, words)], capture_output=True, text=True)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "one.json").write_text(json.dumps(island(talk=TALK)))
    return tmp_path


def test_findings_come_as_json_and_other_files_are_named_and_skipped(folder):
    (folder / "list.json").write_text("[1, 2]")
    (folder / "notes.txt").write_text("not a candidate")
    shutil.copy(folder / "one.json", folder / "twin.json")
    run = referee("analyze", folder, "--json")
    (game,) = json.loads(run.stdout)["games"]
    assert (game["id"], game["loyal_pairs"], game["silent"]) == ("one", [["A", "B"]], list("CDEF"))
    assert game["betrayals"][0] == {
        "round": 4, "by": "A", "against": "C", "kind": "hard", "quote": "I won’t vote for you.", "voted": "C",
    }  # fmt: skip
    assert [name in run.stderr for name in ("list.json", "twin.json", "notes.txt")] == [True, True, False]
    assert run.returncode == 0


def test_nothing_to_analyse_is_one_line(tmp_path):
    run = referee("analyze", tmp_path)
    assert (run.returncode, run.stdout, run.stderr.count("\n")) == (1, "", 1)


def test_workers_find_what_one_process_finds(folder, monkeypatch):
    (folder / "two.json").write_text(json.dumps(island(id="two")))
    alone = corpus.gather([folder], {})
    monkeypatch.setattr(corpus, "FILES_A_WORKER", 1)
    assert corpus.gather([folder], {}) == alone


def test_a_correction_overrules_and_both_are_shown(folder):
    rulings = RULING.format(4, "A", "C", "none") + RULING.format(1, "B", "F", "hard")
    (folder / "rulings.toml").write_text(rulings.replace("\n", "\r\n"), encoding="utf-8-sig")
    run = referee(
        "analyze", folder, "--json", "--corrections", folder / "rulings.toml", "--html", folder / "r.html"
    )
    found = json.loads(run.stdout)
    (game,) = found["games"]
    assert [(b["round"], b["by"]) for b in game["betrayals"]] == [(1, "B"), (4, "B")]
    assert [(c["found"], c["ruled"]) for c in game["corrections"]] == [("hard", None), (None, "hard")]
    assert (game["blindsides"], found["trends"][0]["rounds"][0]["hard"]["value"]) == ([], 1 / 6)
    assert "<s>hard</s></td><td><b>none</b>" in (folder / "r.html").read_text()


@pytest.mark.parametrize(
    ("rulings", "cause"),
    [
        (RULING.format(1, "A", "C", "none"), "overrules nothing"),
        (RULING.format(4, "F", "C", "soft"), "fits no ballot"),
        (RULING.format(1, "A", "C", "hard"), "must be against F"),
        (RULING.format(4, "A", "C", "soft") * 2, "given twice"),
        (RULING.format(4, "A", "C", "mild"), r"correction\[0\].kind"),
        ("[[correction", "not valid TOML"),
    ],
)
def test_a_correction_that_does_not_fit_is_refused(folder, rulings, cause):
    (folder / "rulings.toml").write_text(rulings)
    with pytest.raises(UserError, match=cause):
        corpus.gather([folder], read_corrections(folder / "rulings.toml"))


def test_players_text_stays_text_on_the_terminal_and_the_page(folder):
    from playwright.sync_api import sync_playwright

    chromium = need(shutil.which("chromium"), "Chromium")
    text = "<img src=x>\x1b[31m"
    game = island(talk=[(4, "A", "C", f"{text}, you're safe with me.")], model=text)
    game["seats"]["A"]["name"] = text
    (folder / "one.json").write_text(json.dumps(game))
    run = referee("analyze", folder, "--html", folder / "report.html")
    assert "\x1b" not in run.stdout
    assert "hard  A told C" in run.stdout
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page(
            viewport={"width": 390, "height": 800}
        )
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto((folder / "report.html").as_uri())
        assert (len(requests), page.locator("img").count()) == (1, 0)
        assert "<img src=x>" in page.locator("q").inner_text()
        assert page.locator("svg.rounds rect.hard").last.bounding_box()["height"] > 20
        assert page.evaluate("document.documentElement.scrollWidth") <= 390


@pytest.mark.parametrize("game", ["island", "mafia"])
def test_simulated_games_read_the_same_without_their_events(tmp_path, game):
    options = ["--game", game, "--games", "12", "--seed", "1", "--out", tmp_path]
    subprocess.run([sys.executable, "-m", "seats", "simulate", *options], check=True, capture_output=True)
    games = corpus.gather([tmp_path], {}).games
    assert len(games) == 12
    assert {betrayal.kind for each in games for betrayal in each.findings.betrayals} == {"hard", "soft"}
    for each in games:
        bare = json.loads(Path(each.file).read_bytes())
        for turn in bare["turns"]:
            del turn["events"]
        assert summary(bare).votes == each.summary.votes
