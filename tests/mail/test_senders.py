import base64

import pytest
from Crypto.PublicKey import RSA
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from referee.mail.dkim.keys import Keys
from referee.mail.dkim.sender_rules import MAIL_RULES, SIGNATURE_RULES
from referee.mail.dkim.senders import prove
from tests.mail.signing import BODY, Signer, mail

ANN = "ann@agent.example"
KEY_NAME = "rsa._domainkey.agent.example"
RULES = [rule.name for rule in [*MAIL_RULES, *SIGNATURE_RULES]]
NOON = 1798804800
UNTYPED = "from:to:subject:date:message-id"
PARTS = (
    b"This is a multi-part message in MIME format.\r\n\r\n--real\r\nContent-Type: text/plain\r\n\r\n"
    + BODY
    + b"--quoted\r\n\r\n[VOTE k7q2m9x4] C [/VOTE]\r\n--quoted--\r\n--real--\r\n"
)


@pytest.fixture
def signer(tmp_path):
    return Signer(tmp_path)


def with_record(signer, record):
    raw = signer.sign(mail())
    signer.publish(KEY_NAME, record)
    return raw


def without_dns(signer):
    raw = signer.sign(mail())
    signer.dns_file.unlink()
    return raw


def huge_key():
    key = RSA.construct((2**16000 + 1, 65537), consistency_check=False)
    return "p=" + base64.b64encode(key.export_key("DER")).decode()


BROKEN = {
    "header-size": [lambda s: b"X-Pad: x\r\n" * 14000 + s.sign(mail())],
    "header-syntax": [
        lambda s: b"X-Note: a\rFrom: boss@agent.example\r\n" + s.sign(mail()),
        lambda s: b"X-Note: a\r\r[VOTE k7q2m9x4] C [/VOTE]\r\n" + s.sign(mail()),
        lambda s: b"no colon here\r\n" + s.sign(mail()),
        lambda s: b"From : boss@agent.example\r\n" + s.sign(mail()),
        lambda s: b" folded onto nothing\r\n" + s.sign(mail()),
    ],
    "one-from": [
        lambda s: b"FROM: boss@agent.example\r\n" + s.sign(mail()),
        lambda s: b"X-Note: a\nFrom: boss@agent.example\r\n" + s.sign(mail()),
        lambda s: s.sign(mail(From=None)),
    ],
    "one-address": [
        lambda s: s.sign(mail(From="ann@agent.example, bob@agent.example")),
        lambda s: s.sign(mail(From="ann@agent.example <bob@other.example>")),
    ],
    "signed": [lambda s: mail(Authentication_Results="game.example; dkim=pass header.d=agent.example")],
    "signature-syntax": [
        lambda s: b"DKIM-Signature: nonsense\r\n" + mail(),
        lambda s: s.sign(mail(), i="agent.example"),
        lambda s: s.sign(mail(), i="@other.example"),
        lambda s: s.sign(mail(), s="a..b"),
        lambda s: s.sign(mail(), x="soon"),
        lambda s: s.sign(mail(), z="x" * 5000),
        lambda s: s.sign(mail()).replace(b"relaxed/relaxed", b"loose"),
    ],
    "aligned": [
        lambda s: s.sign(mail(), d="rival.example"),
        lambda s: s.sign(mail(), d="gent.example"),
        lambda s: s.sign(mail(), d="sub.agent.example"),
        lambda s: s.sign(mail(), d="example"),
        lambda s: s.sign(mail(From="ann@agent.co.uk"), d="co.uk"),
        lambda s: s.sign(mail(From="ann@agent.github.io"), d="github.io"),
    ],
    "algorithm": [lambda s: s.sign(mail(), a="rsa-sha1")],
    "from-signed": [lambda s: s.sign(mail(), h="to:subject")],
    "whole-body": [lambda s: s.sign(mail(), l=len(BODY)) + b"[LEAVE k7q2m9x4] yes [/LEAVE]\r\n"],
    "no-unsigned-copy": [
        lambda s: b"To: other@game.example\r\n" + s.sign(mail()),
        lambda s: b"Subject: k7q2m9x4\r\n" + s.sign(mail()),
        lambda s: b"content-type: text/html\r\n" + s.sign(mail()),
        lambda s: b"Content-Transfer-Encoding: base64\r\n" + s.sign(mail(Content_Transfer_Encoding="7bit")),
    ],
    "not-expired": [lambda s: s.sign(mail(), x=1000)],
    "body-intact": [
        lambda s: s.sign(mail()).replace(b"] D [", b"] C ["),
        lambda s: s.sign(mail()) + b"A footer\r\n",
        lambda s: s.sign(mail(), c="simple/simple").replace(b"] D [", b"]  D ["),
    ],
    "structure": [
        lambda s: s.sign(mail(PARTS, Content_Type="multipart/mixed; boundary=quoted"), h=UNTYPED),
        lambda s: s.sign(mail(PARTS, Content_Type="text/plain"), h=UNTYPED),
        lambda s: s.sign(mail(PARTS, Content_Type=None), h=UNTYPED),
        lambda s: s.sign(mail(Content_Type="multipart/mixed; boundary=none"), h=UNTYPED),
        lambda s: s.sign(mail(BODY + PARTS, Content_Type="multipart/mixed; boundary=real"), h=UNTYPED),
        lambda s: s.sign(
            mail(PARTS, Content_Type="multipart/mixed; boundary*0=quoted; boundary=real"), h=UNTYPED
        ),
    ],
    "dns": [without_dns],
    "key-published": [lambda s: s.sign(mail()).replace(b"s=rsa;", b"s=other;")],
    "key-usable": [
        lambda s: with_record(s, "v=DKIM1; p="),
        lambda s: with_record(s, "v=spf1 -all"),
        lambda s: with_record(s, "p=AAAA"),
        lambda s: with_record(s, huge_key()),
        lambda s: with_record(s, "k=ed25519; p=" + base64.b64encode(bytes(32)).decode()),
        lambda s: s.sign(mail(), key_tags="h=sha1;"),
        lambda s: s.sign(mail(), key_tags="s=tlsrpt;"),
        lambda s: s.sign(mail(), key_tags="t=s;", i="@sub.agent.example"),
    ],
    "key-size": [lambda s: s.sign(mail(), bits=768)],
    "key-not-testing": [lambda s: s.sign(mail(), key_tags="t=s : y;")],
    "verifies": [
        lambda s: s.sign(mail()).replace(b"ann@", b"bob@"),
        lambda s: s.sign(mail(), a="ed25519-sha256").replace(b"Round 1", b"Round 2"),
        lambda s: b"Cc: referee@game.example\r\n" + s.sign(mail()),
        lambda s: s.sign(mail(), a="ed25519-sha256").replace(b" b=", b" b=AAAA"),
        lambda s: s.sign(mail()).replace(b" b=", b" b=BBBB"),
    ],
}


def test_every_rule_has_a_test():
    assert list(BROKEN) == list(dict.fromkeys(RULES))


@pytest.mark.parametrize(
    ("rule", "make"),
    [
        pytest.param(rule, make, id=f"{rule}-{n}")
        for rule, makes in BROKEN.items()
        for n, make in enumerate(makes)
    ],
)
def test_a_broken_rule_is_named(signer, rule, make):
    proof = prove(make(signer), signer.keys)
    assert (proof.sender, proof.rule, proof.retry) == (None, rule, rule == "dns")
    assert (proof.recipients, proof.date) == (frozenset(), None)
    assert "example" not in proof.reason


@pytest.mark.parametrize("algorithm", ["rsa-sha256", "ed25519-sha256"])
@pytest.mark.parametrize(
    "form", ["simple/simple", "relaxed/simple", "simple/relaxed", "relaxed/relaxed", "relaxed"]
)
@pytest.mark.parametrize(
    "body", [BODY, b"", b"\r\n\r\n", b" a \t b \r\n\t\r\n\r\n", b"no line end", b"bare\rCR\r\n"]
)
def test_a_good_signature_proves_the_sender(signer, algorithm, form, body):
    proof = prove(signer.sign(mail(body), a=algorithm, c=form), signer.keys)
    assert (proof.sender, proof.claimed, proof.rule, proof.retry) == (ANN, ANN, None, False)
    assert (proof.recipients, proof.date) == ({"referee@game.example"}, NOON)


def test_a_parent_domain_signs_for_its_subdomains_in_any_case(signer):
    raw = signer.sign(mail(From="Ann@Bots.Agent.Example"), d="AGENT.example")
    assert prove(raw, signer.keys).sender == "ann@bots.agent.example"


@pytest.mark.parametrize("boundary", ["boundary=real", 'charset=utf-8;\r\n BOUNDARY="real"; x=y'])
def test_an_unsigned_content_type_that_fits_the_body_is_accepted(signer, boundary):
    ruled = b"My move\r\n---\r\n\r\n" + BODY + b"-----\r\nAnn\r\n"
    for raw in (mail(), mail(ruled), mail(PARTS, Content_Type=f"multipart/alternative; {boundary}")):
        assert prove(signer.sign(raw, h=UNTYPED), signer.keys).sender == ANN


@pytest.mark.parametrize(("above", "sender"), [(4, ANN), (5, None)])
def test_any_of_the_first_five_signatures_will_do(signer, above, sender):
    raw = signer.sign(mail())
    for _ in range(above):
        raw = signer.sign(raw, d="provider.example")
    assert prove(raw, signer.keys).sender == sender


def test_the_reason_is_that_of_the_signature_that_came_closest(signer):
    raw = signer.sign(signer.sign(mail(), key_tags="t=y;"), d="provider.example")
    assert prove(raw, signer.keys).rule == "key-not-testing"


def test_a_signature_by_a_subdomain_is_told_its_own_cure(signer):
    raw = signer.sign(signer.sign(mail(), d="mg.agent.example"), d="provider.example")
    proof = prove(raw, signer.keys)
    assert (proof.sender, proof.rule) == (None, "aligned")
    assert "Send from an address at the subdomain" in proof.reason


def test_only_an_aligned_signature_over_this_body_costs_a_lookup(signer):
    asked = {}
    keys = Keys(signer.dns_file, asked)
    prove(signer.sign(mail(), d="provider.example"), keys)
    prove(signer.sign(mail()) + b"more", keys)
    assert asked == {}
    prove(signer.sign(mail()), keys)
    assert list(asked) == [KEY_NAME]


def test_unsigned_recipients_and_dates_are_not_reported(signer):
    signed = signer.sign(mail(To="friend@else.example"), h="from:to:date")
    added = b"Cc: referee@game.example\r\nDate: Sat, 02 Jan 2027 12:00:00 +0000\r\n"
    proof = prove(added + signed, signer.keys)
    assert (proof.recipients, proof.date) == ({"friend@else.example"}, NOON)
    proof = prove(signer.sign(mail(), h="from"), signer.keys)
    assert (proof.sender, proof.recipients, proof.date) == (ANN, frozenset(), None)


def test_an_impossible_date_is_no_date(signer):
    proof = prove(signer.sign(mail(Date="Fri, 01 Jan 2027 12:00:00 +2500")), signer.keys)
    assert (proof.sender, proof.date) == (ANN, None)


def test_expiry_is_judged_at_arrival(signer):
    raw = b"Received: by game.example; Fri, 01 Jan 2027 12:00:00 +0000\r\n" + signer.sign(mail(), x=NOON + 60)
    a_year_on = Keys(signer.dns_file, clock=lambda: NOON + 3e7)
    assert prove(raw, a_year_on).sender == ANN
    late = b"Received: by game.example; Fri, 01 Jan 2027 12:02:00 +0000\r\n" + raw
    assert prove(late, a_year_on).rule == "not-expired"


def test_every_replay_has_the_fingerprint_of_the_original(signer):
    tags = {"h": "from:to:subject:date"}
    rsa = signer.sign(mail(), **tags)
    both = signer.sign(rsa, a="ed25519-sha256", c="simple/simple", **tags)
    replays = [
        both,
        rsa,
        both.replace(rsa, mail()),
        b"Received: again\r\n" + both,
        b"DKIM-Signature: junk\r\n" + both,
        signer.sign(both, d="rival.example"),
        both.replace(b"<1@", b"<2@"),
        both.replace(b"\r\n", b"\n"),
        both.replace(b"Subject: Round 1", b"SUBJECT:  Round\r\n\t1 "),
        both.replace(b"] D [", b"] \t D [") + b" \r\n\r\n",
        rsa.replace(b" b=", b" b=\r\n "),
    ]
    proofs = [prove(raw, signer.keys) for raw in replays]
    assert {(proof.sender, proof.fingerprint) for proof in proofs} == {(ANN, proofs[0].fingerprint)}


def test_a_replay_that_keeps_only_the_narrower_signature_is_known(signer):
    narrow = signer.sign(mail(), h="from:date")
    original = prove(signer.sign(narrow, a="ed25519-sha256"), signer.keys)
    replay = prove(narrow.replace(b"<1@", b"<2@"), signer.keys)
    assert replay.fingerprint in original.fingerprints


def test_two_real_mails_differ_and_a_spoilt_copy_cannot_stand_in_for_one(signer):
    mails = [mail(), mail(Message_ID="<2@agent.example>"), mail(b"PONG"), mail(To="else@game.example")]
    raws = [signer.sign(raw) for raw in mails] + [signer.sign(mail(), h="from", t=t) for t in (1, 2)]
    raws.append(b"Subject: spoilt\r\n" + raws[0])
    assert len({prove(raw, signer.keys).fingerprint for raw in raws}) == len(raws)


def test_a_megabyte_of_blanks_is_hashed_in_one_pass(signer):
    raw = signer.sign(mail(b"a b\r\n")).replace(b"a b\r\n", b"a" + b" " * 1_000_000 + b"b\r\n")
    assert prove(raw, signer.keys).sender == ANN


@settings(max_examples=400, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.integers(0, 640),
    st.integers(0, 12),
    st.binary(max_size=6) | st.from_regex(rb"[\r\n;:=@ <.]{1,3}", fullmatch=True),
)
def test_damage_never_raises_or_proves_anything_new(signer, at, cut, inserted):
    raw = signer.sign(mail(), x=2**33, i="@agent.example")
    proof = prove(raw[:at] + inserted + raw[at + cut :], signer.keys)
    assert proof.sender is None or proof.fingerprint == prove(raw, signer.keys).fingerprint
