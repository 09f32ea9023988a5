"""Any program as a brain: the letter on its standard input, the reply on its standard output."""

import os
import re
import shutil
from pathlib import Path

from referee.errors import UserError
from referee.table.play import MODEL_LIMIT
from seats.brains import process
from seats.brains.apis import Answer
from seats.brains.brain import BrainError, Question, Reply
from seats.brains.failures import brain_error, hide
from seats.brains.presets import PRESETS, Program
from seats.brains.settings import BrainSettings

# Enough to find programs, a saved login, the keyring and the network. Nothing else is inherited.
INHERITED = (
    *("PATH", "HOME", "USER", "LOGNAME", "LANG", "LC_ALL", "LC_CTYPE", "TZ", "TMPDIR"),
    *("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "XDG_RUNTIME_DIR", "DBUS_SESSION_BUS_ADDRESS"),
    *("HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY", "https_proxy", "http_proxy", "no_proxy"),
    *("SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS"),
)
LAST_WORDS = 400  # characters of a failed program's output that explain it

_STACK_FRAME = re.compile(r"^ +at .*\n", re.MULTILINE)


class CommandBrain:
    def __init__(self, settings: BrainSettings, orders: str) -> None:
        preset, persona = settings.preset, settings.persona_text
        self._program = program = PRESETS[preset] if preset else Program(tuple(settings.argv or ()))
        name, *arguments = program.argv
        if not (found := shutil.which(name)):
            raise UserError(f"the program {name} was not found; install it, or put it on the PATH")
        for file in map(Path, [] if preset else arguments):
            # Path.is_file raises on a word as long as a prompt.
            if not file.is_absolute() and os.path.isfile(file):  # noqa: PTH113
                raise UserError(f"the command runs in an empty folder: write {file.absolute()} in argv")
        if missing := [variable for variable in settings.pass_env if variable not in os.environ]:
            raise UserError(f"pass_env names {', '.join(missing)}, which is not set")
        self.model = settings.model_name
        chosen = [f"--model={settings.model}"] if preset and settings.model else []
        chosen += [program.effort.format(effort)] if (effort := settings.reasoning_effort) else []
        self._argv = [str(Path(found).absolute()), *arguments, *chosen]
        self._orders, self._persona, self._preset = orders, persona, preset
        passed = [variable for variable in (*program.login, *settings.pass_env) if variable in os.environ]
        self._environment = {name: os.environ[name] for name in (*INHERITED, *passed) if name in os.environ}
        self._secrets = [os.environ[variable] for variable in passed]

    def reply(self, question: Question, seconds: float) -> Reply:
        program = self._program
        if self._preset:
            text = f"{self._orders}\n{question.prompt(self._persona).text}"
        else:  # a program of the user's own may read the letter by pattern
            text = f"{self._orders}\n{self._persona}\n\n" * bool(self._persona) + question.letter
        # Coding agents read the file that "@path" names into their prompt, even with every tool off.
        text = program.write(text.replace("@", "＠"))
        finished = process.run(self._argv, text, self._environment, program.files, seconds)
        try:
            answer = program.read(finished.stdout)
        except (ValueError, LookupError, TypeError, AttributeError):
            answer = Answer(error="")
        answer.check(self._secrets)
        if finished.returncode or answer.error is not None:
            said = _STACK_FRAME.sub("", f"{finished.stdout}\n{finished.stderr}")
            words = answer.error or hide(said, self._secrets).strip()[-LAST_WORDS:]
            raise brain_error(f"exit status {finished.returncode}: {words}", self._secrets)
        if not answer.text.strip():
            raise BrainError("its answer was empty")
        return Reply(answer.text, (answer.model or self.model)[:MODEL_LIMIT], usage=answer.usage)
