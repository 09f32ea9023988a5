"""What replies take in tokens and dollars, added up by model and by game, and held to a budget."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field

from referee.money import DOLLAR, dollars

CHARACTERS_A_TOKEN = 4  # for brains that do not count their own
CACHE_WRITE_RATE = 1.25  # of the input price, at each provider that reports writes


@dataclass(frozen=True, slots=True)
class Usage:
    input: int = 0  # every token of the prompt, cached or not
    cached: int = 0  # of the input, read from the provider's cache
    cache_writes: int = 0  # of the input, written to it
    output: int = 0
    reasoning: int = 0  # of the output
    dollars: float | None = None  # None where neither the provider nor the settings give a price

    @property
    def tokens(self) -> int:
        return self.input + self.output

    def __add__(self, other: "Usage") -> "Usage":
        costs = [cost for cost in (self.dollars, other.dollars) if cost is not None]
        return Usage(
            self.input + other.input,
            self.cached + other.cached,
            self.cache_writes + other.cache_writes,
            self.output + other.output,
            self.reasoning + other.reasoning,
            round(sum(costs), 10) if costs else None,  # so that the order of a sum does not show
        )

    def __str__(self) -> str:
        return (
            f"{self.input:,} tokens in ({self.cached:,} cached), "
            f"{self.output:,} out ({self.reasoning:,} reasoning), {money(self.dollars)}"
        )

    @classmethod
    def guess(cls, prompt: str, reply: str, total: int = 0) -> Self:
        """For a brain that reports only a total, or nothing."""
        output = len(reply) // CHARACTERS_A_TOKEN
        total = total or len(prompt) // CHARACTERS_A_TOKEN + output
        return cls(input=max(total - output, 0), output=min(output, total))


NO_USAGE = Usage()


def money(amount: float | None) -> str:
    return "no price" if amount is None else dollars(int(round(amount * DOLLAR, -4 if amount >= 0.1 else -2)))


def total(usages: Iterable[Usage]) -> Usage:
    """Its cost is unknown if that of any part is."""
    parts = [usage for usage in usages if usage != NO_USAGE]
    summed = sum(parts, NO_USAGE)
    return replace(summed, dollars=None) if any(part.dollars is None for part in parts) else summed


class Prices(BaseModel):
    """Dollars for a million tokens."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True, allow_inf_nan=False)

    input: float = Field(ge=0, description="Dollars for a million tokens read.")
    output: float = Field(ge=0, description="Dollars for a million tokens written.")
    cached: float | None = Field(None, ge=0, description="The same for cached tokens; by default `input`.")


def priced(usage: Usage, prices: Prices | None) -> Usage:
    """The provider's own figure stands."""
    if prices is None or usage.dollars is not None or not usage.tokens:
        return usage
    uncached = usage.input - usage.cached + (CACHE_WRITE_RATE - 1) * usage.cache_writes
    hits = usage.cached * (prices.input if prices.cached is None else prices.cached)
    cost = uncached * prices.input + hits + usage.output * prices.output
    return replace(usage, dollars=round(cost / 1_000_000, 10))


class Bill:
    def __init__(self) -> None:
        self.by_model: dict[str, Usage] = {}
        self.by_game: dict[str, dict[str, Usage]] = defaultdict(dict)  # then by model

    def add(self, game: str, model: str, usage: Usage) -> None:
        if usage != NO_USAGE:
            for models in (self.by_model, self.by_game[game]):
                models[model] = models.get(model, NO_USAGE) + usage

    @property
    def total(self) -> Usage:
        return total(self.by_model.values())


class Budget:
    """A cap in tokens or in dollars. Near it fewer replies are awaited, so it is passed by about one."""

    def __init__(self, amount: float, *, in_dollars: bool) -> None:
        self._amount, self._in_dollars = amount, in_dollars
        self._dearest: float | None = None

    @classmethod
    def parse(cls, given: Any) -> Self:
        """From a number of tokens, or from text such as "$5" or "2.50 USD". Raises ValueError."""
        text = str(given).strip().replace("_", "")
        number = r"(?:[0-9]{1,3}(?:,[0-9]{3})+|[0-9]{1,15})"
        tokens = re.fullmatch(rf"({number})(?:\.0)?", text)
        price = re.fullmatch(rf"(?i)(?=\$|.*usd)\$? ?({number}(?:\.[0-9]+)?) ?(?:usd)?", text)
        if not (found := tokens or price) or not (amount := float(found[1].replace(",", ""))):
            raise ValueError("must be a number of tokens, or dollars such as '$5' or 5usd")
        return cls(amount, in_dollars=not tokens)

    def note(self, reply: Usage) -> None:
        """Tells it what one reply took. Each that is awaited is expected to cost as much as the dearest."""
        self._dearest = max(self._dearest or 0, self._measure(reply))

    def allows(self, bill: Bill, awaited: int) -> bool:
        """Whether one more reply may be asked for, while `awaited` are on their way."""
        if self.stop_reason(bill):
            return False
        if self._dearest is None:
            return not awaited
        return not awaited or self._measure(bill.total) + (awaited + 1) * self._dearest <= self._amount

    def stop_reason(self, bill: Bill) -> str | None:
        unpriced = [model for model, usage in bill.by_model.items() if usage.dollars is None]
        if self._in_dollars and unpriced:
            return f"the budget is in dollars, and {unpriced[0]} reports no cost; give its brain `prices`"
        if self._measure(bill.total) < self._amount:
            return None
        cap = money(self._amount) if self._in_dollars else f"{self._amount:,.0f} tokens"
        return f"the budget of {cap} is spent; raise it to go on"

    def _measure(self, usage: Usage) -> float:
        return usage.dollars or 0 if self._in_dollars else usage.tokens
