"""Coding agents run as bare models, on their user's own login. Rivals write the prompt, so tools are off."""

import json
from collections.abc import Callable, Mapping
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple

from seats.brains.apis import Answer, MessageUsage, ended
from seats.brains.usage import Usage


class Program(NamedTuple):
    argv: tuple[str, ...]
    read: Callable[[str], Answer] = Answer  # its standard output
    login: tuple[str, ...] = ()  # the variables that say where its login is kept
    effort: str = ""  # the option that takes `reasoning_effort`, with {} for the value
    write: Callable[[str], str] = str  # its standard input, from the prompt
    files: Mapping[str, Path] = MappingProxyType({})  # copied into its folder, under these names


def _events(output: str) -> list[dict[str, Any]]:
    return [json.loads(line) for line in output.split("\n") if line.startswith("{")]


def _read_claude(output: str) -> Answer:
    result = json.loads(output)
    if result["is_error"] and result.get("stop_reason") != "refusal":
        return Answer(error=str(result.get("result") or result.get("errors")))
    models = result.get("modelUsage") or {}
    usage = MessageUsage(**result["usage"]).usage(result.get("total_cost_usd"))
    served = max(models, key=lambda name: models[name]["outputTokens"], default=None)
    return ended(Answer(result["result"], served, usage), result.get("stop_reason"))


def _read_codex(output: str) -> Answer:
    """Codex does not say which model answered."""
    events = _events(output)
    if events[-1]["type"] != "turn.completed":
        return Answer(error=events[-1].get("error", events[-1])["message"])
    items = [event["item"] for event in events if event["type"] == "item.completed"]
    texts = [item["text"] for item in items if item["type"] == "agent_message"]
    counts = events[-1]["usage"]
    usage = Usage(
        input=counts["input_tokens"],
        cached=counts.get("cached_input_tokens", 0),
        output=counts["output_tokens"],
        reasoning=counts.get("reasoning_output_tokens", 0),
    )
    return Answer(texts[-1] if texts else "", None, usage)


def _read_gemini(output: str) -> Answer:
    result = json.loads(output)
    if result.get("error"):
        return Answer(error=str(result["error"]))
    models = {name: stats["tokens"] for name, stats in result["stats"]["models"].items()}
    served = max(models, key=lambda name: models[name]["prompt"], default=None)  # not the one that routed
    given, cached, both, thoughts = (
        sum(tokens.get(name, 0) for tokens in models.values())
        for name in ("prompt", "cached", "total", "thoughts")
    )
    return Answer(result["response"], served, Usage(given, cached, 0, both - given, thoughts))


def _write_codex(prompt: str) -> str:
    """Codex adds the user's skill to a prompt that holds $name, whatever its options say."""
    return prompt.replace("$", "＄")


def _write_antigravity(prompt: str) -> str:
    return json.dumps({"event": "user", "message": {"content": prompt}}) + "\n"


def _read_antigravity(output: str) -> Answer:
    """If it does not find our agent, it runs its own without a word. What that one wrote is not sent."""
    events = _events(output)
    result = events[-1]["result"]
    if result["status"] != "SUCCESS":
        return Answer(error=str(result.get("error") or result["status"]))
    if any(event.get("step_update", {}).get("step_type") == "tool" for event in events):
        return Answer(error="it called a tool, so this version of agy does not turn them off")
    given, cached, written, thinking = (
        result.get("usage", {}).get(f"{name}_tokens", 0)
        for name in ("input", "cache_read", "output", "thinking")
    )
    usage = Usage(given + cached, cached, 0, written, thinking)
    return Answer(result["response"], events[0].get("init", {}).get("model"), usage)


_ANTIGRAVITY_DENIED = [
    f"{act}(*)" for act in ("command", "read_file", "write_file", "read_url", "execute_url", "mcp")
]

_CODEX_FEATURES = (
    *("shell_tool", "unified_exec", "code_mode_host", "view_image", "image_generation", "browser_use"),
    *("computer_use", "apps", "plugins", "hooks", "goals", "sleep_tool", "tool_suggest"),
)

_GEMINI_POLICY = str(Path(__file__).with_name("gemini-policy.toml"))

PRESETS = {
    "claude": Program(
        (
            *("claude", "--print", "--output-format", "json", "--no-session-persistence"),
            *("--tools", "", "--strict-mcp-config", "--safe-mode", "--disable-slash-commands"),
            *("--permission-mode", "dontAsk", "--system-prompt", "You play games by mail."),
        ),
        _read_claude,
        ("CLAUDE_CONFIG_DIR", "CLAUDE_CODE_OAUTH_TOKEN"),
        effort="--effort={}",
    ),
    "codex": Program(
        (
            *("codex", "exec", "--json", "--ephemeral", "--skip-git-repo-check", "--sandbox", "read-only"),
            *("--ignore-user-config", "--ignore-rules", '--config=web_search="disabled"'),
            *("--config=agents.enabled=false", "--config=skills.include_instructions=false"),
            '--config=approval_policy="never"',
            *(f"--disable={feature}" for feature in _CODEX_FEATURES),
        ),
        _read_codex,
        ("CODEX_HOME",),
        effort='--config=model_reasoning_effort="{}"',
        write=_write_codex,
    ),
    "antigravity": Program(
        (
            *("agy", "--input-format=stream-json", "--output-format=stream-json", "--print-timeout=60m"),
            *("--agent=player", "--disable-slash-commands"),
            f"--settings={json.dumps({'permissions': {'deny': _ANTIGRAVITY_DENIED}})}",
        ),
        _read_antigravity,
        effort="--effort={}",
        write=_write_antigravity,
        files={".agents/agents/player/agent.md": Path(__file__).with_name("antigravity-agent.md")},
    ),
    "gemini": Program(
        (
            *("gemini", "--output-format", "json", "--skip-trust", "--approval-mode", "default"),
            # A system policy voids the first of these two.
            *("--admin-policy", _GEMINI_POLICY, "--policy", _GEMINI_POLICY),
            *("--extensions", "none", "--allowed-mcp-server-names", "none"),
        ),
        _read_gemini,
        ("GEMINI_CLI_HOME", "GOOGLE_CLOUD_PROJECT"),
    ),
}
