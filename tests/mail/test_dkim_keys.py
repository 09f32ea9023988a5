"""Against a DNS server of the test's own, on loopback."""

import socketserver
import threading
from types import SimpleNamespace

import dns.message
import dns.rcode
import dns.resolver
import dns.rrset
import pytest

from referee.mail.dkim import keys as module
from referee.mail.dkim.keys import DnsFailed, Keys

NAME = "s._domainkey.a.example"


@pytest.fixture
def world(monkeypatch):
    world = SimpleNamespace(
        records={NAME: ['"v=spf1 -all"', '"v=DKIM1; " "p=one"']}, asked=[], mood="well", now=0.0
    )

    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            query = dns.message.from_wire(self.request[0])
            name = query.question[0].name
            world.asked.append(name.to_text(omit_final_dot=True))
            answer = dns.message.make_response(query)
            if world.mood == "failing":
                answer.set_rcode(dns.rcode.SERVFAIL)
            elif texts := world.records.get(world.asked[-1]):
                answer.answer.append(dns.rrset.from_text(name, 60, "IN", "TXT", *texts))
            else:
                answer.set_rcode(dns.rcode.NXDOMAIN)
            if world.mood != "silent":
                self.request[1].sendto(answer.to_wire(), self.client_address)

    def hang(seconds=0.1):
        world.mood = "silent"
        monkeypatch.setattr(module, "TIME_OUT", seconds)

    def recover():
        world.mood = "well"
        monkeypatch.undo()

    with socketserver.UDPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        resolver = dns.resolver.Resolver(configure=False)
        resolver.port = server.server_address[1]
        resolver.nameservers = ["127.0.0.1"]
        world.hang, world.recover, world.remembered = hang, recover, {}
        world.start = lambda **how: Keys(None, world.remembered, lambda: world.now, resolver, **how)
        yield world
        server.shutdown()


def test_a_key_is_joined_from_its_strings_and_cached_for_a_while(world):
    keys = world.start()
    assert [keys.record("S", "a.example") for _ in range(3)] == ["v=DKIM1; p=one"] * 3
    assert world.asked == [NAME]
    world.records[NAME], world.now = ['"p=two"'], 301
    assert keys.record("s", "a.example") == "p=two"


def test_the_key_last_seen_serves_a_new_process_when_dns_fails(world):
    world.start().record("s", "a.example")
    world.mood = "failing"
    assert world.start().record("s", "a.example") == "v=DKIM1; p=one"
    with pytest.raises(DnsFailed):
        world.start().record("other", "a.example")


def test_a_withdrawn_key_is_forgotten(world):
    world.start().record("s", "a.example")
    world.records.clear()
    assert world.start().record("s", "a.example") is None
    assert world.remembered == {}


def test_a_name_that_hangs_costs_one_time_out_and_is_asked_again_later(world):
    keys = world.start()
    world.hang()
    with pytest.raises(DnsFailed):
        keys.record("s", "a.example")
    world.recover()
    with pytest.raises(DnsFailed):
        keys.record("s", "a.example")
    world.now = 31
    assert keys.record("s", "a.example") == "v=DKIM1; p=one"


def test_subdomains_share_a_few_lookups_at_once_and_spare_their_parent(world):
    keys = world.start(blocking=False)
    world.hang(seconds=1)
    for domain in (*(f"sub{number}.a.example" for number in range(20)), "a.example"):
        with pytest.raises(DnsFailed):
            keys.record("s", domain)
    assert len(keys.awaited) == 8 + 1


def test_a_name_too_long_for_dns_has_no_key(world):
    assert world.start().record(".".join(["s" * 60] * 5), "a.example") is None


def test_strangers_cannot_make_the_memory_grow_without_end(world, monkeypatch):
    monkeypatch.setattr(module, "MOST_KEYS", 2)
    world.records = {f"{selector}._domainkey.a.example": ['"p=x"'] for selector in "abc"}
    for selector in "abc":
        world.start().record(selector, "a.example")
    assert [name[0] for name in world.remembered] == ["b", "c"]


def test_a_dns_file_is_read_again_when_it_changes(tmp_path):
    file = tmp_path / "dns.json"
    file.write_text("{}")
    keys = Keys(file)
    assert keys.record("s", "a.example") is None
    file.write_text('{"S._domainkey.A.example.": "p=one"}', "utf-8-sig")
    assert keys.record("s", "a.example") == "p=one"
