"""From a brain's answer to the mails that carry it."""

from referee.protocol.blocks import Block, label, read_blocks
from referee.protocol.vocabulary import KEYLESS
from referee.table.moves import Moves, read_answer, written
from referee.table.play import MODEL_LIMIT
from referee.table.view import View
from seats.letter import NO_BLOCK


def bodies(answer: Moves | str, view: View, bench_model: str | None = None) -> list[str]:
    """One mail, or two if the brain's text would spoil the MODEL block."""
    key = view.key
    text = _moves_only(written(view, answer).encode(errors="replace").decode(), key)
    if bench_model is None:
        return [text]
    name = " ".join(bench_model.replace("[", "(").replace("]", ")").split())[:MODEL_LIMIT]
    credit = Block("MODEL", None, name)
    together = f"{credit.written(key)}\n\n{text}"
    blocks = read_blocks(together, key).blocks
    # With MODEL in it, a reply that is all prose would get no reminder, and so no repair.
    return [together] if credit in blocks and len(blocks) > 1 else [text, credit.written(key)]


def faults(answer: Moves | str, view: View) -> str:
    """What a bounce would say of it. Empty if there is nothing."""
    blocks, dropped = read_answer(view, answer)
    if dropped:
        return "DROPPED\n" + "".join(f"- {label(entry)}: {entry.reason}\n" for entry in dropped)
    return "" if blocks else NO_BLOCK


def _moves_only(text: str, key: str) -> str:
    """A rival can talk a model into writing JOIN and WALLET, which need no key. Those are not its to send."""
    reading = read_blocks(text, key)
    if not any(block.name in KEYLESS for block in (*reading.blocks, *read_blocks(text, None).blocks)):
        return text
    return "\n".join(block.written(key) for block in reading.blocks if block.name not in KEYLESS)
