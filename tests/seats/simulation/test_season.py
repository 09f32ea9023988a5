"""Seasons of several models: fairness, long-term notes, cost, and folders of the first release."""

import csv
import json
import shutil
import subprocess
import sys
from collections import Counter
from hashlib import sha256
from itertools import count, cycle
from pathlib import Path
from threading import Event

import pytest

from seats.brains.settings import BrainSettings
from seats.simulation.estimate import estimate
from seats.simulation.experiment import Experiment
from seats.simulation.run import Run
from tests.seats.brains.caches import CachingModel
from tests.seats.brains.provider import completion, legal_reply, provider, refusal, text_of
from tests.seats.simulation.test_run import ARMS, SHORT, transcripts
from tests.seats.simulation.test_simulate import command, simulate

FORMAT_1 = Path(__file__).with_name("format_1")
UNBROKEN_IN_FORMAT_1 = "8e292ca862232030283f4fed74e4602771b4fd4b291f0f78b6086a40d4078025"
FORMAT_2 = Path(__file__).with_name("format_2")
UNBROKEN_IN_FORMAT_2 = "afd22c108b1daacbc6654a9662d2d69c5b44b2b64e7a5084b12c105f4143ca5c"
ONE_DAY = {"seats": 7, "days": 1}
PRICES = {"input": 2, "cached": 0.2, "output": 10}


def season(server, models, prices=None, **settings):
    brains = [
        BrainSettings(kind="openai", base_url=server.url, model=f"m{n}", prices=prices) for n in range(models)
    ]
    return Experiment(brains=brains, **settings)


def records(folder):
    return [json.loads(data) for data in transcripts(folder).values()]


def test_ten_models_play_a_season_are_killed_resume_and_get_a_leaderboard(tmp_path):
    model, asked, halfway = CachingModel(said=20), count(), Event()

    def answer(request):
        if next(asked) == 150:
            halfway.set()
        return model(request)

    with provider(answer) as server:
        brains = "".join(
            f'[[brains]]\nkind = "openai"\nbase_url = "{server.url}"\nmodel = "M{n}"\n'
            f"prices = {{ input = {n + 1}, cached = 0.1, output = 10 }}\n"
            for n in range(10)
        )
        (file := tmp_path / "season.toml").write_text(
            f'game = "mafia"\ngames = 10\noptions.days = 2\n{brains}'
        )
        words = ("seats", "simulate", file, "--out", out := tmp_path / "out")
        with subprocess.Popen([sys.executable, "-m", *words]) as process:
            assert halfway.wait(120)
            process.kill()
        assert len(transcripts(out)) < 10
        done, report = command(*words), json.loads(simulate(out, file).stdout)
    assert done.returncode == 0 and len(server.requests) <= report["replies"] + 32
    rated = {seat["model"] for game in records(out) if game["winners"] for seat in game["seats"].values()}
    assert "95% interval" in done.stdout and done.stdout.count("$") == 11
    assert done.stdout.count(" to ") == len(rated)  # a draw rates nobody

    with (out / "usage.csv").open() as usage:
        by_game = list(csv.DictReader(usage))
    assert len(by_game) == 10 * 8 and len(report["models"]) == 10
    for row in report["models"]:
        used, price = row["usage"], int(row["model"][1:]) + 1
        cost = (used["input"] - used["cached"]) * price + used["cached"] * 0.1 + used["output"] * 10
        assert used["dollars"] == pytest.approx(cost / 1e6) and used["cached"] > 0
        assert used["input"] == sum(int(game["input"]) for game in by_game if game["model"] == row["model"])
        assert row["seats"] == 8
        assert row["low"] < row["skill"] < row["high"] if row["model"] in rated else row["skill"] is None
    roles = Counter((seat["model"], seat["role"]) for game in records(out) for seat in game["seats"].values())
    each = {"citizen": 4, "mafia": 2, "cop": 1, "doctor": 1}
    assert roles == {(f"M{n}", role): times for n in range(10) for role, times in each.items()}
    assert command("referee", "audit", *out.glob("*.json")).returncode == 0


def test_arms_stay_paired_when_the_pool_is_larger_than_the_table(tmp_path):
    with provider(CachingModel(said=2)) as server:
        Run(season(server, 5, games=5, arms=ARMS, options=SHORT), tmp_path).play()
    public, secret = records(tmp_path)[:5], records(tmp_path)[5:]
    assert [game["seats"] for game in public] == [game["seats"] for game in secret]
    assert len({(code, seat["model"]) for game in public for code, seat in game["seats"].items()}) == 15


def test_long_term_notes_follow_each_player_through_a_pause(tmp_path):
    def answer(request):
        if "The game is over" not in (prompt := text_of(request)):
            return completion(legal_reply(request))
        earlier = prompt.partition("YOUR NOTES FROM EARLIER GAMES\n| ")[2].partition("\n")[0]
        return completion(f"[NOTES] {earlier or request['model']}+ [/NOTES]")

    credit = count()
    with provider(lambda request: answer(request) if next(credit) != 60 else refusal(402, "Pay")) as server:
        experiment = season(server, 9, game="mafia", games=4, options=ONE_DAY, long_term_notes=True)
        assert Run(experiment, tmp_path).play().paused
        assert Run(experiment, tmp_path).play().games == 4
    played = Counter()
    for game in records(tmp_path):
        for seat in game["seats"].values():
            model = seat["model"]
            assert seat["memory"] == (model + "+" * played[model] if played[model] else "")
            played[model] += 1
    assert command("referee", "audit", *tmp_path.glob("*.json")).returncode == 0


def test_a_budget_in_dollars_goes_by_the_providers_cost(tmp_path):
    with provider(CachingModel(cost=0.25)) as server:
        run = Run(season(server, 2, PRICES, games=4, options=SHORT, budget="$2"), tmp_path)
        assert "the budget of $2.00 is spent" in run.play().paused
    assert run.bill.total.dollars == 2 == len(server.requests) / 4


def test_a_budget_in_dollars_stops_at_a_model_with_no_price_and_prices_then_cover_its_past(tmp_path):
    with provider(CachingModel()) as server:
        paused = Run(season(server, 1, options=SHORT, budget="5usd"), tmp_path).play()
        assert "m0 reports no cost" in paused.paused and paused.replies == 1
        run = Run(season(server, 1, {"input": 1, "output": 1}, options=SHORT, budget="5usd"), tmp_path)
        report = run.play()
    assert report.games == 1 and run.bill.total.dollars == pytest.approx(report.tokens / 1e6)


def test_a_try_that_gave_no_reply_stays_on_the_bill(tmp_path):
    answers = cycle([completion("", tokens=5000), refusal(402, "Pay")])
    with provider(lambda _: next(answers)) as server:
        experiment = season(server, 1, options=SHORT, concurrency=1)
        assert [Run(experiment, tmp_path).play().tokens for _ in "12"] == [5000, 10_000]


def test_a_prompt_that_the_server_cut_pauses_the_run(tmp_path):
    model = CachingModel()

    def short_of_context(request):
        status, body = model(request)
        body["usage"] = {"prompt_tokens": min(body["usage"]["prompt_tokens"], 1024)}
        return status, body

    with provider(short_of_context) as server:
        report = Run(season(server, 1, game="mafia"), tmp_path).play()
    assert "OLLAMA_CONTEXT_LENGTH" in report.paused and report.replies >= 8


def test_an_estimate_needs_no_key_asks_no_model_and_writes_nothing(tmp_path):
    (file := tmp_path / "study.toml").write_text(
        'games = 100\n[[brains]]\nkind = "openai"\nmodel = "m"\nbase_url = "http://127.0.0.1:1/v1"\n'
        'key_env = "UNSET_MODEL_KEY"\nprices = { input = 2, output = 10 }\n'
    )
    done = command("seats", "simulate", file, "--estimate", "--out", tmp_path / "out")
    assert done.returncode == 0 and "100 games" in done.stdout and "$" in done.stdout
    assert not (tmp_path / "out").exists()


def test_an_estimate_is_near_the_cost_and_then_goes_by_the_games_played(tmp_path):
    settings = {"game": "mafia", "options": ONE_DAY, "prices": PRICES}
    with provider(CachingModel(shortest=1024, noted=60)) as server:
        _, [guess] = estimate(season(server, 1, games=3, **settings), tmp_path)
        (run := Run(season(server, 1, games=3, **settings), tmp_path)).play()
        left, [measure] = estimate(season(server, 1, games=9, **settings), tmp_path)
    assert not guess.measured and guess.usage.input == pytest.approx(run.bill.total.input, rel=0.1)
    assert run.bill.total.dollars < guess.usage.dollars < guess.uncached_dollars
    assert (left, measure.measured, measure.seats) == (6, True, 42)
    assert measure.usage.dollars == pytest.approx(2 * run.bill.total.dollars)


def test_a_folder_of_the_first_release_resumes_to_the_transcripts_that_it_would_have_had(tmp_path):
    shutil.copytree(FORMAT_1 / "paused", out := tmp_path / "run")
    done = simulate(out, FORMAT_1 / "study.toml", REPLIES_LEFT="33")
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["tokens"] == 73 * 100
    assert sha256(b"".join(transcripts(out).values())).hexdigest() == UNBROKEN_IN_FORMAT_1


def test_a_folder_of_the_second_release_resumes_to_the_transcripts_that_it_would_have_had(tmp_path):
    shutil.copytree(FORMAT_2 / "paused", out := tmp_path / "run")
    done = simulate(out, FORMAT_2 / "study.toml", REPLIES_LEFT="76")
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["tokens"] == 128 * 100
    assert sha256(b"".join(transcripts(out).values())).hexdigest() == UNBROKEN_IN_FORMAT_2


def test_arms_may_differ_in_model_persona_or_notes_and_in_nothing_else(tmp_path):
    with provider(CachingModel(said=2, noted=2)) as server:
        brains = "brains = [{0}, {1}]".format
        m0, m1, m2 = (f'{{ kind = "openai", base_url = "{server.url}", model = "m{n}" }}' for n in range(3))
        (file := tmp_path / "study.toml").write_text(
            f'game = "mafia"\ngames = 2\noptions = {{ seats = 7, days = 1 }}\n{brains(m0, m1)}\n[arms.base]\n'
            f"[arms.model]\n{brains(m0, m2)}\n"
            '[arms.notes]\nlong_term_notes = ["m1"]\n[arms.persona]\npersonas = ["schemer"]\n'
        )
        done = simulate(out := tmp_path / "out", file)
    assert done.returncode == 0, done.stderr
    second = {game["experiment"]["arm"]: game for game in records(out) if game["experiment"]["pair"] == 2}
    assert second["base"]["experiment"]["varies"] == ["model", "persona", "notes"]

    def changes(arm):
        pairs = zip(second["base"]["seats"].values(), second[arm]["seats"].values(), strict=True)
        return {(old["model"], field) for old, new in pairs for field in old if old[field] != new[field]}

    assert changes("model") == {("m1", "model"), ("m1", "name"), ("m1", "player")}
    assert changes("notes") == {("m1", "memory")}
    assert changes("persona") == {("m0", "persona"), ("m1", "persona")}
    file.write_text(file.read_text().replace("schemer", "quiet"))
    assert "differs in: arms" in simulate(out, file).stderr


@pytest.mark.parametrize(
    ("arm", "cause"),
    [
        ({"brains": [{"strategy": "loyal"}]}, "as many brains"),
        ({"long_term_notes": ["nobody"]}, "only the models that play"),
        ({"personas": ["nobody"]}, "nobody"),
        ({"persona": "quiet"}, "in the options of mafia"),
    ],
)
def test_a_mistake_in_an_arm_is_named(arm, cause):
    with pytest.raises(ValueError, match=cause):
        Experiment(game="mafia", arms={"a": {}, "b": arm})
