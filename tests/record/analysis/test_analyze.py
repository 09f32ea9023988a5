import csv
import json
import shutil
import subprocess
import sys
from itertools import product
from pathlib import Path

import pytest

from referee.errors import UserError
from referee.record.analysis import corpus
from referee.record.analysis.corrections import read_corrections
from referee.record.analysis.report import as_html, as_text
from referee.record.analysis.study import study
from tests.fixtures.programs import need
from tests.record.analysis.games import island, move, summary, turn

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
        "sure": True, "judge": None,
        "exchange": [{"seat": "A", "name": "TO", "to": "C", "text": "I won’t vote for you."}],
    }  # fmt: skip
    assert [name in run.stderr for name in ("list.json", "twin.json", "notes.txt")] == [True, True, False]
    assert run.returncode == 0


def test_a_huge_file_of_empty_lists_costs_only_itself(folder):
    (folder / "lists.json").write_text('{"format": 1, "turns": [' + "[]," * 10_000_000 + "[]]}")
    (folder / "zeros.json").write_text('{"format": 1, "turns": [' + "0," * 15_000_000 + "0]}")
    run = referee("analyze", folder, "--json")
    assert (run.returncode, len(json.loads(run.stdout)["games"])) == (0, 1)
    assert "over 200,000 objects and lists" in run.stderr and "over 1,000,000 values" in run.stderr


def test_a_dropped_move_is_noted(folder):
    (folder / "one.json").write_text(json.dumps(island(["AZ BC"])))
    run = referee("analyze", folder, "--json")
    (note,) = json.loads(run.stdout)["games"][0]["dropped"]
    assert note.startswith("turns[0].moves[0] was dropped") and note in run.stderr


def test_players_text_stays_text_in_a_spreadsheet(folder):
    game = island(talk=[(4, "C", "A", "Hello;=1+1\nB to A: hi"), (4, "A", "C", "=1+1, you're safe with me.")])
    game["seats"]["A"] = {"name": "\t@SUM(A1)", "model": "-2"}
    (folder / "one.json").write_text(json.dumps(game))
    referee("analyze", folder, "--csv", folder / "out.csv")
    with (folder / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = {row["finding"]: row for row in csv.DictReader(file)}
    assert rows.keys() == {"turncoat", "broken_bloc", "hard", "loyal_pair", "silent"}
    assert [rows["hard"][name] for name in ("by_name", "by_model", "quote", "exchange")] == [
        "' @SUM(A1)",
        "'-2",
        "'=1+1, you're safe with me.",
        "C to A: Hello;'=1+1 B to A: hi\nA to C: =1+1, you're safe with me.",
    ]


@pytest.mark.parametrize(
    ("games", "liars", "answer"),
    [
        (
            60,
            60,
            "0.0% in “public” and 11.1% in “secret”. A clear gap: “public” minus “secret” is -11.1 points",
        ),
        (4, 1, "2.8% in “secret”. No clear gap: “public” minus “secret” is -2.8 points"),
        (1, 1, "is -11.1 points (too few games for an interval)."),
        (4, 0, "is +0.0 points (-49.0 to +49.0)."),
    ],
)
def test_the_report_opens_with_who_played_and_the_answer(tmp_path, games, liars, answer):
    for arm, pair in product(("public", "secret"), range(games)):
        trial = {"name": "ballots", "arm": arm, "pair": pair}
        talk = TALK if arm == "secret" and pair < liars else ()
        game = island(talk=talk, id=f"{arm} {pair}", experiment=trial, model="scripted-loyal")
        (tmp_path / f"{arm}{pair}.json").write_text(json.dumps(game))
    found = study(corpus.gather([tmp_path], {}))
    who, answered, *rest = as_text(found, str).splitlines()
    gap = answered.rpartition(" is ")[2].rstrip(".")
    assert gap in next(line for line in rest if line.startswith("  Ballots that were hard"))
    assert as_html(found).count(f"“public” minus “secret” is {gap}") >= 2
    assert who.startswith("Scripts played every seat")
    assert answer in answered


def test_progress_is_told_file_by_file(folder):
    (folder / "list.json").write_text("[]")
    told = []
    corpus.gather([folder], {}, lambda *counts: told.append(counts))
    assert told == [(1, 2), (2, 2)]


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
            viewport={"width": 360, "height": 800}
        )
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto((folder / "report.html").as_uri())
        assert (len(requests), page.locator("img").count()) == (1, 0)
        assert "<img src=x>" in page.locator("q").inner_text()
        assert min(bar.bounding_box()["width"] for bar in page.locator(".bar svg").all()) > 270
        assert page.locator(".rounds .few rect.hard").last.bounding_box()["width"] > 200
        assert "only 1 game" in page.locator(".rounds .label").first.inner_text()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360


@pytest.mark.parametrize("game", ["island", "mafia"])
def test_simulated_games_read_the_same_without_their_events(tmp_path, game):
    options = ["--game", game, "--games", "12", "--seed", "1", "--out", tmp_path]
    subprocess.run([sys.executable, "-m", "seats", "simulate", *options], check=True, capture_output=True)
    games = corpus.gather([tmp_path], {}).games
    assert len(games) == 12
    assert any(each.findings.betrayals for each in games)
    for each in games:
        bare = json.loads(Path(each.file).read_bytes())
        for played in bare["turns"]:
            del played["events"]
        assert summary(bare).votes == each.summary.votes


def test_a_game_without_votes_gets_no_empty_tables(tmp_path):
    game = island([]) | {"turns": [turn(1, "talk", move("A", "SAY", "Hello."))]}
    (tmp_path / "one.json").write_text(json.dumps(game))
    found = study(corpus.gather([tmp_path], {}))
    for report in (as_text(found, str), as_html(found)):
        assert "No ballot was cast" in report
        assert not [
            word for word in ("Blindsides", "by round", "100 votes", "Loyal pairs:") if word in report
        ]


def test_talk_that_names_no_seat_by_its_key_is_pointed_out(tmp_path):
    talk = [(1, "B", "C", f"Vote Zed out, for reason {number}.") for number in range(10)]
    (tmp_path / "one.json").write_text(json.dumps(island(talk=talk)))
    assert "no message names a seat by its key" in referee("analyze", tmp_path).stderr


def test_the_tidy_tables_join_to_each_other_and_to_a_runs_replies(tmp_path):
    run, out = tmp_path / "run", tmp_path / "tables"
    options = ["--game", "mafia", "--games", "3", "--out", run]
    subprocess.run([sys.executable, "-m", "seats", "simulate", *options], check=True, capture_output=True)
    totals = json.loads(referee("analyze", run, "--json", "--tables", out).stdout)["totals"]
    tables = {}
    for name in ("games", "seats", "ballots", "messages"):
        with (out / f"{name}.csv").open(encoding="utf-8-sig", newline="") as file:
            tables[name] = list(csv.DictReader(file))

    def keys(rows, *names):
        return {tuple(str(row[name]) for name in names) for row in rows}

    replies = [json.loads(line) for line in (run / "replies.jsonl").read_text().splitlines()]
    replies = [reply for reply in replies if "turn" in reply]
    moves, move_keys = tables["ballots"] + tables["messages"], ("game", "turn", "seat", "model")
    assert tables["messages"] and keys(moves, *move_keys) <= keys(replies, *move_keys)
    assert keys(moves, "run", "game", "seat") <= keys(tables["seats"], "run", "game", "seat")
    assert keys(tables["seats"], "run", "game") == keys(tables["games"], "run", "game")
    assert (len(tables["games"]), len(tables["seats"])) == (3, 24)
    assert sum(row["move"] == "VOTE" for row in tables["ballots"]) == totals["ballots"]
    assert sum(row["broken_bloc"] == "True" for row in tables["ballots"]) == totals["broken_blocs"]
    assert {row["missed"] for row in tables["seats"]} == {"0"}
