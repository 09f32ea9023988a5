// SPDX-License-Identifier: UNLICENSED
pragma solidity 0.8.39;

import {Bench, Pot, TestDollar} from "./Bench.sol";

/// For halmos: each holds for every value of its arguments, from a pot with three stakes.
contract Proofs is Bench {
    bytes32 private constant NEXT = "next";
    uint256 private surplus;

    function setUp() public {
        open(new TestDollar());
        stake(ANN, REF);
        stake(BOB, REF);
        stake(EVE, REF);
    }

    function attempt(address caller, uint32 wait, bytes memory data) private returns (bool ok) {
        vm.warp(1_800_000_000 + uint256(wait));
        vm.prank(caller);
        bytes memory answer;
        (ok, answer) = address(pot).call(data);
        vm.assume(ok || bytes4(answer) != Pot.TooLittleGas.selector); // to halmos, gas is any number at any time
        uint256 stakes = uint256(held(ANN, REF)) + held(BOB, REF) + held(EVE, REF) + held(ANN, NEXT);
        assert(token.balanceOf(address(pot)) == stakes + surplus && pot.held() == stakes);
    }

    function worth(address wallet) private view returns (uint256) {
        return token.balanceOf(wallet) + held(wallet, REF);
    }

    function staked(address wallet) private pure returns (bool) {
        return wallet == ANN || wallet == BOB || wallet == EVE;
    }

    function check_settle_succeeds_exactly_when_it_should(address caller, uint32 wait, address a, address b, uint128 x, uint128 y) public {
        bool ok = attempt(caller, wait, abi.encodeCall(Pot.settle, (GAME, 0, "", pair(a, b), split(x, y))));
        assert(ok == (caller == address(this) && wait < LOCK && staked(a) && staked(b) && a != b && uint256(x) + y == 2 * DOLLAR));
    }

    function check_settle_gives_each_wallet_its_amount_and_no_other_anything(uint128 x, uint128 y, bool paused, bool listed, address other) public {
        vm.assume(!staked(other) && other != address(pot));
        token.setPaused(paused);
        token.setBlacklisted(ANN, listed);
        if (!attempt(address(this), 0, abi.encodeCall(Pot.settle, (GAME, 0, "", pair(ANN, BOB), split(x, y))))) return;
        assert(worth(ANN) == x && worth(BOB) == y && held(EVE, REF) == DOLLAR && token.balanceOf(other) == 0);
        assert(paused || token.balanceOf(BOB) == y);
    }

    function check_cancel_changes_nobodys_worth(address caller, uint32 wait, address a, address b, bool paused) public {
        token.setPaused(paused);
        bool ok = attempt(caller, wait, cancelling(pair(a, b)));
        assert(ok == (caller == address(this)));
        assert(worth(ANN) == DOLLAR && worth(BOB) == DOLLAR && worth(EVE) == DOLLAR);
    }

    function check_refund_succeeds_once_and_only_when_unlocked(address caller, uint32 wait, address wallet, bytes32 ref) public {
        vm.assume(token.balanceOf(pot.depositAddress(wallet, ref)) == 0); // to halmos, a hash cut short can be any address
        bytes memory data = abi.encodeCall(Pot.refund, (wallet, ref));
        bool ok = attempt(caller, wait, data);
        assert(ok == (wait >= LOCK && staked(wallet) && ref == REF));
        assert(!ok || token.balanceOf(wallet) == DOLLAR);
        assert(!attempt(caller, wait, data));
    }

    function check_the_operator_can_send_out_the_surplus_and_no_more(address caller, uint64 sent, uint256 asked) public {
        token.mint(address(pot), sent);
        bool allowed = caller == address(this) && asked <= sent;
        surplus = allowed ? sent - asked : sent;
        bool ok = attempt(caller, 0, abi.encodeCall(Pot.cancel, (0, 0, "", new Pot.Key[](0), ANN, asked)));
        assert(ok == allowed && worth(ANN) == DOLLAR + (ok ? asked : 0));
    }

    function check_what_reaches_a_deposit_address_ends_as_its_stake_or_with_its_wallet(uint64 sent, bool collected) public {
        address source = pot.depositAddress(ANN, NEXT);
        token.mint(source, sent);
        if (collected) assert(attempt(BOB, 0, abi.encodeCall(Pot.deposit, (ANN, NEXT, 0, ""))) == (sent >= DOLLAR));
        attempt(EVE, 0, abi.encodeCall(Pot.refund, (ANN, NEXT)));
        assert(token.balanceOf(source) == 0 && token.balanceOf(ANN) + held(ANN, NEXT) == sent);
    }

    function check_a_stake_that_was_settled_is_never_settled_or_made_again(uint128 x, uint128 y, bool paused, uint32 wait, address b) public {
        token.setPaused(paused);
        if (!attempt(address(this), 0, abi.encodeCall(Pot.settle, (GAME, 0, "", pair(ANN, BOB), split(x, y))))) return;
        token.setPaused(false);
        assert(!attempt(address(this), wait, abi.encodeCall(Pot.settle, (GAME, 0, "", pair(ANN, b), split(x, DOLLAR)))));
        token.mint(address(this), DOLLAR);
        token.approve(address(pot), DOLLAR);
        assert(!attempt(address(this), wait, abi.encodeCall(Pot.deposit, (ANN, REF, 0, ""))));
    }
}
