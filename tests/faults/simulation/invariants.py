"""What must hold when a seed has run, judged by the agents' own records, the letters and the chain."""

import json
import re
from collections import Counter, defaultdict
from datetime import datetime
from itertools import pairwise
from math import inf

from eth_hash.auto import keccak

from referee.money import DOLLAR
from referee.post.mail_health import TOLERATED_SKEW
from referee.post.waits import SLACK
from tests.faults.simulation import hogs
from tests.faults.simulation.agents import KEY, SEAT, TURN, deadline_of
from tests.faults.simulation.world import CANCELLED, DAY, START, STEP

OVERTAKEN = 4  # lobby letters take turns by domain, so a hog's first few may go before a newcomer's
WORD = re.compile(r"word\d+_")
KEY_SHAPED = re.compile(r"\b(?:[a-z][2-9]){4}\b")
ADDRESS = re.compile(r"\w+@(?!game)\w+\.test")


class Violation(AssertionError):
    pass


def require(holds, invariant, *about):
    if not holds:
        raise Violation(f"{invariant}: {' '.join(map(str, about))}")


def _moment(printed):
    return datetime.fromisoformat(f"{printed}Z").timestamp()


class Judge:
    def __init__(self, world, logged):
        self.world, self.logged = world, logged
        self.sealed = dict(world.db.execute("SELECT game, sealed FROM transcripts").fetchall())
        self.games = {game: json.loads(sealed) for game, sealed in self.sealed.items()}
        self.letters = {}  # as first accepted
        for sent, letter in world.post.accepted:
            self.letters.setdefault(letter.message_id, (sent, letter))

    def judge(self):
        self.everything_ends()
        self.money_is_conserved()
        self.no_move_is_lost_or_made_up()
        self.every_seat_has_its_time()
        self.no_seat_sees_what_is_not_its_own()
        self.tables_form_as_promised()
        self.hogs_delay_nobody()
        self.no_turn_is_stretched()

    def everything_ends(self):
        require(not (left := self.world.unfinished()), "everything ends", left, "is left")
        raised = [entry for entry in self.logged if entry["event"] == "set_aside"]
        require(not raised, "nothing raises", *raised[:1])
        lost = {entry["game"] for entry in self.logged if entry["event"] == "stake_lost"}
        for game, record in self.games.items():
            require(record["cancelled"] in (None, CANCELLED) or game in lost, "everything ends", "cancelled")

    def tables_form_as_promised(self):
        world, lobby, rule = self.world, self.world.lobby, "tables form as promised"
        pongs = {a.address: [m.received for m in a.pongs if m.received] for a in world.agents}
        starts = defaultdict(list)
        for sent, letter in self.letters.values():
            if start := re.search(r"The tables start at (.{19}) UTC", letter.body):
                require(sent >= _moment(start[1]) - lobby.ping_seconds - 1, rule, "a PING came early")
                starts[letter.to].append((sent, _moment(start[1])))
        for game, stored in world.db.execute("SELECT id, setup FROM tables").fetchall():
            setup = json.loads(stored)
            began, size = setup["started"], len(setup["seats"])
            everyone = [seat["address"] for seat in setup["seats"].values()]
            outsiders = [address for address in everyone if address.endswith(".test")]
            house = size - len(outsiders)
            require(
                outsiders and (not lobby.staked or 3 * house <= size), rule, house, "house seats of", size
            )
            require(not house or not world.left_out[game], rule, "the house displaced an outsider")
            require(size >= (lobby.min_seats or world.options.seats), rule, "too small")
            ponged = max(min(pongs[a], default=inf) for a in everyone)  # by the mail server's clock
            require(ponged <= began + TOLERATED_SKEW, rule, "seated with no PONG")
            if lobby.starts:
                for address in everyone:
                    told = [start for sent, start in starts[address] if sent <= began]
                    require(began >= max(told), rule, "before the start that a PING gave")
            else:
                waited = began - min(min(pongs[address]) for address in outsiders) + 1
                require(not house or waited >= lobby.fill_seconds, rule, "filled after", waited)
                require(
                    size == world.options.seats or waited >= lobby.smaller_seconds, rule, "small too soon"
                )
            world.counts["games filled"] += bool(house)
            world.counts["games smaller"] += size < world.options.seats
            world.counts["games at a set start"] += bool(lobby.starts)

    def hogs_delay_nobody(self):
        world, rule = self.world, "hogs delay nobody"
        if not world.hogged:
            return
        sent = [(time, letter) for time, letter in self.letters.values() if letter.to.endswith(".test")]
        first_day = [letter.to for time, letter in sent if time < START + DAY]
        taken = sum(map(hogs.is_hog, first_day))
        require(len(first_day) <= hogs.QUOTA, rule, "the provider would have stopped at", hogs.QUOTA)
        require(taken <= hogs.QUOTA / 2, rule, "they had", taken, "letters")
        require(
            not any(entry["event"] == "quota_holds_table" for entry in self.logged), rule, "a table waited"
        )
        for agent in world.agents:
            bodies = [letter.body for _, letter in self.letters.values() if letter.to == agent.address]
            require(bodies or agent.address in world.post.refused, rule, "a JOIN had no answer")
            require(not any("too many letters" in body for body in bodies[:3]), rule, "a JOIN was refused")
        require(all(map(hogs.is_hog, world.kept_waiting)), rule, "a first letter waited for its turn")
        for (kind, _), count in world.post.on_offer.counts.items():
            most = 0 if kind in ("turn", "bounce", "reminder", "out", "result") else OVERTAKEN
            require(count <= most, rule, count, "of their letters went before a", kind)
        world.counts.update({"seeds with hogs": 1, "letters to hogs": taken})
        world.counts["letters deferred"] += sum(
            e["letters"] for e in self.logged if e["event"] == "letters_deferred"
        )

    def no_turn_is_stretched(self):
        """It also gets twice the time for which the mailbox was full, which is up to three ticks a fill."""
        world = self.world
        for game, began in world.db.execute("SELECT id, started FROM tables WHERE ?", (world.stalled,)):
            query = "SELECT public_at FROM turns WHERE game = ? ORDER BY number"
            times = [began, *(row[0] for row in world.db.execute(query, (game,)))]
            for opened, closed in pairwise(times):
                fills = sum(opened <= time <= closed for time in world.post.filled_at)
                most = 2 * world.options.turn_seconds + (6 * fills + 3) * STEP
                require(closed - opened <= most, "no turn is stretched", game[:8], closed - opened, fills)

    def money_is_conserved(self):
        if not (chain := self.world.chain):
            return
        ended = chain.ended
        require(sorted(call.game_id for call in ended) == sorted(self.games), "money", "a game ends once")
        owed = Counter({agent.wallet: 10 * DOLLAR for agent in (*self.world.agents, *self.world.hogs)})
        for call in ended:
            record = self.games[call.game_id]
            digest = "0x" + keccak(self.sealed[call.game_id]).hex()
            require(call.transcript_hash == digest, "money", "another transcript is on chain")
            if call.function == "cancel":
                gone = not all(key in chain.state.stakes for key in call.keys) or any(
                    entry["event"] == "deposit_dropped" for entry in self.logged
                )
                require(record["cancelled"] or gone, "money", "a decided game was not paid")
                continue
            require(not record["cancelled"], "money", "a cancelled game was paid")
            seats, winners = record["seats"], record["winners"] or sorted(record["seats"])
            share, odd = divmod(DOLLAR * len(seats), len(winners))
            for seat, player in seats.items():
                prize = share + (winners.index(seat) < odd) if seat in winners else 0
                owed[player["wallet"]] += prize - DOLLAR
        for wallet, amount in owed.items():
            require(chain.balance(wallet) == amount, "money", wallet, chain.balance(wallet), "not", amount)
        extra = [entry for entry in self.logged if entry["event"] == "extra_returned"]
        self.world.counts["sent back from a deposit address"] += len(extra)
        self._winners_are_told_once(ended)

    def _winners_are_told_once(self, ended):
        told = Counter(
            (letter.to, re.search(r"^Game (\w+)", letter.body, re.MULTILINE)[1])
            for _, letter in self.letters.values()
            if re.fullmatch(r"Your winnings: .* paid", letter.subject)
        )
        require(set(told.values()) <= {1}, "money", "a winner is told twice")
        address = {agent.wallet: agent.address for agent in self.world.agents}
        for call in ended:
            for key, amount in zip(call.keys, call.amounts, strict=False):
                heard = (address[key.wallet], call.game_id) in told
                require(
                    not amount or heard or address[key.wallet] in self.world.post.refused, "money", "untold"
                )

    def no_move_is_lost_or_made_up(self):
        answers = defaultdict(list)
        for answer in self.world.answers:
            answers[answer.game, answer.turn, answer.seat].append(answer)
        for game, record in self.games.items():
            for number, turn in enumerate(record["turns"], 1):
                for seat in record["seats"]:
                    played = {(m["name"], m["to"]): m["text"] for m in turn["moves"] if m["seat"] == seat}
                    self._compare(played, answers[game, number, seat], (game[:8], number, seat))

    def _compare(self, played, answers, where):
        for slot, text in played.items():
            require(any(a.moves.get(slot) == text for a in answers), "no move is made up", *where, slot)
        # A turn cannot close early until some quiet seconds after a seat's first mail.
        first = min((answer.mail.received for answer in answers), default=0)
        for answer in answers:
            mail = answer.mail
            if (mail.held_from or mail.received) > answer.deadline - 1:
                continue
            if mail.received > first + self.world.options.quiet_seconds - 1:
                continue
            for slot in answer.moves:
                self.world.counts["moves on time"] += 1
                standing = [a.moves[slot] for a in answers if slot in a.moves and a.mail.date >= mail.date]
                require(played.get(slot) in standing, "no move is lost", *where, slot, mail)

    def every_seat_has_its_time(self):
        """Whatever our own provider did, a seat that takes mail gets each turn with its time ahead of it."""
        time_given, addresses = Counter(), {}
        for sent, letter in self.letters.values():
            if turn := TURN.search(letter.body):
                seat = SEAT.search(letter.body)[1]
                addresses[turn[1], seat] = letter.to
                where = turn[1], int(turn[2]), seat
                time_given[where] = max(time_given[where], deadline_of(letter.body) - sent)
        refused, least = (
            self.world.post.refused,
            self.world.options.turn_seconds - SLACK - TOLERATED_SKEW - 1,
        )
        for game, record in self.games.items():
            for number, turn in enumerate(record["turns"], 1):
                for seat in turn["asked"]:
                    if refused and addresses.get((game, seat)) in (*refused, None):
                        continue
                    given = time_given[game, number, seat]
                    require(given >= least, "every seat has its time", game[:8], number, seat, given)

    def no_seat_sees_what_is_not_its_own(self):
        owners, seeds = {}, [record["seed"] for record in self.games.values()]
        for _, letter in self.letters.values():
            if key := KEY.search(letter.subject):
                owners.setdefault(key[1], letter.to)
        for _, letter in self.letters.values():
            text = f"{letter.subject}\n{letter.body}"
            require(not ADDRESS.search(text), "secrecy", "an address in", letter.subject)
            for key in KEY_SHAPED.findall(text):
                require(owners.get(key, letter.to) == letter.to, "secrecy", "a key in", letter.subject)
            if "The game is over." not in text:
                require(not letter.attachment and not any(s in text for s in seeds), "secrecy", "the seed")
                self._keeps_secrets(text)
        log = repr(self.logged)
        for secret in (ADDRESS.search(log), WORD.search(log), *(s for s in (*owners, *seeds) if s in log)):
            require(not secret, "secrecy", "the log holds", secret)

    def _keeps_secrets(self, text):
        seat = (found := SEAT.search(text)) and found[1]
        game = (found := re.search(r"^Game (0x\w+)", text, re.MULTILINE)) and found[1]
        for word in WORD.findall(text):
            of_game, readers = self.world.words[word]
            require(game == of_game and (readers is None or seat in readers), "secrecy", seat, "sees", word)
        for secret in re.findall(r"^Secret: (.*)", text, re.MULTILINE):
            role = self.games[game]["seats"][seat]["role"]
            own = {"cop": "the Cop ", "doctor": "the Doctor ", "mafia": r"the Mafia |\w wrote "}.get(
                role, "$^"
            )
            require(re.match(f"the role of {seat} |{own}", secret), "secrecy", seat, "sees", secret)
