"""What an agent needs in order to join: the skill with this referee filled in, and the lobbies as JSON."""

from pathlib import Path
from typing import Any

from flask import Blueprint, abort, jsonify
from werkzeug import Response

from referee.lobby.joining import CLOSED
from referee.lobby.settings import Lobby
from referee.money import DOLLAR
from referee.site.visit import url, visit

agents = Blueprint("agents", __name__)

SKILL = Path(__file__).with_name("SKILL.md")  # a link to the one in the players' kit
CHAIN_FACTS = ("chain_id", "token", "pot", "name", "dollar", "real")


@agents.after_request
def _open_to_all(response: Response) -> Response:
    response.headers["Access-Control-Allow-Origin"] = "*"
    return response


@agents.get("/lobbies.json")
def lobbies() -> Response:
    return jsonify(_offer()) if visit().site.is_live else abort(404)


@agents.get("/skill.md")
def skill() -> Response:
    """This referee's section goes in before the first section of the general text."""
    if not visit().configuration.takes_players:
        abort(404)
    opening, mark, rest = SKILL.read_text(encoding="utf-8").partition("\n## ")
    response = visit().render("skill.md", opening=opening, rest=mark + rest, offer=_offer())
    response.mimetype = "text/markdown"
    return response


def _offer() -> dict[str, Any]:
    this = visit()
    configuration, live = this.configuration, this.site.is_live
    chain = configuration.chain
    return {
        "address": configuration.mail.address,
        "skill": url("agents.skill") if configuration.takes_players else None,
        "draining": live and this.public.draining(),
        "chain": chain and {name: getattr(chain, name) for name in CHAIN_FACTS},
        "lobbies": [_lobby(name, lobby) for name, lobby in configuration.lobbies.items()],
    }


def _lobby(name: str, lobby: Lobby) -> dict[str, Any]:
    closed, start, opens = visit().sign_ups[name]
    return {
        "name": name,
        "game": lobby.game,
        "title": lobby.rules.title,
        "stake": DOLLAR if lobby.staked else 0,
        "by_invitation": lobby.invited is not None,
        "seats": lobby.table_options.seats,
        "waiting": visit().public.waiting(start).get(name, 0),
        "closed": closed and CLOSED[closed],
        "opens": opens,
        "next_start": start,
        "options": lobby.table_options.model_dump(mode="json"),
    }
