"""A user may have only the wheel, so nothing that the programs print or write names a file outside it."""

import ast
import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
NOT_IN_THE_WHEEL = re.compile(
    r"(?<![\w/.-])(?:docs|deploy|contracts|tests|\.ci|reference)/"
    r"|README|CHANGELOG|Makefile|`make \w|\ba clone\b",
    re.IGNORECASE,
)
# Paths that no user is sent to: where anvil is looked for, and the name that the pot was compiled under.
NO_MESSAGES = ("contracts/node_modules/@foundry-rs", "contracts/Pot.sol")


def texts(file):
    """Of Python, every string but the docstrings. Those of a command are its help, so they count."""
    if file.suffix != ".py":
        return file.read_text("utf-8").splitlines()
    nodes = list(ast.walk(ast.parse(file.read_text("utf-8"))))
    unseen = set() if "commands" in file.parts else {n.value for n in nodes if isinstance(n, ast.Expr)}
    return [
        n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str) and n not in unseen
    ]


def test_no_message_points_to_a_file_that_the_wheel_lacks():
    files = [
        file
        for package in ("referee", "seats")
        for file in (ROOT / package).rglob("*")
        if file.suffix in (".py", ".txt", ".toml", ".md", ".html", ".xml", ".po")
    ]
    assert len(files) > 200
    found = [
        (str(f.relative_to(ROOT)), text) for f in files for text in texts(f) if NOT_IN_THE_WHEEL.search(text)
    ]
    assert [(file, text) for file, text in found if text not in NO_MESSAGES] == []
