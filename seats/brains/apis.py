"""The two request formats that hosted models speak: OpenAI's chat completions and Anthropic's messages."""

from collections.abc import Sequence
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from pydantic import AliasChoices, AliasPath, BaseModel, Field

from referee.table.prompt import Prompt
from seats.brains import caching
from seats.brains.brain import CutOff, Refused
from seats.brains.failures import brain_error
from seats.brains.settings import BrainSettings
from seats.brains.usage import CHARACTERS_A_TOKEN, NO_USAGE, Usage

Json = dict[str, Any]

ANTHROPIC_MAX_TOKENS = 16_000  # its API has no default
_BROKEN_OFF = ("error", "insufficient_system_resource")  # finish reasons that leave half a reply
_CUT = "its answer was cut off by the token limit; raise max_tokens or lower reasoning_effort"
_DECLINED = ("content_filter", "refusal")


class Answer(NamedTuple):
    """What an endpoint or a program gave back."""

    text: str = ""
    model: str | None = None
    usage: Usage = NO_USAGE
    total: int = 0  # from a server that gives no other count
    cut_off: bool = False  # by the limit on output
    error: Any = None  # a failure that it reports in its answer, as routers do inside a 200
    refusal: str = ""  # why the provider or the model declined

    def check(self, secrets: Sequence[str]) -> None:
        """Raises NoMove if its text must not be read for moves."""
        if self.refusal or self.cut_off:
            error = (
                Refused(f"it refused: {brain_error(self.refusal, secrets)}") if self.refusal else CutOff(_CUT)
            )
            error.usage = self.usage
            raise error


def _at(*paths: str) -> Any:
    """A field that providers put in different places, or leave out."""
    return Field(None, validation_alias=AliasChoices(*(AliasPath(*path.split(".")) for path in paths)))


class _Part(BaseModel):
    type: str
    text: str = ""


def _text(content: str | list[_Part] | None) -> str:
    if isinstance(content, list):
        return "".join(part.text for part in content if part.type == "text")
    return content or ""


class _Choice(BaseModel):
    content: str | list[_Part] | None = _at("message.content")
    refusal: str | None = _at("message.refusal")
    thinking: Any = _at("message.reasoning_content", "message.reasoning")
    finish_reason: str | None = None
    error: Any = None


class _Completion(BaseModel):
    model: str | None = None
    choices: list[_Choice] | None = None
    error: Any = None
    input: int | None = _at("usage.prompt_tokens")
    output: int | None = _at("usage.completion_tokens")
    total: int | None = _at("usage.total_tokens")
    cached: int | None = _at(
        "usage.prompt_tokens_details.cached_tokens",
        "usage.prompt_cache_hit_tokens",
        "usage.cache_read_input_tokens",
    )
    written: int | None = _at(
        "usage.prompt_tokens_details.cache_write_tokens", "usage.cache_creation_input_tokens"
    )
    reasoning: int | None = _at("usage.completion_tokens_details.reasoning_tokens")
    cost: Any = _at("usage.cost")
    own_key: bool | None = _at("usage.is_byok")  # then `cost` is only the router's fee
    upstream_cost: float | None = _at("usage.cost_details.upstream_inference_cost")

    def usage(self, text: str, thinking: str) -> Usage:
        given, cached, written = self.input or 0, self.cached or 0, self.written or 0
        # Some servers leave reasoning out of the output, and some leave the cache out of the input.
        given += (cached + written) * (cached + written > given)
        output = max(self.output or 0, (self.total or 0) - given) if given else 0
        reasoning = self.reasoning or 0
        # Others leave it out of the total too. A word is a token or more, so too few tokens give that away.
        if given and (least := reasoning or len(thinking.split())) and output < least + len(text.split()):
            reasoning = reasoning or len(thinking) // CHARACTERS_A_TOKEN
            output += reasoning
        cost = self.cost if isinstance(self.cost, int | float) else None
        if cost is not None and self.own_key:
            cost += self.upstream_cost or 0
        return Usage(given, cached, written, output, reasoning, cost)


class ChatCompletions:
    url = "https://api.openai.com/v1"
    key_env = "OPENAI_API_KEY"
    path = "/chat/completions"
    takes_lengths = True  # in a schema

    def headers(self, key: str) -> dict[str, str]:
        return {}

    def request(
        self, settings: BrainSettings, orders: str, prompt: Prompt, schema: Json | None, *, hints: bool
    ) -> Json:
        """Without `hints` nothing in it speaks of caching."""
        host = urlsplit(settings.base_url or self.url).hostname
        marks = caching.marks_for(settings.model_name) if hints else None
        breakpoints = marks == "prompt_cache_breakpoint" and bool(prompt.lasting)
        named = {"name": "moves", "strict": True, "schema": schema}
        routed = breakpoints or (hints and host in ("api.openai.com", "openrouter.ai"))
        return {
            "messages": [
                {"role": "system", "content": orders},
                {"role": "user", "content": caching.content(prompt, marks)},
            ],
            "reasoning_effort": settings.reasoning_effort,
            "response_format": schema and {"type": "json_schema", "json_schema": named},
            # OpenAI's own reasoning models refuse the older name, and many other servers know only that one.
            "max_completion_tokens" if host == "api.openai.com" else "max_tokens": settings.max_tokens,
            "prompt_cache_key": prompt.game[-32:] if routed and prompt.game else None,
            # Otherwise the seat's own part is written to the cache too, at a price, and never read.
            "prompt_cache_options": {"mode": "explicit"} if breakpoints else None,
        }

    def read(self, body: str) -> Answer:
        said = _Completion.model_validate_json(body)
        choice = said.choices[0] if said.choices else _Choice()
        text, ending = _text(choice.content), choice.finish_reason or ""
        thinking = choice.thinking if isinstance(choice.thinking, str) and choice.thinking != text else ""
        return Answer(
            text,
            said.model,
            said.usage(text, thinking),
            said.total or 0,
            cut_off=ending in ("length", "model_length"),
            error=said.error or choice.error or (ending if ending in _BROKEN_OFF else None),
            refusal=choice.refusal or (ending if ending.startswith(_DECLINED) else ""),
        )


class MessageUsage(BaseModel):
    """Anthropic's counts, which Claude Code passes on. `input_tokens` leaves the cache out."""

    input_tokens: int = 0
    output_tokens: int = 0
    cache_read_input_tokens: int | None = None
    cache_creation_input_tokens: int | None = None
    thinking: int | None = _at("output_tokens_details.thinking_tokens")

    def usage(self, dollars: float | None = None) -> Usage:
        cached, written = self.cache_read_input_tokens or 0, self.cache_creation_input_tokens or 0
        given = self.input_tokens + cached + written
        return Usage(given, cached, written, self.output_tokens, self.thinking or 0, dollars)


class _Message(BaseModel):
    model: str | None = None
    content: list[_Part]
    stop_reason: str | None = None
    category: str | None = _at("stop_details.category")  # of a refusal
    usage: MessageUsage


class Messages:
    """Anthropic also answers in OpenAI's format, but caches nothing there."""

    url = "https://api.anthropic.com/v1"
    key_env = "ANTHROPIC_API_KEY"
    path = "/messages"
    takes_lengths = False

    def headers(self, key: str) -> dict[str, str]:
        return {"X-Api-Key": key, "anthropic-version": "2023-06-01"}

    def request(
        self, settings: BrainSettings, orders: str, prompt: Prompt, schema: Json | None, *, hints: bool
    ) -> Json:
        content = caching.content(prompt, "cache_control" if hints else None)
        shape = schema and {"type": "json_schema", "schema": schema}
        output = {"effort": settings.reasoning_effort, "format": shape}
        return {
            "system": orders,
            "messages": [{"role": "user", "content": content}],
            "max_tokens": settings.max_tokens or ANTHROPIC_MAX_TOKENS,
            "output_config": {name: value for name, value in output.items() if value} or None,
        }

    def read(self, body: str) -> Answer:
        said = _Message.model_validate_json(body)
        answer = Answer(_text(said.content), said.model, said.usage.usage())
        return ended(answer, said.stop_reason, said.category)


def ended(answer: Answer, stop_reason: str | None, category: str | None = None) -> Answer:
    """With what Anthropic's reason for stopping says of it. Claude Code passes that on too."""
    return answer._replace(
        cut_off=stop_reason in ("max_tokens", "model_context_window_exceeded"),
        refusal=(category or answer.text or "no reason given") if stop_reason == "refusal" else "",
    )


APIS: dict[str, ChatCompletions | Messages] = {"openai": ChatCompletions(), "anthropic": Messages()}
