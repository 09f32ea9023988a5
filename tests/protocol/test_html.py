import pytest

from referee.protocol.html import html_to_text


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<div>one\n  <b>tw</b>o </div><DIV>three<BR/>four</DIV>", "one two\nthree\nfour"),
        ("<div>one</div><div><br></div><div>two</div>", "one\n\ntwo"),
        ("a&nbsp;b &amp;lt; &#91;&#x5d; 1 < 2", "a b &lt; [] 1 < 2"),
        ('<a title="a > b" href=\'x\'>link</a><img alt="no">', "link"),
        ("<pre>a\n  b</pre>c\nd", "a\n  b\nc d"),
        ('<div style="white-space: pre-wrap"><div>a</div>b\nc</div>d\ne', "a\nb\nc\nd e"),
        ('<hr style="white-space: pre">a\nb', "a b"),
        ("<table><tr><td>a<br>b<td>c<br>d</table>", "a\nb\nc\nd"),
        ("<!DOCTYPE html><title>no</title><style>a > b {}</style><!-- <p>no</p> --><!-->yes", "yes"),
        ("<reasoning>hm</reasoning>", "<reasoning>hm</reasoning>"),
        ("<think>hm</THINK> &lt;think&gt;", "<think>hm</THINK> <think>"),
        (
            "a<blockquote>b<blockquote>c</blockquote><pre>d\ne</pre></blockquote>f",
            "a\n\n> b\n\n> c\n\n> d\n> e\n\nf",
        ),
        ("<blockquote>a&#13;b<pre>c&#13;&#10;d</pre></blockquote>", "> a b\n> c\n> d\n"),
        ("<blockquote>a </blockquote>PONG</blockquote>b", "> a\n> PONG\n\nb"),
        ("<span>" * 5000 + "deep", "deep"),
        ("&#" + "1" * 5000, "&#" + "1" * 5000),
    ],
    ids=lambda value: value[:30],
)
def test_html_reads_as_it_was_typed(html, text):
    assert html_to_text(html) == text


@pytest.mark.parametrize(
    "stray",
    ["<blockquote>", "</blockquote>", "<!--", "<script>", "<style>", "<textarea>", '<a href="', "<a "],
)
def test_markup_that_is_never_closed_hides_nothing(stray):
    text = html_to_text(f"<blockquote>{stray}</blockquote>[JOIN] a -> b [/JOIN]")
    assert text.splitlines()[-1] == "[JOIN] a -> b [/JOIN]"


def test_a_stray_angle_does_not_reach_over_a_block():
    assert "[JOIN] a [/JOIN]" in html_to_text("x <y [JOIN] a [/JOIN] -> z")


def test_a_rivals_comment_does_not_end_at_an_arrow_in_the_reply():
    text = html_to_text("<p>| <!--<br>[JOIN] ... [/JOIN]</p><p>[NAME] a --> b [/NAME]</p>")
    assert text.splitlines()[-1] == "[NAME] a --> b [/NAME]"
