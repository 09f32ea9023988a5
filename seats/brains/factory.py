"""Making the kind of brain that the settings name. Only that kind's libraries are loaded."""

from collections.abc import Callable

from seats.brains.brain import PLAYER_ORDERS, Brain, BrainError, Question, Reply
from seats.brains.settings import BrainSettings
from seats.brains.usage import Prices, Usage, priced

Count = Callable[[Question, str, Usage, str], None]
"""Is told of each try: its question, the model, what it took, and the reply's warning."""


def make_brain(settings: BrainSettings, orders: str = PLAYER_ORDERS, count: Count = lambda *_: None) -> Brain:
    """`orders` tell a model what its job is.

    Raises `UserError` now for whatever would fail in every turn: a missing key, program or file.
    """
    brain: Brain
    match settings.kind:
        case "scripted":
            from seats.brains.scripted.brain import ScriptedBrain

            return ScriptedBrain(settings.strategy, settings.seed)
        case "openai" | "anthropic":
            from seats.brains.endpoint import EndpointBrain

            brain = EndpointBrain(settings, orders)
        case "command":
            from seats.brains.command import CommandBrain

            brain = CommandBrain(settings, orders)
        case "function":
            from seats.brains.function import FunctionBrain

            assert settings.file
            brain = FunctionBrain(settings.file, settings.function, settings.model_name)
    return Metered(brain, settings.prices, count)


class Metered:
    """Gives every reply its tokens and, where a price is known, its cost."""

    def __init__(self, brain: Brain, prices: Prices | None, count: Count) -> None:
        self.model, self._brain, self._prices, self._count = brain.model, brain, prices, count

    def reply(self, question: Question, seconds: float) -> Reply:
        try:
            reply = self._brain.reply(question, seconds)
        except BrainError as error:
            error.usage = priced(error.usage, self._prices)
            self._count(question, self.model, error.usage, "")
            raise
        usage = reply.usage
        if not usage.tokens:
            usage += Usage.guess(question.letter, reply.text, reply.tokens)
        self._count(question, self.model, usage := priced(usage, self._prices), reply.warning)
        return reply._replace(tokens=usage.tokens, usage=usage)
