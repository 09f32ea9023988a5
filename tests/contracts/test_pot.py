import hashlib
import json
import os
import subprocess
import sys
from pathlib import Path

from referee.chain.artefact import artefact
from referee.sandbox.chain import find_foundry
from tests.fixtures.programs import need

CONTRACTS = Path(__file__).parents[2] / "contracts"


def test_the_shipped_files_were_built_from_these_sources():
    for name, built in (("Pot", "chain/Pot.json"), ("TestDollar", "sandbox/TestDollar.json")):
        shipped = json.loads((CONTRACTS.parent / "referee" / built).read_bytes())["input"]["sources"]
        source = (CONTRACTS / f"{name}.sol").read_text(encoding="utf-8")
        assert shipped == {f"{name}.sol": {"content": source}}, "run `python contracts/build.py`"


def test_the_first_releases_pot_is_still_known_to_the_byte():
    digest = hashlib.sha256(artefact(1)["runtime"].encode()).hexdigest()
    assert digest.startswith("98e473a36e1b0510")


def test_a_new_build_gives_the_shipped_bytes():
    need((CONTRACTS / "node_modules/solc").exists(), "solc")
    run = subprocess.run([sys.executable, CONTRACTS / "build.py", "--check"], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr


def test_four_functions_change_state_and_none_takes_ether():
    entries = [entry for entry in artefact()["abi"] if entry["type"] not in ("event", "error", "constructor")]
    changing = {entry.get("name"): entry["stateMutability"] for entry in entries}
    assert {name: kind for name, kind in changing.items() if kind != "view"} == dict.fromkeys(
        ["deposit", "settle", "cancel", "refund"], "nonpayable"
    )


def test_forge_finds_the_invariants_and_the_attack_tests_hold(tmp_path):
    forge = need(find_foundry("forge"), "forge")
    need((CONTRACTS / "node_modules/solc").exists(), "solc")
    folders = {"FOUNDRY_OUT": str(tmp_path / "out"), "FOUNDRY_CACHE_PATH": str(tmp_path / "cache")}
    command = [forge, "test", "--json", "--skip", "Proofs"]
    run = subprocess.run(command, cwd=CONTRACTS, env=os.environ | folders, capture_output=True, text=True)
    assert run.stdout.startswith("{"), run.stderr
    results = {
        name: result["status"]
        for suite in json.loads(run.stdout).values()
        for name, result in suite["test_results"].items()
    }
    assert results == dict.fromkeys(results, "Success")
    assert sum(name.startswith("invariant_") for name in results) == 5
