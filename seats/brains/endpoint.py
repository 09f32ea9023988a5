"""A model behind an HTTP endpoint: trying again, telling failures apart, and counting what each try took."""

import os
import re
from http import HTTPStatus
from time import monotonic, sleep
from typing import Any

import openai
from pydantic import ValidationError

from referee.errors import UserError
from referee.table.play import MODEL_LIMIT
from seats.brains.apis import APIS, Answer
from seats.brains.background import within
from seats.brains.brain import BrainError, OutOfUsage, Question, Reply
from seats.brains.caching import after_the_first
from seats.brains.constraint import Constraint
from seats.brains.failures import brain_error
from seats.brains.prompt import Prompt, arrange
from seats.brains.settings import BrainSettings
from seats.brains.usage import NO_USAGE, Usage

PAUSES = (1, 2, 4, 8)  # seconds between tries, unless the server asks for more
LONGEST_PAUSE = 120
SMALLEST_CONTEXT = 256  # tokens; a lower count is a server that does not count, not one that cuts
_WORTH_REPEATING = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.CONFLICT, HTTPStatus.TOO_MANY_REQUESTS)
_MALFORMED = (HTTPStatus.BAD_REQUEST, HTTPStatus.UNPROCESSABLE_ENTITY)

# Tokenizers start a token at each of these, so their number is a floor that no rival's padding can raise.
_TOKEN_START = re.compile(r"[A-Za-z][A-Za-z'’]*|[0-9]+|(?<=[A-Za-z0-9])[.,:;?!](?=\s)")


class _Again(Exception):
    """A try failed in a way that the next may not."""

    def __init__(self, error: BrainError) -> None:
        self.error = error


class _NoSchema(Exception):
    """The server takes no JSON schema."""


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
        deadline, prompt = monotonic() + seconds, arrange(question, self._persona)
        tries: list[Usage] = []
        try:
            with after_the_first((self._settings.base_url, self.model), prompt, patience=seconds / 4):
                reply = self._keep_trying(question, prompt, deadline, tries)
        except BrainError as error:
            error.usage = sum(tries, NO_USAGE)
            raise
        return reply._replace(usage=sum(tries, NO_USAGE))

    def _keep_trying(self, question: Question, prompt: Prompt, deadline: float, tries: list[Usage]) -> Reply:
        pauses = iter(PAUSES)
        while True:
            try:
                return self._try(question, prompt, deadline, tries)
            except _NoSchema:
                self._constraint.possible = False
            except _Again as again:
                pause = max(next(pauses, float("inf")), again.error.retry_after)
                if isinstance(again.error, OutOfUsage) or pause > min(LONGEST_PAUSE, deadline - monotonic()):
                    raise again.error from None
                sleep(pause)

    def _try(self, question: Question, prompt: Prompt, deadline: float, tries: list[Usage]) -> Reply:
        if schema := self._constraint.schema(question.view):
            prompt = arrange(question, self._persona, as_json=True)
        # The client's own time-out starts afresh with every byte that a server drips.
        answer = within(deadline - monotonic(), lambda: self._post(prompt, schema, deadline - monotonic()))
        tries.append(self._usage(answer, prompt))
        if error := answer.error:
            unpaid = isinstance(error, dict) and error.get("code") == HTTPStatus.PAYMENT_REQUIRED
            spent = "in_flight" not in str(error) if unpaid else None
            raise _Again(brain_error(f"the provider failed: {error}", [self._key], spent=spent))
        if answer.cut_off and not answer.usage.reasoning and answer.text:  # it may never stop by itself
            self._constraint.needed = True
        answer.check([self._key])
        if not answer.text.strip():
            raise _Again(BrainError("its answer was empty"))
        return Reply(
            answer.text,
            (answer.model or self.model)[-MODEL_LIMIT:],
            warning=_cut_short(self._orders + prompt.text, answer.usage),
            moves=self._constraint.read(question.view, answer.text, constrained=schema is not None),
        )

    def _post(self, prompt: Prompt, schema: dict[str, Any] | None, seconds: float) -> Answer:
        api, hints = self._api, self._hints
        request = api.request(self._settings, self._orders, prompt, hints=hints)
        request = api.constrained(request, schema) if schema else request
        request |= {"model": self.model, "temperature": self._settings.temperature}
        body = {name: value for name, value in request.items() if value is not None}
        own = api.headers(self._key)
        headers: dict[str, str | openai.Omit] = {"Authorization": openai.omit, **own} if own else {}
        try:
            options: openai.RequestOptions = {"timeout": seconds, "headers": headers}
            return api.read(self._client.post(api.path, cast_to=str, body=body, options=options))
        except openai.APIStatusError as refusal:
            if hints and refusal.status_code in _MALFORMED and "cache" in str(refusal.body).lower():
                self._hints = False
                return self._post(prompt, schema, seconds)
            if schema and refusal.status_code in _MALFORMED:
                raise _NoSchema from None
            raise self._refused(refusal) from None
        except openai.APIConnectionError:
            raise _Again(BrainError(f"the connection to {self._client.base_url.host} failed")) from None
        except ValidationError:
            raise _Again(BrainError("the answer is no chat completion; check base_url")) from None

    def _refused(self, refusal: openai.APIStatusError) -> Exception:
        status, after = refusal.status_code, refusal.response.headers.get("retry-after", "")
        unpaid = status == HTTPStatus.PAYMENT_REQUIRED
        # With Retry-After, a 402 says only that requests on their way have reserved the balance.
        error = brain_error(
            f"HTTP {status}: {refusal.body}", [self._key], spent=not after if unpaid else None
        )
        if status < HTTPStatus.INTERNAL_SERVER_ERROR and status not in _WORTH_REPEATING and not unpaid:
            return error
        if re.fullmatch(r"[0-9]{1,9}(\.[0-9]+)?", after):
            error.retry_after = float(after)
        return _Again(error)

    def _usage(self, answer: Answer, prompt: Prompt) -> Usage:
        if answer.usage.input or not (answer.total or answer.text):
            return answer.usage
        return Usage.guess(self._orders + prompt.text, answer.text, answer.total) + Usage(
            dollars=answer.usage.dollars
        )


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
