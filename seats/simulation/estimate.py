"""What the rest of a run will take, worked out without asking any model.

A model that has finished games in the folder is taken to go on as it did there. Any other is played by a
stand-in, which gets the real prompts and writes a set number of words.
"""

import re
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import astuple, dataclass, replace
from math import ceil
from os.path import commonprefix
from pathlib import Path
from random import Random

from referee.games.rules import Form
from seats.brains.brain import PLAYER_ORDERS, Brain, Question, Reply
from seats.brains.caching import marks_for
from seats.brains.factory import make_brain
from seats.brains.settings import BrainSettings
from seats.brains.usage import NO_USAGE, Bill, Usage, priced
from seats.simulation.cast import Cast
from seats.simulation.experiment import Experiment, Trial
from seats.simulation.folder import Contents
from seats.simulation.match import Match
from seats.simulation.run import bill_of

SAID, NOTED, THOUGHT = 80, 60, 40  # words that a stand-in writes in a turn
SHORTEST_HIT = 1024  # tokens, at most providers
SAMPLE = 20  # games in each arm, at least

_TOKEN = re.compile(r" ?[A-Za-z]{1,8}|[0-9]{1,3}| ?[^\sA-Za-z0-9]{1,2}|\s+")
_WORDS = "I think we should watch who changed their vote today, because that story does not add up.".split()  # noqa: SIM905


def count_tokens(text: str) -> int:
    """Near what a byte-pair tokenizer gives for English, keys and hashes."""
    return len(_TOKEN.findall(text))


def chatter(forms: Mapping[str, Form], seed: str, said: int, noted: int = 0, thought: int = 0) -> str:
    """A legal reply with that many words. Those said go to the table if they can, or else to two seats."""
    dice, first = Random(seed), next(iter(forms.values()))
    words: list[tuple[str, str, int]] = [("NOTES", "", noted), ("THOUGHT", "", thought)]
    if not first.picks and first.name != "NOTES":
        listeners = dice.sample(first.targets, min(2, len(first.targets))) or [""]
        words += [(first.name, to and f" {to}", said // len(listeners)) for to in listeners]
    blocks = [(name, "", dice.choice(form.targets)) for name, form in forms.items() if form.picks]
    blocks += [
        (name, to, " ".join(dice.choices(_WORDS, k=n))) for name, to, n in words if n and name in forms
    ]
    return "".join(f"[{name}{to}] {text} [/{name}]\n" for name, to, text in blocks or [("NOTES", "", "Hm.")])


class PrefixCache:
    """A provider that serves the longest prefix which a prompt shares with any earlier one."""

    def __init__(self) -> None:
        self._prompts: list[str] = []

    def hit(self, prompt: str) -> str:
        place = bisect(self._prompts, prompt)
        near = self._prompts[max(place - 1, 0) : place + 1]
        return max((commonprefix([prompt, other]) for other in near), key=len, default="")  # noqa: RUF071

    def add(self, prompt: str) -> None:
        self._prompts.insert(bisect(self._prompts, prompt), prompt)


class _StandIn:
    def __init__(self, settings: BrainSettings, caches: dict[str, PrefixCache]) -> None:
        self.model, self._settings, self._caches = settings.model_name, settings, caches
        self._persona = settings.persona_text

    def reply(self, question: Question, seconds: float) -> Reply:
        assert question.view
        prompt = question.prompt(self._persona)
        text = chatter(question.view.forms, question.view.key, SAID, NOTED, THOUGHT)
        whole, cached, written = PLAYER_ORDERS + prompt.text, 0, 0
        if self._settings.is_endpoint:
            cache = self._caches[self.model]
            cached = hit if (hit := count_tokens(cache.hit(whole))) >= SHORTEST_HIT else 0
            cache.add(whole)
            shared = count_tokens(PLAYER_ORDERS + prompt.shared)
            if shared >= SHORTEST_HIT and (self._settings.kind == "anthropic" or marks_for(self.model)):
                cached = min(cached, shared)
                written = shared - cached
        return Reply(text, self.model, usage=Usage(count_tokens(whole), cached, written, count_tokens(text)))


@dataclass(frozen=True, slots=True)
class Forecast:
    model: str
    seats: int
    usage: Usage
    uncached_dollars: float | None  # if the provider's cache never hits
    measured: bool  # from the model's own games, and not a stand-in's


def estimate(experiment: Experiment, out: Path) -> tuple[int, list[Forecast]]:
    """The games that are left, and what each model will take in them."""
    caches: dict[str, PrefixCache] = defaultdict(PrefixCache)

    def stand_in(settings: BrainSettings) -> Brain:
        return make_brain(settings) if settings.kind == "scripted" else _StandIn(settings, caches)

    cast, contents = Cast(experiment, stand_in), Contents(out, experiment)
    cast.follow(contents.identity)
    left = [trial for trial in experiment.trials() if trial.name not in contents.finished]
    cycle = len(experiment.every_brain) // len(experiment.plans)
    sample = left[: ceil(SAMPLE / cycle) * cycle * len(experiment.arm_options)]
    rehearsed, seats = Bill(), _seats(cast, sample)
    for trial in sample if seats else ():
        caches.clear()  # games share too short a prefix to matter
        match = Match(trial.name, *cast.seat(trial, lambda _: " ".join((_WORDS * NOTED)[:NOTED])))
        for request, reply in match.play_out():
            rehearsed.add(trial.name, request.actor.brain.model, reply.usage)

    done = [game for game in contents.usages if game in contents.finished]
    spent, played = bill_of(contents, cast, done), _seats(cast, list(map(Trial.named, done)))
    prices = {settings.model_name: settings.prices for settings in experiment.every_brain}
    forecasts = []
    for model, sampled in sorted(seats.items()):
        to_play, measured = sampled * len(left) / len(sample), model in spent.by_model
        if measured:
            usage = _scaled(spent.by_model[model], to_play / played[model])
        else:
            usage = priced(_scaled(rehearsed.by_model.get(model, NO_USAGE), to_play / sampled), prices[model])
        cold = priced(replace(usage, cached=0, cache_writes=0, dollars=None), prices[model])
        forecasts.append(Forecast(model, round(to_play), usage, cold.dollars, measured))
    return len(left), forecasts


def _seats(cast: Cast, trials: list[Trial]) -> Counter[str]:
    actors = (actor for trial in trials for actor in cast.seat(trial)[1].values())
    return Counter(actor.brain.model for actor in actors if not actor.scripted)


def _scaled(usage: Usage, times: float) -> Usage:
    given, cached, written, output, reasoning = (round(count * times) for count in astuple(usage)[:5])
    return Usage(given, cached, written, output, reasoning, usage.dollars and usage.dollars * times)
