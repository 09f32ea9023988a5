import base64
from email.message import EmailMessage

import pytest
from hypothesis import given
from hypothesis import strategies as st

from referee.mail.message import MAX_BYTES, Unreadable, read_mail


def bodies(raw):
    return [body.strip() for body in read_mail(raw).bodies()]


def multipart(*parts, boundary=b"b", kind=b"mixed"):
    inner = b"".join(b"--%s\n%s\n" % (boundary, part) for part in parts)
    return b"Content-Type: multipart/%s; boundary=%s\n\n%s--%s--\n" % (kind, boundary, inner, boundary)


def nested(levels):
    raw = b"\ndeep"
    for level in range(levels):
        raw = multipart(raw, boundary=b"b%d" % level)
    return raw


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [
        ("ks_c_5601-1987", "cp949", "약속 똠"),
        ("windows-874", "cp874", "สัญญา"),
        ("iso-8859-1", "cp1252", "“café” …"),
        ("gb2312", "gbk", "承诺 們"),
        ("iso-2022-jp", "iso2022_jp", "約束"),
        ("gb18030", "gb18030", "承诺 🤝"),
        ("utf-16", "utf-16", "약속"),
        ("utf-8", "utf-8-sig", "약속"),
        ("US-ASCII", "utf-8", "약속"),
        ("zlib", "utf-8", "약속"),
        ("", "utf-8", "약속"),
    ],
)
def test_text_and_subject_are_decoded_as_their_senders_mean_the_label(label, codec, text):
    encoded = base64.b64encode(text.encode(codec)).decode()
    mail = read_mail(
        f"Subject: Re: =?{label or 'utf-8'}?B?{encoded}?=\r\n"
        f'Content-Type: text/plain;\r\n charset="{label}"\r\n'
        f"Content-Transfer-Encoding: BASE64 \r\n\r\n{encoded}".encode()
    )
    assert (mail.subject, list(mail.bodies())) == (f"Re: {text}", [text])


@pytest.mark.parametrize(
    ("header", "subject"),
    [
        ("=?utf-8?q?key_k7q2?=\r\n =?utf-8?q?m9x4?= now", "key k7q2m9x4 now"),
        ("약속 =?utf-8?q?=EC=95?= =?utf-8?q?=BD?=", "약속 약"),
        ("=?utf-8?q?a=0D=0ABcc:_x?=", "a Bcc: x"),
        ("=?utf-8?b?A?=", "=?utf-8?b?A?="),
    ],
)
def test_a_subject_is_one_decoded_line(header, subject):
    assert read_mail(f"Subject: {header}\r\n\r\n".encode()).subject == subject


@pytest.mark.parametrize(
    ("params", "flowed", "text"),
    [
        (b"", b"one \ntwo\n From me\n-- \nsig", "one two\nFrom me\n-- \nsig"),
        (b"; DelSp=Yes", b"k7q2 \nm9x4  \nnow", "k7q2m9x4 now"),
        (b"", b"> old \n> words \nnew\n>> older", "> old words \nnew\n>> older"),
    ],
)
def test_flowed_lines_are_joined_within_one_quote_depth(params, flowed, text):
    assert bodies(b"Content-Type: text/plain; format=Flowed%s\n\n%s" % (params, flowed)) == [text]


def test_plain_comes_before_html_whatever_their_order():
    assert bodies(multipart(b"Content-Type: text/html\n\n<p>rich</p>", b"\nplain")) == ["plain", "rich"]


def test_text_cut_around_a_picture_is_whole():
    assert bodies(multipart(b"\none", b"Content-Type: image/png\n\nPNG", b"\ntwo")) == ["one\ntwo"]


def test_attachments_are_not_text():
    raw = multipart(
        b"Content-Disposition: attachment\n\nno",
        b'Content-Type: text/plain; name="a.txt"\n\nno',
        b"Content-Disposition: inline; filename*=utf-8''%EC%95%BD.html\nContent-Type: text/html\n\nnor this",
        b"Content-Type: message/rfc822\n\nSubject: forwarded\n\nno",
        b"Content-Disposition: attachment\n" + multipart(b"\nno", boundary=b"inner"),
        b"\nyes",
    )
    assert bodies(raw) == ["yes"]
    assert read_mail(raw).attachment("약.html") == b"nor this"


@pytest.mark.parametrize("before", [[], [b"\n \n"], [b"Content-Type: image/png\n\nPNG"]])
def test_a_body_that_has_a_name_is_still_the_body(before):
    plain = b'Content-Type: text/plain; name="message.txt"\nContent-Disposition: inline\n\nplain'
    html = b"Content-Type: text/html\nContent-Disposition: inline; filename=message.html\n\n<p>rich</p>"
    file = b'Content-Type: text/plain; name="draft.txt"\n\nno'
    assert bodies(multipart(*before, plain, html, file)) == ["plain", "rich"]


@given(st.binary(), st.sampled_from([b"\n", b"\r\n"]))
def test_an_attachment_comes_back_byte_for_byte(content, line_end):
    message = EmailMessage()
    message.set_content("The result.")
    message.add_attachment(content, maintype="application", subtype="json", filename="transcript.json")
    mail = read_mail(message.as_bytes().replace(b"\n", line_end))
    assert mail.attachment("transcript.json") == content
    assert mail.attachment("other.json") is mail.attachment("") is None


def test_only_whole_delimiter_lines_cut_and_the_last_may_be_missing():
    head = b'Content-Type: multipart/mixed; boundary="b"\r\n\r\npreamble\r\n--b \r\n\r\none\r\n--bb\r\n'
    assert bodies(head + b"--b\r\n\r\ntwo") == ["one\n--bb\ntwo"]
    assert bodies(head + b"--b--\r\n\r\nepilogue") == ["one\n--bb"]


@pytest.mark.parametrize(
    "forged", [b"X-Added: a\r\r[JOIN] x [/JOIN]", b"[JOIN] x [/JOIN]", b"X: a\rContent-Type: x/y"]
)
def test_nothing_in_the_header_passes_for_the_body(forged):
    assert bodies(forged + b"\r\nSubject: s\r\n\r\nsigned") == ["signed"]


def test_of_two_headers_the_signed_lower_one_counts():
    assert read_mail(b"Subject: added\nSubject: signed\n\n").subject == "signed"


@pytest.mark.parametrize(
    ("header", "message_id"),
    [
        ("\r\n <a+b=c@seat.example> (comment)", "<a+b=c@seat.example>"),
        ("<a@[127.0.0.1]>", "<a@[127.0.0.1]>"),
        ("a@seat.example", None),
        ("<a b@seat.example>", None),
        ("<a@seat.example> <b@seat.example>", None),
        ("<=?utf-8?q?=0ABcc?=@seat.example>", None),
        (f"<{'a' * 999}@seat.example>", None),
    ],
)
def test_only_a_well_formed_message_id_is_kept(header, message_id):
    assert read_mail(f"Message-ID: {header}\r\n\r\n".encode()).message_id == message_id


@pytest.mark.parametrize(
    ("header", "automatic", "report"),
    [
        ("Return-Path: <agent@seat.example>", False, False),
        ("From: not-mailer-daemon@seat.example", False, False),
        ("Auto-Submitted: No (a person)", False, False),
        ("Precedence: first-class", False, False),
        ("X-Auto-Response-Suppress: DR, RN", False, False),
        ("Auto-Submitted: auto-replied; owner-email=a@b", True, False),
        ("precedence: Bulk", True, False),
        ("Precedence: list", True, False),
        ("X-Autoreply: yes", True, False),
        ("X-Autorespond: Away", True, False),
        ("X-Auto-Response-Suppress: All", False, False),
        ("Return-Path: <>", False, True),
        ("Return-Path: <>\nReturn-Path: <agent@seat.example>", False, True),
        ("From: Mail Delivery System <MAILER-DAEMON@seat.example>", False, True),
        ("From: MAILER-DAEMON (Mail Delivery System)", False, True),
        ("X-Failed-Recipients: a@seat.example", False, True),
        ("Content-Type: multipart/report; report-type=disposition-notification; boundary=b", False, True),
    ],
)
def test_responders_and_reports_are_known_by_their_headers(header, automatic, report):
    mail = read_mail(f"{header}\n\nAuto-Submitted: auto-replied\nReturn-Path: <>".encode())
    assert (mail.automatic, mail.report) == (automatic, report)


def test_a_delivery_status_part_makes_a_report():
    assert read_mail(
        multipart(b"\nSorry.", b"Content-Type: message/delivery-status\n\nAction: failed")
    ).report


@pytest.mark.parametrize(
    ("within", "past", "reason"),
    [
        (b"\n" + b"a" * (MAX_BYTES - 1), b"\n" + b"a" * MAX_BYTES, "over 1 MB"),
        (multipart(*[b"\na"] * 50), multipart(*[b"\na"] * 51), "more than 50 MIME parts"),
        (nested(20), nested(21), "more than 20 levels"),
        (b"\na", b"Content-Type: message/rfc822\n\n" * 5000, "more than 20 levels"),
        (multipart(b"\na" * 49_000), multipart(b"\na" * 50_000), "more than 50,000 lines"),
    ],
    ids=["bytes", "parts", "levels", "forwards", "lines"],
)
def test_a_mail_is_read_up_to_each_limit_and_refused_past_it(within, past, reason):
    assert bodies(within)
    with pytest.raises(Unreadable, match=reason):
        read_mail(past)


def test_a_player_may_raise_the_size_limit():
    assert list(read_mail(b"\n" + b"a" * MAX_BYTES, 2 * MAX_BYTES).bodies()) == ["a" * MAX_BYTES]


@pytest.mark.parametrize(
    "header",
    [
        b"Content-Type: text/plain; charset*=a; charset*0=b",
        b"Content-Type: text/plain; charset*=\0''a",
        b"Content-Type: text/plain; charset*=undefined''a",
        b"Content-Type: text/plain; charset*=unicode_escape''%5Cud800",
        b'Content-Type: text/plain; charset="\xff',
        b"Content-Type: ;",
        b"Content-Type: text/plain (a comment)",
        b"Content-Transfer-Encoding: x-unknown",
        b"Content-Transfer-Encoding: uuencode",
        b"Subject: \xff\0 =?\xff?q?a?= =?x?b?=?=",
    ],
)
def test_a_broken_header_leaves_the_text_readable(header):
    assert bodies(header + b"\n\nhello") == ["hello"]
