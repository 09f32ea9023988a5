from contextlib import ExitStack

import pytest

from referee.errors import UserError
from seats.brains import endpoint
from seats.brains.brain import BrainError, OutOfUsage
from seats.brains.factory import make_brain
from seats.brains.settings import BrainSettings
from seats.brains.usage import Usage
from tests.seats.brains.provider import DRIP, completion, provider, refusal

GOOD = completion("[VOTE k] B [/VOTE]")
GOOGLE_QUOTA = "You exceeded your current quota. quotaId: GenerateRequestsPer{}PerProjectPerModel"

SPENT = {
    "402": refusal(402, "Payment Required", 402),
    "429 quota": refusal(
        429, "You exceeded your current quota, please check your plan.", "insufficient_quota"
    ),
    "429 for the day": refusal(429, GOOGLE_QUOTA.format("Day")),
    "400 credit": refusal(400, "Your credit balance is too low to access the API.", "invalid_request_error"),
    "403 key limit": refusal(403, "Key limit exceeded", 403),
    "402 inside a 200": (200, {"error": {"code": 402, "message": "Provider returned error"}}),
}
PASSING = {
    "402 for now": refusal(402, "Add more credits, or wait.", "in_flight_budget_exhausted", retry_after=1),
    "429 rate": refusal(429, "Rate limit reached on tokens per min (TPM).", "rate_limit_exceeded"),
    "429 for the minute": refusal(429, GOOGLE_QUOTA.format("Minute")),
    "500": refusal(500, "The server had an error.", "server_error"),
    "502 page": (502, b"<html>Bad gateway</html>", {"content_type": "text/html"}),
    "empty": completion(""),
    "null": completion(None),
    "no choices": (200, {"choices": []}),
    "failed midway": completion("[VOTE k", finish="error"),
    "half a body": (200, b'{"choices": [{"mess'),
    "connection cut": (200, b'{"choices": [{"mess', {"content_length": 500}),
}


@pytest.fixture
def pauses(monkeypatch):
    slept = []
    monkeypatch.setattr(endpoint, "sleep", slept.append)
    return slept


@pytest.fixture
def serve(pauses):
    """A brain and its server's requests. The server gives these answers, the last for ever."""
    with ExitStack() as stack:

        def start(*answers, kind="openai", **settings):
            queue = list(answers)
            server = stack.enter_context(provider(lambda _: queue.pop(0) if queue[1:] else queue[0]))
            settings = BrainSettings(kind=kind, base_url=server.url, model="small", **settings)
            return make_brain(settings), server.requests

        yield start


def test_the_request_holds_persona_letter_and_settings_and_the_reply_names_who_served(serve, monkeypatch):
    monkeypatch.setenv("ROUTER_KEY", "router-secret\n")
    brain, requests = serve(GOOD, persona="schemer", reasoning_effort="low", key_env="ROUTER_KEY")
    assert brain.reply("the letter", 60)[:3] == ("[VOTE k] B [/VOTE]", "small-2026", 30)
    [request] = requests
    system, user = request.pop("messages")
    assert system["content"].startswith("You are a player")
    assert "You are the schemer" in user["content"] and user["content"].endswith("\nthe letter")
    assert (request.pop("path"), request.pop("x-api-key")) == ("/v1/chat/completions", None)
    assert request == {"model": "small", "reasoning_effort": "low", "authorization": "Bearer router-secret"}


def test_the_key_for_openai_goes_to_no_other_server(serve, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "for-openai-only")
    brain, requests = serve(GOOD)
    brain.reply("letter", 60)
    assert "for-openai-only" not in str(requests)


def test_a_missing_key_is_named_before_any_turn(serve):
    with pytest.raises(UserError, match="UNSET_MODEL_KEY"):
        serve(GOOD, key_env="UNSET_MODEL_KEY")


@pytest.mark.parametrize("answer", SPENT.values(), ids=SPENT)
def test_spent_usage_is_told_apart_and_not_tried_again(serve, answer):
    brain, requests = serve(answer, GOOD)
    with pytest.raises(OutOfUsage):
        brain.reply("letter", 60)
    assert len(requests) == 1


@pytest.mark.parametrize("answer", PASSING.values(), ids=PASSING)
def test_a_passing_error_is_tried_again_and_never_taken_for_a_reply(serve, answer):
    brain, requests = serve(answer, GOOD, answer)
    assert brain.reply("letter", 60).text == "[VOTE k] B [/VOTE]"
    with pytest.raises(BrainError) as caught:
        brain.reply("letter", 60)
    assert caught.type is BrainError and len(requests) == 2 + 5


def test_tokens_of_failed_tries_are_counted(serve):
    assert serve(completion("", tokens=7), GOOD)[0].reply("letter", 60).tokens == 37


def test_text_that_is_cut_off_is_a_reply_and_no_text_at_all_names_the_cure(serve):
    brain, _ = serve(completion("[SAY k] I think", "length"), completion("", "length"))
    assert brain.reply("letter", 60).text == "[SAY k] I think"
    with pytest.raises(BrainError, match="raise max_tokens"):
        brain.reply("letter", 60)


def test_retry_after_is_kept_to_only_if_it_fits_the_deadline(serve, pauses):
    busy = refusal(429, "Slow down", retry_after=20)
    brain, _ = serve(busy, GOOD, busy)
    brain.reply("letter", 60)
    with pytest.raises(BrainError, match="429"):
        brain.reply("letter", 15)
    assert pauses == [20]


def test_a_server_that_drips_cannot_outlast_the_deadline(serve):
    with pytest.raises(BrainError, match="did not answer"):
        serve(DRIP)[0].reply("letter", 0.3)


def test_a_refused_key_is_not_tried_again_or_repeated(serve, monkeypatch):
    monkeypatch.setenv("ROUTER_KEY", "router-secret")
    brain, requests = serve(refusal(401, "Incorrect API key provided: router-secret"), key_env="ROUTER_KEY")
    with pytest.raises(BrainError, match="401") as caught:
        brain.reply("letter", 60)
    assert "router-secret" not in str(caught.value) and len(requests) == 1


@pytest.mark.parametrize(
    ("counts", "usage"),
    [
        (
            {
                "prompt_tokens_details": {"cached_tokens": 60, "cache_write_tokens": 30},
                "completion_tokens_details": {"reasoning_tokens": 15},
                "cost": 0.002,
            },
            Usage(100, 60, 30, 20, 15, 0.002),
        ),
        (
            {"cost": 1, "is_byok": True, "cost_details": {"upstream_inference_cost": 19}},
            Usage(100, 0, 0, 20, 0, 20),
        ),
        ({"prompt_cache_hit_tokens": 64, "prompt_tokens_details": None}, Usage(100, 64, 0, 20)),
        ({"total_tokens": 150}, Usage(100, output=50)),
    ],
    ids=["OpenRouter", "OpenRouter with one's own key", "DeepSeek", "reasoning only in the total"],
)
def test_usage_is_read_where_each_provider_puts_it(serve, counts, usage):
    body = GOOD[1] | {"usage": {"prompt_tokens": 100, "completion_tokens": 20, **counts}}
    assert serve((200, body))[0].reply("letter", 60).usage == usage


def test_anthropic_gets_its_own_request_and_its_input_includes_the_cache(serve, monkeypatch):
    monkeypatch.setenv("MAKER_KEY", "maker-secret")
    counts = {
        "input_tokens": 5,
        "cache_read_input_tokens": 90,
        "cache_creation_input_tokens": 5,
        "output_tokens": 7,
    }
    said = 200, {"model": "claude", "content": [{"type": "text", "text": "hi"}], "usage": counts}
    brain, requests = serve(refusal(529, "Overloaded"), said, kind="anthropic", key_env="MAKER_KEY")
    assert brain.reply("letter", 60).usage == Usage(100, 90, 5, 7)
    request = requests[-1]
    assert (request["path"], request["x-api-key"], request["authorization"]) == (
        "/v1/messages",
        "maker-secret",
        None,
    )
    assert request["system"].startswith("You are a player") and request["max_tokens"]


@pytest.mark.parametrize(
    ("letter", "cut"),
    [("word " * 2100, True), ("word " * 1000, False), ("-" * 50_000, False), ("가 " * 900, False)],
    ids=range(4),
)
def test_a_server_that_counts_too_few_tokens_has_cut_the_prompt(serve, letter, cut):
    brain, _ = serve((200, GOOD[1] | {"usage": {"prompt_tokens": 2048}}))
    assert ("read 2,048 tokens" in brain.reply(letter, 60).warning) == cut
