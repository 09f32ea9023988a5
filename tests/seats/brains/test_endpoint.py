from contextlib import ExitStack, suppress

import pytest

from referee.errors import UserError
from seats.brains import endpoint
from seats.brains.brain import BrainError, CutOff, OutOfUsage, Question, Refused
from seats.brains.factory import make_brain
from seats.brains.settings import BrainSettings
from seats.brains.usage import Usage
from tests.seats.brains.letters import new_table
from tests.seats.brains.provider import DRIP, completion, provider, refusal

ANY = Question(None, "letter")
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
    "DeepSeek gave up": completion("[VOTE] B [/VOTE] or", finish="insufficient_system_resource"),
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
    assert brain.reply(Question(None, "the letter"), 60)[:3] == ("[VOTE k] B [/VOTE]", "small-2026", 30)
    [request] = requests
    system, user = request.pop("messages")
    assert system["content"].startswith("You are a player")
    assert "You are the schemer" in user["content"] and user["content"].endswith("\nthe letter")
    assert (request.pop("path"), request.pop("x-api-key")) == ("/v1/chat/completions", None)
    assert request == {"model": "small", "reasoning_effort": "low", "authorization": "Bearer router-secret"}


def test_the_key_for_openai_goes_to_no_other_server(serve, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "for-openai-only")
    brain, requests = serve(GOOD)
    brain.reply(ANY, 60)
    assert "for-openai-only" not in str(requests)


def test_a_missing_key_is_named_before_any_turn(serve):
    with pytest.raises(UserError, match="UNSET_MODEL_KEY"):
        serve(GOOD, key_env="UNSET_MODEL_KEY")


@pytest.mark.parametrize("answer", SPENT.values(), ids=SPENT)
def test_spent_usage_is_told_apart_and_not_tried_again(serve, answer):
    brain, requests = serve(answer, GOOD)
    with pytest.raises(OutOfUsage):
        brain.reply(ANY, 60)
    assert len(requests) == 1


@pytest.mark.parametrize("answer", PASSING.values(), ids=PASSING)
def test_a_passing_error_is_tried_again_and_never_taken_for_a_reply(serve, answer):
    brain, requests = serve(answer, GOOD, answer)
    assert brain.reply(ANY, 60).text == "[VOTE k] B [/VOTE]"
    with pytest.raises(BrainError) as caught:
        brain.reply(ANY, 60)
    assert caught.type is endpoint.Passing and len(requests) == 2 + 5


def test_tokens_of_failed_tries_are_counted(serve):
    assert serve(completion("", tokens=7), GOOD)[0].reply(ANY, 60).tokens == 37


def claude_says(text, stop_reason, **more):
    content = [{"type": "text", "text": text}]
    return 200, {"content": content, "stop_reason": stop_reason, "usage": {"input_tokens": 30}, **more}


DRAFT = "Perhaps [VOTE] B [/VOTE], but then again"
DECLINED = 200, {"choices": [{"message": {"refusal": "I cannot deceive."}}], "usage": {"total_tokens": 30}}


@pytest.mark.parametrize(
    ("kind", "answer", "error", "words"),
    [
        ("openai", completion(DRAFT, "length"), CutOff, "raise max_tokens"),
        ("openai", completion("", "length"), CutOff, "raise max_tokens"),
        ("openai", DECLINED, Refused, "it refused: I cannot deceive"),
        ("openai", completion(DRAFT, "content_filter"), Refused, "content_filter"),
        ("anthropic", claude_says(DRAFT, "max_tokens"), CutOff, "cut off"),
        ("anthropic", claude_says("", "refusal", stop_details={"category": "cyber"}), Refused, "cyber"),
    ],
)
def test_a_refusal_or_a_cut_answer_is_named_billed_and_no_reply(serve, kind, answer, error, words):
    brain, requests = serve(answer, kind=kind)
    with pytest.raises(error, match=words) as caught:
        brain.reply(ANY, 60)
    assert (caught.value.usage.tokens, len(requests)) == (30, 1)


def test_googles_delay_is_read_from_the_body(serve, pauses):
    details = [{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "34s"}]
    busy = 429, [{"error": {"message": GOOGLE_QUOTA.format("Minute"), "details": details}}]
    serve(busy, GOOD)[0].reply(ANY, 60)
    assert pauses == [35]


@pytest.fixture
def vote():
    table = new_table(passes=0)
    table.begin(0)
    return Question(table.view("A"))


def test_a_model_that_writes_good_blocks_is_never_sent_a_schema(serve, vote):
    brain, requests = serve(completion("[VOTE] B [/VOTE]"))
    assert [brain.reply(vote, 60).moves for _ in "123"] == [None] * 3
    assert requests[0] == requests[2] and "response_format" not in requests[2]


@pytest.mark.parametrize("first", [completion("I trust nobody."), completion("on and on", "length")])
def test_after_an_answer_with_no_move_every_later_one_is_held_to_a_schema(serve, vote, first):
    brain, requests = serve(first, completion('{"thought": "", "vote": "C", "notes": "Hm"}'))
    with suppress(CutOff):
        brain.reply(vote, 60)
    for question in (vote.repair("I trust nobody.", ()), vote):
        assert brain.reply(question, 60).moves["vote"] == "C"
        schema = requests[-1]["response_format"]["json_schema"]["schema"]
        assert schema["properties"]["vote"]["enum"] == list("BCDEF")


def test_anthropic_gets_a_schema_with_no_lengths_beside_its_effort(serve, vote):
    answers = claude_says("No.", "end_turn"), claude_says('{"vote": "C"}', "end_turn")
    brain, requests = serve(*answers, kind="anthropic", reasoning_effort="low")
    assert [brain.reply(vote, 60).moves for _ in "12"] == [None, {"vote": "C"}]
    config = requests[1]["output_config"]
    assert (config["effort"], config["format"]["type"]) == ("low", "json_schema")
    assert "maxLength" not in str(config)


@pytest.mark.parametrize("answer", [refusal(400, "Unknown field"), completion("Still prose.")])
def test_a_server_that_refuses_or_ignores_a_schema_gets_no_other(serve, vote, answer):
    brain, requests = serve(completion("Prose."), answer, completion("[VOTE] B [/VOTE]"))
    assert [brain.reply(vote, 60).text for _ in "123"][-1] == "[VOTE] B [/VOTE]"
    assert ["response_format" in request for request in requests[:3]] == [False, True, False]


def test_retry_after_is_kept_to_only_if_it_fits_the_deadline(serve, pauses):
    busy = refusal(429, "Slow down", retry_after=20)
    brain, _ = serve(busy, GOOD, busy)
    brain.reply(ANY, 60)
    with pytest.raises(BrainError, match="429"):
        brain.reply(ANY, 15)
    assert pauses == [20]


def test_a_server_that_drips_cannot_outlast_the_deadline(serve):
    with pytest.raises(BrainError, match="did not answer"):
        serve(DRIP)[0].reply(ANY, 0.3)


def test_a_refused_key_is_not_tried_again_or_repeated(serve, monkeypatch):
    monkeypatch.setenv("ROUTER_KEY", "router-secret")
    brain, requests = serve(refusal(401, "Incorrect API key provided: router-secret"), key_env="ROUTER_KEY")
    with pytest.raises(BrainError, match="401") as caught:
        brain.reply(ANY, 60)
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
        (
            {"total_tokens": 120, "completion_tokens_details": {"reasoning_tokens": 900}},
            Usage(100, output=920, reasoning=900),
        ),
    ],
    ids=[
        "OpenRouter",
        "OpenRouter with one's own key",
        "DeepSeek",
        "reasoning only in the total",
        "in no total",
    ],
)
def test_usage_is_read_where_each_provider_puts_it(serve, counts, usage):
    body = GOOD[1] | {"usage": {"prompt_tokens": 100, "completion_tokens": 20, **counts}}
    assert serve((200, body))[0].reply(ANY, 60).usage == usage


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
    assert brain.reply(ANY, 60).usage == Usage(100, 90, 5, 7)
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
    assert ("read 2,048 tokens" in brain.reply(Question(None, letter), 60).warning) == cut


def test_reasoning_that_is_shown_and_counted_nowhere_is_billed(serve):
    def billed(tokens):
        _, body = completion("[VOTE] B [/VOTE]")
        body["choices"][0]["message"]["reasoning_content"] = "hmm " * 500
        body["usage"] = {"prompt_tokens": 100, "completion_tokens": tokens}
        return serve((200, body))[0].reply(ANY, 60).usage.output

    assert (billed(9), billed(509)) == (509, 509)
