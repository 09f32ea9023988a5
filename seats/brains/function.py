"""A Python function as a brain: it takes the letter and returns the reply."""

import inspect
import sys
from collections.abc import Callable
from functools import cache
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType

from referee.errors import UserError
from seats.brains.background import within
from seats.brains.brain import BrainError, Question, Reply
from seats.brains.usage import NO_USAGE, Usage


class FunctionBrain:
    def __init__(self, file: Path, name: str, model: str) -> None:
        function = getattr(_load(file.resolve()), name, None)
        if not callable(function):
            raise UserError(f"{file} has no function {name}")
        if inspect.iscoroutinefunction(function):
            raise UserError(
                f"{name} in {file} is async; name a plain function that calls it with asyncio.run"
            )
        try:
            inspect.signature(function).bind("letter")
        except TypeError:
            raise UserError(f"{name} in {file} must take one argument, the letter") from None
        self._function: Callable[[str], object] = function
        self.model = model

    def reply(self, question: Question, seconds: float) -> Reply:
        result = within(seconds, lambda: self._call(question.letter))
        text, model, tokens, usage = result[:4] if isinstance(result, Reply) else (result, None, 0, None)
        if not isinstance(text, str):
            raise BrainError(f"it must return a str, not {type(text).__name__}")
        tokens = tokens if isinstance(tokens, int) else 0
        usage = usage if isinstance(usage, Usage) else NO_USAGE
        return Reply(text, str(model or self.model), tokens, usage)

    def _call(self, letter: str) -> object:
        try:
            return self._function(letter)
        except BrainError:
            raise
        except (Exception, SystemExit) as error:
            raise BrainError(f"it raised {_described(error)}") from None


@cache
def _load(file: Path) -> ModuleType:
    spec = spec_from_file_location(f"brain_{file.stem}", file)
    if not (file.is_file() and spec and spec.loader):
        raise UserError(f"there is no Python file {file}")
    module = sys.modules[spec.name] = module_from_spec(spec)
    sys.path.append(str(file.parent))  # so that it can import its neighbours, as a script can
    try:
        spec.loader.exec_module(module)
    except (Exception, SystemExit) as error:
        raise UserError(f"{file} raised {_described(error)}") from None
    return module


def _described(error: BaseException) -> str:
    trace = error.__traceback__
    while trace and trace.tb_next:
        trace = trace.tb_next
    place = f" at line {trace.tb_lineno} of {Path(trace.tb_frame.f_code.co_filename).name}" if trace else ""
    return f"{type(error).__name__}{'' if isinstance(error, SyntaxError) else place}: {error}"
