// SPDX-License-Identifier: UNLICENSED
pragma solidity 0.8.39;

import {Bench, Pot, TestDollar} from "./Bench.sol";

/// A token that burns gas for one wallet, or that calls back into the pot in mid-transfer.
contract HostileDollar is TestDollar {
    address private victim;
    uint256 private burn;
    bytes[] private calls;
    uint256 public tried;
    uint256 public succeeded;

    function burnFor(address wallet, uint256 gas) external {
        (victim, burn) = (wallet, gas);
    }

    function callBack(bytes calldata data) external {
        calls.push(data);
    }

    function transfer(address to, uint256 value) public override returns (bool) {
        require(to != victim || burn == type(uint256).max || gasleft() > burn); // fails with gas to spare, as behind a proxy
        for (uint256 start = gasleft(); to == victim && start - gasleft() < burn;) {}
        while (calls.length != 0) {
            bytes memory data = calls[calls.length - 1];
            calls.pop();
            (bool ok,) = msg.sender.call(data);
            tried++;
            if (ok) succeeded++;
        }
        return super.transfer(to, value);
    }
}

contract SmartWallet {
    function isValidSignature(bytes32 digest, bytes calldata proof) external pure returns (bytes4) {
        return keccak256(proof) == keccak256(abi.encode(digest, "a long passkey proof")) ? bytes4(0x1626ba7e) : bytes4(0);
    }
}

contract PotTest is Bench {
    HostileDollar private hostile;

    function setUp() public {
        open(hostile = new HostileDollar());
        vm.roll(7);
        stake(ANN, REF);
        stake(BOB, REF);
        vm.roll(9);
    }

    function fails(bytes4 selector) private {
        vm.expectRevert(abi.encodePacked(selector));
    }

    function digest(address wallet, bytes32 ref) private view returns (bytes32) {
        bytes32 kind = keccak256(
            "ReceiveWithAuthorization(address from,address to,uint256 value,uint256 validAfter,uint256 validBefore,bytes32 nonce)"
        );
        bytes32 message = keccak256(abi.encode(kind, wallet, pot, DOLLAR, 0, type(uint64).max, ref));
        return keccak256(abi.encodePacked("\x19\x01", token.DOMAIN_SEPARATOR(), message));
    }

    function test_events_lead_from_a_settlement_to_each_deposit() public {
        vm.expectEmit();
        emit Pot.Ended(GAME, "hash", "url", false);
        vm.expectEmit();
        emit Pot.Moved(ANN, REF, 2 * DOLLAR, true, Pot.Cause.Settle, 7);
        vm.expectEmit();
        emit Pot.Moved(BOB, REF, 0, true, Pot.Cause.Settle, 7);
        pot.settle(GAME, "hash", "url", pair(ANN, BOB), split(2 * DOLLAR, 0));
    }

    function test_a_stake_listed_twice_is_not_settled() public {
        vm.expectRevert(abi.encodeWithSelector(Pot.NotLocked.selector, ANN, REF));
        pot.settle(GAME, 0, "", pair(ANN, ANN), split(DOLLAR, DOLLAR));
    }

    function test_a_stake_listed_twice_is_returned_once() public {
        pot.cancel(0, 0, "", pair(ANN, ANN), address(0), 0);
        assert(token.balanceOf(ANN) == DOLLAR && token.balanceOf(address(pot)) == DOLLAR);
    }

    function test_a_stake_that_is_gone_does_not_stop_a_cancellation() public {
        vm.expectEmit();
        emit Pot.Ended(GAME, "hash", "url", true);
        pot.cancel(GAME, "hash", "url", pair(EVE, BOB), address(0), 0);
        assert(token.balanceOf(BOB) == DOLLAR && token.balanceOf(EVE) == 0);
    }

    function test_a_closed_ref_takes_no_second_deposit() public {
        pot.cancel(0, 0, "", pair(ANN, BOB), address(0), 0);
        fails(Pot.RefUsed.selector);
        pot.deposit(ANN, REF, 0, "");
    }

    function test_depositing_first_under_a_ref_blocks_no_other_wallet() public {
        stake(EVE, "next");
        stake(ANN, "next");
        assert(held(ANN, "next") == DOLLAR);
    }

    function test_nobody_spends_anothers_allowance() public {
        token.mint(ANN, DOLLAR);
        vm.prank(ANN);
        token.approve(address(pot), DOLLAR);
        vm.expectRevert("ERC20: transfer amount exceeds allowance");
        vm.prank(EVE);
        pot.deposit(ANN, "next", 0, "");
    }

    function test_a_front_run_signature_can_only_make_the_stake_that_was_meant() public {
        address wallet = vm.addr(1);
        token.mint(wallet, 5 * DOLLAR);
        (uint8 v, bytes32 r, bytes32 s) = vm.sign(1, digest(wallet, REF));
        bytes memory signature = abi.encodePacked(r, s, v);
        vm.expectRevert("FiatTokenV2: invalid signature");
        pot.deposit(wallet, "another", type(uint64).max, signature);
        vm.expectRevert("FiatTokenV2: invalid signature");
        pot.deposit(EVE, REF, type(uint64).max, signature);
        vm.expectRevert("FiatTokenV2: caller must be the payee");
        token.receiveWithAuthorization(wallet, address(pot), DOLLAR, 0, type(uint64).max, REF, signature);
        vm.prank(EVE);
        pot.deposit(wallet, REF, type(uint64).max, signature);
        fails(Pot.RefUsed.selector);
        pot.deposit(wallet, REF, type(uint64).max, signature);
        assert(held(wallet, REF) == DOLLAR && token.balanceOf(wallet) == 4 * DOLLAR);
    }

    function test_a_smart_wallet_pays_by_signature() public {
        address wallet = address(new SmartWallet());
        token.mint(wallet, DOLLAR);
        pot.deposit(wallet, REF, type(uint64).max, abi.encode(digest(wallet, REF), "a long passkey proof"));
        assert(held(wallet, REF) == DOLLAR);
    }

    function test_re_entry_takes_nothing_from_a_refund() public {
        vm.warp(block.timestamp + LOCK);
        hostile.callBack(abi.encodeCall(Pot.refund, (ANN, REF)));
        pot.refund(ANN, REF);
        assert(hostile.tried() == 1 && hostile.succeeded() == 0 && token.balanceOf(ANN) == DOLLAR);
    }

    function test_re_entry_takes_nothing_from_a_settlement() public {
        hostile.callBack(abi.encodeCall(Pot.refund, (BOB, REF)));
        hostile.callBack(abi.encodeCall(Pot.deposit, (BOB, REF, 0, "")));
        hostile.callBack(cancelling(pair(ANN, BOB)));
        pot.settle(GAME, 0, "", pair(ANN, BOB), split(2 * DOLLAR, 0));
        assert(hostile.tried() == 3 && hostile.succeeded() == 0);
        assert(token.balanceOf(ANN) == 2 * DOLLAR && token.balanceOf(BOB) == 0);
    }

    function test_re_entry_into_a_cancellation_returns_each_stake_once() public {
        stake(EVE, REF);
        vm.warp(block.timestamp + LOCK);
        hostile.callBack(abi.encodeCall(Pot.refund, (BOB, REF)));
        hostile.callBack(abi.encodeCall(Pot.refund, (ANN, REF)));
        pot.cancel(0, 0, "", pair(ANN, BOB), address(0), 0);
        assert(hostile.tried() == 2 && hostile.succeeded() == 1);
        assert(token.balanceOf(ANN) == DOLLAR && token.balanceOf(BOB) == DOLLAR);
    }

    function test_no_gas_limit_fails_a_transfer_and_keeps_the_settlement(uint256 limit) public {
        hostile.burnFor(BOB, 150_000);
        bytes memory data = abi.encodeCall(Pot.settle, (GAME, 0, "", pair(ANN, BOB), split(DOLLAR, DOLLAR)));
        limit = 30_000 + limit % 500_000;
        (bool ok,) = address(pot).call{gas: limit}(data);
        assert(token.balanceOf(BOB) == (ok ? DOLLAR : 0) && (ok || limit < 400_000));
    }

    function test_a_transfer_that_burns_all_its_gas_blocks_nobody_else() public {
        hostile.burnFor(ANN, type(uint256).max);
        pot.settle{gas: 650_000}(GAME, 0, "", pair(ANN, BOB), split(DOLLAR, DOLLAR));
        assert(held(ANN, REF) == DOLLAR && token.balanceOf(BOB) == DOLLAR);
    }

    function test_a_blacklisted_winner_keeps_the_prize_for_a_refund() public {
        token.setBlacklisted(ANN, true);
        vm.expectEmit();
        emit Pot.Moved(ANN, REF, 2 * DOLLAR - 1, false, Pot.Cause.Settle, 7);
        pot.settle(GAME, 0, "", pair(ANN, BOB), split(2 * DOLLAR - 1, 1));
        token.setBlacklisted(ANN, false);
        vm.prank(EVE);
        pot.refund(ANN, REF);
        assert(token.balanceOf(ANN) == 2 * DOLLAR - 1 && token.balanceOf(BOB) == 1);
    }

    function x402(uint256 key, address to) private returns (bytes memory) {
        bytes32 kind = keccak256(
            "TransferWithAuthorization(address from,address to,uint256 value,uint256 validAfter,uint256 validBefore,bytes32 nonce)"
        );
        bytes32 message = keccak256(abi.encode(kind, vm.addr(key), to, DOLLAR, 0, type(uint64).max, bytes32("nonce")));
        (uint8 v, bytes32 r, bytes32 s) = vm.sign(key, keccak256(abi.encodePacked("\x19\x01", token.DOMAIN_SEPARATOR(), message)));
        return abi.encode(vm.addr(key), 0, type(uint64).max, bytes32("nonce"), abi.encodePacked(r, s, v));
    }

    function test_a_deposit_address_gives_one_dollar_to_the_stake_and_the_rest_to_its_wallet_as_often_as_it_is_paid() public {
        address source = pot.depositAddress(EVE, REF);
        token.mint(source, 3 * DOLLAR / 2);
        pot.deposit(EVE, REF, 0, "");
        for (uint256 i = 1; i <= 2; i++) {
            vm.expectEmit();
            emit Pot.Returned(EVE, REF, DOLLAR / 2);
            vm.prank(BOB);
            pot.refund(EVE, REF);
            fails(Pot.StillLocked.selector);
            pot.refund(EVE, REF);
            token.mint(source, DOLLAR / 2);
        }
        assert(held(EVE, REF) == DOLLAR && token.balanceOf(EVE) == DOLLAR && source.code.length == 0);
    }

    function test_too_little_at_a_deposit_address_makes_no_stake_and_goes_back() public {
        token.mint(pot.depositAddress(EVE, REF), DOLLAR - 1);
        vm.expectRevert("ERC20: transfer amount exceeds allowance");
        pot.deposit(EVE, REF, 0, "");
        pot.refund(EVE, REF);
        assert(token.balanceOf(EVE) == DOLLAR - 1);
        fails(Pot.NoStake.selector);
        pot.refund(EVE, REF);
    }

    function test_a_blacklisted_deposit_address_does_not_hold_up_the_stake() public {
        token.mint(pot.depositAddress(ANN, REF), 1);
        token.setBlacklisted(pot.depositAddress(ANN, REF), true);
        vm.warp(block.timestamp + LOCK);
        pot.refund(ANN, REF);
        assert(token.balanceOf(ANN) == DOLLAR);
    }

    function test_an_x402_payment_can_only_make_the_stake_whose_address_it_pays() public {
        token.mint(vm.addr(1), 5 * DOLLAR);
        bytes memory proof = x402(1, pot.depositAddress(EVE, REF));
        vm.expectRevert("FiatTokenV2: invalid signature");
        pot.deposit(EVE, "another", 0, proof);
        pot.deposit(EVE, REF, 0, proof);
        assert(held(EVE, REF) == DOLLAR && token.balanceOf(vm.addr(1)) == 4 * DOLLAR && pot.surplus() == 0);
    }

    function test_the_operator_sends_back_a_surplus_and_never_a_unit_of_a_stake() public {
        token.mint(address(pot), DOLLAR);
        fails(Pot.Unbalanced.selector);
        pot.cancel(0, 0, "", new Pot.Key[](0), EVE, DOLLAR + 1);
        fails(Pot.NotOperator.selector);
        vm.prank(EVE);
        pot.cancel(0, 0, "", new Pot.Key[](0), EVE, DOLLAR);
        token.setBlacklisted(ANN, true); // what it cannot deliver is no surplus
        fails(Pot.Unbalanced.selector);
        pot.cancel(0, 0, "", pair(ANN, ANN), EVE, DOLLAR + 1);
        pot.cancel(0, 0, "", new Pot.Key[](0), EVE, DOLLAR);
        assert(token.balanceOf(EVE) == DOLLAR && token.balanceOf(address(pot)) == 2 * DOLLAR);
    }

    function test_the_list_gives_every_stake_in_order_and_state_keeps_how_it_closed() public {
        token.setBlacklisted(BOB, true);
        pot.settle(GAME, 0, "", pair(ANN, BOB), split(0, 2 * DOLLAR));
        token.setBlacklisted(BOB, false);
        vm.roll(11);
        pot.refund(BOB, REF);
        assert(pot.list(0, 1)[0].wallet == ANN && pot.list(1, 9).length == 1 && pot.list(5, type(uint256).max).length == 0);
        (Pot.Stake[] memory found,) = pot.stakesOf(pot.list(1, 9));
        assert(found[0].payout == 2 * DOLLAR && found[0].cause == Pot.Cause.Settle && found[0].closedIn == 9 && found[0].changedIn == 11);
    }

    function test_it_takes_no_ether_and_no_stake_that_could_never_leave() public {
        (bool ok,) = address(pot).call{value: 1}("");
        assert(!ok);
        fails(Pot.BadAddress.selector);
        pot.deposit(address(0), REF, 0, "");
        fails(Pot.BadAddress.selector);
        pot.deposit(address(pot), REF, 0, "");
    }
}
