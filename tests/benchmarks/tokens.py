"""Billed input tokens a reply, through the endpoint brain, beside TextArena's SecretMafia.

python -m tests.benchmarks.tokens [VENV]

Every seat is a stub that says 80 words when it may talk, and names a random legal seat when it must.
A cached token is billed as a tenth of one, and a token written to a marked cache as one and a quarter.
"""

import json
import sys
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from seats.brains.settings import BrainSettings
from seats.brains.usage import Prices, Usage, priced, total
from seats.simulation.estimate import PrefixCache, count_tokens
from seats.simulation.experiment import Experiment
from seats.simulation.run import Run
from tests.benchmarks.simulation import DEFAULT_VENV, install, result, start
from tests.seats.brains.caches import CachingModel
from tests.seats.brains.provider import provider

GAMES = 20
RIVAL_GAMES = 150
PRICES = Prices(input=1_000_000, cached=100_000, output=0)  # so that a dollar stands for a billed token


def ours(game, models=("stub",), kind="openai", **stub):
    """The usage, the replies, and each game's number of speeches."""
    with provider(CachingModel(delay=0.05, **stub)) as server, TemporaryDirectory() as out:
        brains = [BrainSettings(kind=kind, base_url=server.url, model=model) for model in models]
        run = Run(Experiment(game=game, games=GAMES, seed=1, brains=brains), Path(out))
        report = run.play()
        assert not report.paused, report.paused
        records = [json.loads(file.read_bytes()) for file in Path(out).glob("*.json")]
    speeches = [sum(m["name"] == "SAY" for turn in r["turns"] for m in turn["moves"]) for r in records]
    return run.bill.total, report.replies, speeches


def theirs(games, shortest=0):
    usages, cache = [], PrefixCache()
    for game in games:
        for prompt in game["prompts"]:
            hit = count_tokens(cache.hit(prompt))
            usages.append(Usage(count_tokens(prompt), hit if hit >= shortest else 0))
            cache.add(prompt)
    return total(usages), len(usages), [game["speeches"] for game in games]


def row(name, usage, replies, speeches, baseline=None):
    billed = per_reply(usage, replies)
    ratio = f"{billed / baseline:8.2f}" if baseline else ""
    counts = f"{fmean(speeches):8.0f} {usage.input / replies:7,.0f} {usage.cached / usage.input:7.0%}"
    print(f"  {name:58} {counts} {billed:7,.0f}{ratio}", flush=True)


def per_reply(usage, replies):
    return priced(usage, PRICES).dollars / replies


def matched(games, speeches):
    """For each of our games, an unused one of theirs that is nearest to it in speeches."""
    pool, chosen = list(games), []
    for count in speeches:
        chosen.append(min(pool, key=lambda game: abs(game["speeches"] - count)))
        pool.remove(chosen[-1])
    return chosen


def main():
    folder = Path(sys.argv[1]) if sys.argv[1:] else DEFAULT_VENV
    if not install(folder, "textarena"):
        sys.exit(f"TextArena could not be installed into {folder}")
    rival = result(start(folder, "prompts", RIVAL_GAMES))

    def compare(name, *brains, **stub):
        mine = ours("mafia", *brains, **stub)
        equal = theirs(matched(rival["like_ours"], mine[2]), stub.get("shortest", 0))
        row(name, *mine, per_reply(*equal[:2]))
        row("  TextArena, games as long", *equal)

    print(f"  {'':58} Speeches   Input  Cached  Billed   Ratio")
    print("Any prefix of a finished request is cached")
    row("TextArena, as it comes", *theirs(rival["default"]))
    compare("Mafia, one model (target 0.75)")
    compare("Mafia, a model for each seat (target 1.2)", [f"stub-{n}" for n in range(8)])
    compare("Mafia, one model that also writes 60 words of notes", noted=60)
    row("The Island, one model", *ours("island"))

    print("Nothing under 1,024 tokens is cached")
    compare("Mafia, any prefix", shortest=1024)
    compare("Mafia, OpenAI's breakpoints", ["gpt-5.6"], shortest=1024)
    compare("Mafia, Anthropic's marks", ["claude"], "anthropic", shortest=1024)
    row("The Island", *ours("island", shortest=1024))


if __name__ == "__main__":
    main()
