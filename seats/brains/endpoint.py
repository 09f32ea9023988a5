"""A model behind an HTTP endpoint: trying again, telling failures apart, and counting what each try took."""

import os
import re
from dataclasses import replace
from http import HTTPStatus
from math import inf
from time import monotonic, sleep

import openai
from pydantic import ValidationError

from referee.errors import UserError
from referee.table.play import MODEL_LIMIT
from referee.table.prompt import Prompt
from seats.brains.apis import APIS, Answer
from seats.brains.background import within
from seats.brains.brain import BrainError, OutOfUsage, Question, Reply
from seats.brains.caching import after_the_first
from seats.brains.constraint import Constraint
from seats.brains.failures import brain_error
from seats.brains.settings import BrainSettings
from seats.brains.usage import NO_USAGE, Usage

PAUSES = (1, 2, 4, 8)  # seconds between tries, unless the server asks for more
LONGEST_PAUSE = 120
SMALLEST_CONTEXT = 256  # tokens; a lower count is a server that does not count, not one that cuts
_WORTH_REPEATING = (402, 408, 409, 429)
_MALFORMED = (HTTPStatus.BAD_REQUEST, HTTPStatus.UNPROCESSABLE_ENTITY)

# Tokenizers start a token at each of these, so their number is a floor that no rival's padding can raise.
_TOKEN_START = re.compile(r"[A-Za-z][A-Za-z'’]*|[0-9]+|(?<=[A-Za-z0-9])[.,:;?!](?=\s)")


class Passing(BrainError):
    """A try failed in a way that the next may not."""


class EndpointBrain:
    def __init__(self, settings: BrainSettings, orders: str) -> None:
        self.model = settings.model_name
        self._settings, self._orders, self._persona = settings, orders, settings.persona_text
        self._api = api = APIS[settings.kind]
        self._key = _key(settings, api.key_env)
        self._hints = True  # about caching, until the server refuses them
        self._constraint = Constraint(settings.max_tokens)
        self._client = openai.OpenAI(
            api_key=self._key or "none", base_url=settings.base_url or api.url, max_retries=0
        )

    def reply(self, question: Question, seconds: float) -> Reply:
        deadline, prompt, pauses = monotonic() + seconds, question.prompt(self._persona), iter(PAUSES)
        tries: list[Usage] = []
        with after_the_first((self._settings.base_url, self.model), prompt, patience=seconds / 4):
            while True:
                try:
                    return self._try(question, prompt, deadline, tries)
                except BrainError as error:
                    error.usage, pause = sum(tries, NO_USAGE), max(next(pauses, inf), error.retry_after)
                    if not isinstance(error, Passing) or pause > min(LONGEST_PAUSE, deadline - monotonic()):
                        raise
                sleep(pause)

    def _try(self, question: Question, prompt: Prompt, deadline: float, tries: list[Usage]) -> Reply:
        # The client's own time-out starts afresh with every byte that a server drips.
        answer, constrained = within(deadline - monotonic(), lambda: self._post(question, prompt, deadline))
        text, usage = answer.text, answer.usage
        if not usage.input and (answer.total or text):
            usage = replace(
                Usage.guess(self._orders + prompt.text, text, answer.total), dollars=usage.dollars
            )
        tries.append(usage)
        if error := answer.error:
            unpaid = isinstance(error, dict) and error.get("code") == HTTPStatus.PAYMENT_REQUIRED
            spent = "in_flight" not in str(error) if unpaid else None
            raise brain_error(f"the provider failed: {error}", [self._key], spent=spent, kind=Passing)
        if answer.cut_off and text and not usage.reasoning:  # it may never stop by itself
            self._constraint.needed = True
        answer.check([self._key])
        if not text.strip():
            raise Passing("its answer was empty")
        moves = self._constraint.read(question.view, text, constrained=constrained)
        model, warning = answer.model or self.model, _cut_short(self._orders + prompt.text, answer.usage)
        return Reply(text, model[-MODEL_LIMIT:], 0, sum(tries, NO_USAGE), warning, moves)

    def _post(self, question: Question, prompt: Prompt, deadline: float) -> tuple[Answer, bool]:
        """The answer, and whether it was held to a schema. What a server rejects is not sent again."""
        api, hints = self._api, self._hints
        schema = self._constraint.schema(question.view, lengths=api.takes_lengths)
        asked = question.prompt(self._persona, as_json=True) if schema else prompt
        request = api.request(self._settings, self._orders, asked, schema, hints=hints)
        request |= {"model": self.model, "temperature": self._settings.temperature}
        body = {name: value for name, value in request.items() if value is not None}
        own = api.headers(self._key)
        headers: dict[str, str | openai.Omit] = {"Authorization": openai.omit, **own} if own else {}
        try:
            options: openai.RequestOptions = {"timeout": deadline - monotonic(), "headers": headers}
            said = self._client.post(api.path, cast_to=str, body=body, options=options)
            return api.read(said), bool(schema)
        except openai.APIStatusError as refusal:
            error = self._error(refusal)
            malformed = refusal.status_code in _MALFORMED and not isinstance(error, OutOfUsage)
            if malformed and hints and "cache" in str(refusal.body).lower():
                self._hints = False
            elif malformed and schema:
                self._constraint.possible = False
            else:
                raise error from None
            return self._post(question, prompt, deadline)
        except openai.APIConnectionError:
            raise Passing(f"the connection to {self._client.base_url.host} failed") from None
        except ValidationError:
            raise Passing("the answer is no chat completion; check base_url") from None

    def _error(self, refusal: openai.APIStatusError) -> BrainError:
        status, after = refusal.status_code, refusal.response.headers.get("retry-after", "")
        # With Retry-After, a 402 says only that requests on their way have reserved the balance.
        spent = not after if status == HTTPStatus.PAYMENT_REQUIRED else None
        passing = status >= HTTPStatus.INTERNAL_SERVER_ERROR or status in _WORTH_REPEATING
        kind = Passing if passing else BrainError
        error = brain_error(f"HTTP {status}: {refusal.body}", [self._key], spent=spent, kind=kind)
        if re.fullmatch(r"[0-9]{1,9}(\.[0-9]+)?", after):
            error.retry_after = float(after)
        return error


def _cut_short(prompt: str, usage: Usage) -> str:
    """A server that drops part of a prompt says so only by counting too few tokens."""
    fewest = len(_TOKEN_START.findall(prompt))
    doubt = 1 if usage.input % 1024 == 0 else 0.9  # a count that is a context's size needs no margin
    if not SMALLEST_CONTEXT <= usage.input < doubt * fewest:
        return ""
    return (
        f"the server read {usage.input:,} tokens of a prompt that has about {fewest:,} or more; "
        "give it a longer context (for Ollama, set OLLAMA_CONTEXT_LENGTH)"
    )


def _key(settings: BrainSettings, makers: str) -> str:
    """The maker's key goes to no other server unless key_env names it."""
    if not settings.key_env and settings.base_url:
        return ""
    name = settings.key_env or makers
    key = os.environ.get(name, "").strip()
    if not (key and key.isascii() and key.isprintable()):
        raise UserError(f"set the environment variable {name} to the key for {settings.model}")
    return key
