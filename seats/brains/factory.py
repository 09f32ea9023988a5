"""Making the kind of brain that the settings name. Only that kind's libraries are loaded."""

from seats.brains.brain import Brain
from seats.brains.settings import BrainSettings


def make_brain(settings: BrainSettings) -> Brain:
    """Raises `UserError` now for whatever would fail in every turn: a missing key, program or file."""
    match settings.kind:
        case "scripted":
            from seats.brains.scripted.brain import ScriptedBrain

            return ScriptedBrain(settings.strategy, settings.seed)
        case "openai":
            from seats.brains.endpoint import EndpointBrain

            return EndpointBrain(settings)
        case "command":
            from seats.brains.command import CommandBrain

            return CommandBrain(settings)
        case "function":
            from seats.brains.function import FunctionBrain

            assert settings.file
            return FunctionBrain(settings.file, settings.function, settings.model)
