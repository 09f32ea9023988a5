"""How long reading takes, and whether time and memory grow in step with size.

python -m tests.benchmarks.parsing
"""

import email
import email.policy
import subprocess
import sys
import timeit
import tracemalloc
from contextlib import suppress
from functools import partial
from pathlib import Path
from time import process_time

from referee.mail.message import Unreadable, read_mail
from referee.protocol.blocks import read_blocks, read_bodies
from referee.protocol.pong import is_pong

KEY = "k7q2m9x4"
REPLIES = Path(__file__).parents[1] / "replies"
PLAIN, HTML = "Subject: s\n\n", "Content-Type: text/html\n\n"
MULTIPART = "Content-Type: multipart/mixed; boundary=b\n\n"

# What comes first, what is repeated up to the size, and what comes last.
SHAPES = {
    "prose in a block": (f"{PLAIN}[SAY {KEY}]", "a word or 2 & 7 ", "[/SAY]"),
    "unclosed brackets": (PLAIN, "[", ""),
    "unclosed brackets in a block": (f"{PLAIN}[SAY {KEY}]", "[a ", "[/SAY]"),
    "small brackets in a block": (f"{PLAIN}[SAY {KEY}]", "[to] &lt; <b>", "[/SAY]"),
    "one endless tag": (f"{PLAIN}[VOTE", " \n", "key]"),
    "unclosed tags": (PLAIN, f"[TO B {KEY}] ", ""),
    "nested tags": (PLAIN, f"[TO B {KEY}][SAY {KEY}][/SAY][/TO]", ""),
    "repeated blocks": (PLAIN, f"**[vote {KEY}]** d **[/vote]**", ""),
    "unclosed think": (PLAIN, "<think>[", ""),
    "unknown tags": (PLAIN, f"<plan>so [VOTE {KEY}] D [/VOTE] no</plan><|x|>", ""),
    "headings and fences": (PLAIN, "💭\n```\nAnswer: PONG\n```\n\n", f"[VOTE {KEY}] D [/VOTE]"),
    "echoed notes": (PLAIN, "YOUR NOTES\n| [JOIN] <think> [/JOIN]\n\n", f"[VOTE {KEY}] D [/VOTE]"),
    "tags in notes": (f"{PLAIN}[NOTES {KEY}]", "[VOTE] F [/VOTE] a%40b ", "[/NOTES]"),
    "blocks between escapes": (PLAIN, f"a<br>b\n[SAY {KEY}] x<br>y [/SAY]", ""),
    "keys in prose": (PLAIN, f"VOTE {KEY} ", ""),
    "bars and blank lines": (PLAIN, ": \n \n|a|", f"\n[VOTE {KEY}] D [/VOTE]"),
    "blank lines": (f"{PLAIN}Reasoning:", " \n", f"| [VOTE {KEY}] D [/VOTE]"),
    "escapes": (PLAIN, f"\\n&lt;<br>[VOTE {KEY}] D [/VOTE]", ""),
    "escapes in a block": (f"{PLAIN}[SAY {KEY}] a", "\\n &lt; <b> a@b.", "c [/SAY]"),
    "angles in brackets": (PLAIN, "[<<\n> ", ""),
    "quoted thread": (PLAIN, f"> > [VOTE {KEY}] ... [/VOTE]\n", ""),
    "flowed paragraph": ("Content-Type: text/plain; format=flowed\n\n", "word \n", ""),
    "nested blockquotes": (HTML, "<blockquote>a", "</blockquote>"),
    "unclosed comments": (HTML, "<!--<script>", ""),
    "unclosed attributes": (HTML, "<a b='c=\"", ""),
    "many headers": ("", "Subject: =?utf-8?q?a?=\n", "\n"),
    "one endless header": ('Content-Type: text/plain; charset="', ";", "\n\nhi"),
    "false delimiters": (f"{MULTIPART}--b\n\n", "--bb\n", ""),
    "too many parts": (MULTIPART, "--b\n\na\n", ""),
    "too many levels": ("", "Content-Type: message/rfc822\n\n", ""),
}


def best(work, number=1, repeat=5):
    return min(timeit.repeat(work, number=number, repeat=repeat, timer=process_time)) / number


def peak(work):
    tracemalloc.start()
    work()
    size = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return size


def read(raw):
    with suppress(Unreadable):
        mail = read_mail(raw)
        read_bodies(mail.bodies(), KEY)
        is_pong(mail.bodies())


def ordinary():
    mails = [file.read_bytes() for file in REPLIES.glob("*.eml")]
    clean = REPLIES / "clean.bare.eml"
    text = next(read_mail(clean.read_bytes()).bodies())
    print(f"three clean blocks: {best(lambda: read_blocks(text, KEY), 2000) * 1e6:.1f} µs")

    def standard():
        for raw in mails:
            message = email.message_from_bytes(raw, policy=email.policy.default)
            message["subject"], message.get_body(("plain", "html")).get_content()

    ours = best(lambda: [read_bodies(read_mail(raw).bodies(), KEY) for raw in mails], 10) / len(mails)
    theirs = best(standard, 2) / len(mails)
    print(f"a sample reply, bytes to blocks: {ours * 1e6:.0f} µs")
    print(
        f"email.policy.default, bytes to text only: {theirs * 1e6:.0f} µs ({theirs / ours:.1f} times as long)"
    )
    command = [sys.executable, "-m", "referee", "parse", str(clean), "--key", KEY]
    whole = min(timeit.repeat(lambda: subprocess.run(command, check=True, capture_output=True), number=1))
    print(f"referee parse, whole process: {whole:.2f} s\n")


def growth():
    print(f"{'':30}{'ms at 60 KB':>12}{'at 600 KB':>11}{'ratio':>7}{'MB at 600 KB':>14}{'ratio':>7}")
    for name, (first, unit, last) in SHAPES.items():
        small, large = (
            partial(read, f"{first}{unit * (n // len(unit))}{last}".encode()) for n in (60_000, 600_000)
        )
        quick, slow, little, much = best(small), best(large, repeat=3), peak(small), peak(large)
        times = f"{quick * 1e3:12.1f}{slow * 1e3:11.1f}{slow / quick:7.1f}"
        print(f"{name:30}{times}{much / 1e6:14.1f}{much / little:7.1f}")


if __name__ == "__main__":
    ordinary()
    growth()
