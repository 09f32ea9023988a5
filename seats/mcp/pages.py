"""A turn in pieces that fit a tool's output. Codex cuts that at 40,000 bytes, and Gemini CLI near there."""

from referee.protocol.letters import write
from referee.table.view import View

PAGE_BYTES = 12_000  # beside it, an answer may hold the rules and two sets of notes


def pages(text: str) -> list[str]:
    """Cut between lines. The last page is full and the first has the rest, since the end matters most."""
    cut: list[list[str]] = [[]]
    size = 0
    for line in reversed(text.splitlines(keepends=True)):
        length = len(line.encode(errors="replace")) + 1  # JSON doubles its line break
        if cut[-1] and size + length > PAGE_BYTES:
            cut.append([])
            size = 0
        cut[-1].append(line)
        size += length
    return ["".join(reversed(page)) for page in reversed(cut)]


def turn_text(view: View, events_read: int | None) -> str:
    """What is asked, and what has happened after that many events. None is for an agent new to the game."""
    news = pages(view.tell(view.events[events_read if view.round else 0 :]))
    facts = {"first": events_read is None, "news": news[-1], "left_out": len(news) > 1}
    return write("mcp/turn", "", view=view, title=view.prompter.game.title, **facts).body


def record_text(view: View) -> str:
    return f"RULES\n{view.rules_text}\nTHE GAME SO FAR\n{view.tell(view.events)}"
