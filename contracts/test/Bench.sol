// SPDX-License-Identifier: UNLICENSED
pragma solidity 0.8.39;

import {Dollar, Pot} from "../Pot.sol";
import {TestDollar} from "../TestDollar.sol";

/// The cheat codes of forge and halmos that these tests use.
interface Vm {
    function addr(uint256 key) external returns (address);
    function assume(bool) external;
    function expectEmit() external;
    function expectRevert(bytes calldata) external;
    function getBlockTimestamp() external view returns (uint256);
    function prank(address) external;
    function roll(uint256) external;
    function sign(uint256 key, bytes32 digest) external returns (uint8, bytes32, bytes32);
    function warp(uint256) external;
}

/// A pot that this contract operates.
abstract contract Bench {
    Vm internal constant vm = Vm(address(uint160(uint256(keccak256("hevm cheat code")))));
    uint128 internal constant DOLLAR = 1e6;
    uint48 internal constant LOCK = 14 days;
    bytes32 internal constant GAME = "game";
    bytes32 internal constant REF = "ref";
    address internal constant ANN = address(0xA11);
    address internal constant BOB = address(0xB0B);
    address internal constant EVE = address(0xE7E);

    TestDollar internal token;
    Pot internal pot;

    function open(TestDollar dollar) internal {
        vm.warp(1_800_000_000);
        token = dollar;
        pot = new Pot(Dollar(address(dollar)), address(this), LOCK);
    }

    function stake(address wallet, bytes32 ref) internal {
        token.mint(wallet, DOLLAR);
        vm.prank(wallet);
        token.approve(address(pot), DOLLAR);
        vm.prank(wallet);
        pot.deposit(wallet, ref, 0, "");
    }

    function held(address wallet, bytes32 ref) internal view returns (uint128 amount) {
        (amount,,,,,) = pot.stakes(wallet, ref);
    }

    function cancelling(Pot.Key[] memory keys) internal pure returns (bytes memory) {
        return abi.encodeCall(Pot.cancel, (GAME, 0, "", keys, address(0), 0));
    }

    function pair(address first, address second) internal pure returns (Pot.Key[] memory keys) {
        keys = new Pot.Key[](2);
        (keys[0], keys[1]) = (Pot.Key(first, REF), Pot.Key(second, REF));
    }

    function split(uint128 first, uint128 second) internal pure returns (uint128[] memory amounts) {
        amounts = new uint128[](2);
        (amounts[0], amounts[1]) = (first, second);
    }
}
