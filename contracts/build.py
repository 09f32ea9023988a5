"""Compiles the contracts into the files that ship in the package: `python contracts/build.py [--check]`."""

import argparse
import json
import sys
from pathlib import Path
from typing import Any

import solcx

HERE = Path(__file__).resolve().parent
VERSION = json.loads((HERE / "package.json").read_text(encoding="utf-8"))["devDependencies"]["solc"]
TARGETS = {
    "Pot": HERE.parent / "referee/chain/Pot.json",
    "TestDollar": HERE.parent / "referee/sandbox/TestDollar.json",
}
SETTINGS = {
    "evmVersion": "cancun",
    "viaIR": True,
    "optimizer": {"enabled": True, "runs": 10_000},
    # Without a metadata hash, native solc and npm's give the same bytes on every machine.
    "metadata": {"bytecodeHash": "none", "appendCBOR": False},
    "outputSelection": {"*": {"*": ["abi", "evm.bytecode", "evm.deployedBytecode"], "": ["ast"]}},
}


def compiler() -> Path:
    """A native solc that py-solc-x has, else npm's, else a native one that py-solc-x downloads."""
    if VERSION not in map(str, solcx.get_installed_solc_versions()):
        if (HERE / "node_modules/solc").exists():
            return HERE / "solc"
        try:
            solcx.install_solc(VERSION)
        except (OSError, solcx.exceptions.SolcInstallationError, solcx.exceptions.DownloadError):
            sys.exit(f"solc {VERSION} cannot be downloaded: run `npm install` in {HERE}")
    return Path(solcx.install.get_executable(VERSION))


def build(name: str) -> dict[str, Any]:
    file, solc = f"{name}.sol", compiler()
    source = {file: {"content": (HERE / file).read_text(encoding="utf-8")}}
    standard = {"language": "Solidity", "sources": source, "settings": SETTINGS}
    output = solcx.compile_standard(standard, solc_binary=solc)
    contract = output["contracts"][file][name]
    runtime = contract["evm"]["deployedBytecode"]
    definition = next(node for node in output["sources"][file]["ast"]["nodes"] if node.get("name") == name)
    names = {str(node["id"]): node.get("name") for node in definition["nodes"]}
    codes = {other: made["evm"]["bytecode"]["object"] for other, made in output["contracts"][file].items()}
    return {
        "compiler": f"v{solcx.wrapper.get_solc_version(solc, with_commit_hash=True)}",
        "abi": contract["abi"],
        "bytecode": "0x" + contract["evm"]["bytecode"]["object"],
        "runtime": "0x" + runtime["object"],
        "immutables": {
            names[node]: [place["start"] for place in places]
            for node, places in runtime["immutableReferences"].items()
        },
        "creates": {other: f"0x{code}" for other, code in codes.items() if code and other != name},
        "input": standard,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if a file is stale")
    check = parser.parse_args().check
    for name, target in TARGETS.items():
        text = json.dumps(build(name), indent=1) + "\n"
        if not check:
            target.write_text(text, encoding="utf-8")
        elif target.read_text(encoding="utf-8") != text:
            sys.exit(f"{target} is stale: run `python contracts/build.py`")


if __name__ == "__main__":
    main()
