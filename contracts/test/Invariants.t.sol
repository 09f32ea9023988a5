// SPDX-License-Identifier: UNLICENSED
pragma solidity 0.8.39;

import {Bench, Pot, TestDollar} from "./Bench.sol";

/// Calls the pot at random, rightly and wrongly, and keeps its own account of what each wallet is due.
contract Players is Bench {
    uint256 private constant WALLETS = 4;
    uint256 private constant SLOTS = 16;
    uint128[SLOTS] private due;
    uint256[SLOTS] private unlockAt;
    uint256[WALLETS] private received;
    uint128[SLOTS] private waiting;
    uint256 private surplus;
    bool public ruleBroken;

    constructor() {
        open(new TestDollar());
    }

    function key(uint256 slot) private pure returns (Pot.Key memory) {
        return Pot.Key(address(uint160(0x100 + slot % WALLETS)), bytes32(slot / WALLETS));
    }

    /// One to three slots, mostly ones with money in them, and sometimes the same one twice.
    function pick(uint256 dice) private view returns (uint256[] memory slots, Pot.Key[] memory keys) {
        dice = uint256(keccak256(abi.encode(dice)));
        slots = new uint256[](1 + dice % 3);
        keys = new Pot.Key[](slots.length);
        for (uint256 i; i < slots.length; i++) {
            uint256 slot = (dice >>= 8) % SLOTS;
            for (uint256 tries = 6; tries > 0 && due[slot] == 0; tries--) slot = (slot + 1) % SLOTS;
            (slots[i], keys[i]) = (slot, key(slot));
        }
    }

    function blocked(uint256 slot) private view returns (bool) {
        return token.paused() || token.isBlacklisted(key(slot).wallet);
    }

    function expect(bool allowed, address caller, bytes memory data) private returns (bool ok) {
        vm.prank(caller);
        (ok,) = address(pot).call(data);
        if (ok != allowed) ruleBroken = true;
    }

    function paid(uint256 slot, uint128 amount) private {
        if (amount != 0 && blocked(slot)) (due[slot], unlockAt[slot]) = (amount, block.timestamp);
        else (due[slot], received[slot % WALLETS]) = (0, received[slot % WALLETS] + amount);
    }

    function deposit(uint8 dice) external {
        if (token.paused()) return;
        uint256 slot = dice % SLOTS;
        token.mint(EVE, DOLLAR);
        vm.prank(EVE);
        token.approve(address(pot), DOLLAR);
        bytes memory data = abi.encodeCall(Pot.deposit, (key(slot).wallet, key(slot).ref, 0, ""));
        if (!expect(unlockAt[slot] == 0, EVE, data)) return;
        (due[slot], unlockAt[slot]) = (DOLLAR, block.timestamp + LOCK);
        if (waiting[slot] >= DOLLAR) waiting[slot] -= DOLLAR;
    }

    /// Half a dollar, one, or one and a half, to a deposit address or straight to the pot.
    function send(uint8 dice, uint8 halves, bool astray) external {
        (uint256 slot, uint128 amount) = (dice % SLOTS, (1 + halves % 3) * DOLLAR / 2);
        token.mint(astray ? address(pot) : pot.depositAddress(key(slot).wallet, key(slot).ref), amount);
        if (astray) surplus += amount;
        else waiting[slot] += amount;
    }

    function sendBack(uint8 halves, bool stranger) external {
        uint256 amount = (1 + halves % 4) * DOLLAR / 2;
        bytes memory data = abi.encodeCall(Pot.cancel, (0, 0, "", new Pot.Key[](0), BOB, amount));
        if (expect(!stranger && amount <= surplus && !token.paused(), stranger ? EVE : address(this), data)) surplus -= amount;
    }

    function settle(uint256 dice, uint128 share, uint8 cheat) external {
        (uint256[] memory slots, Pot.Key[] memory keys) = pick(dice);
        uint128[] memory amounts = new uint128[](slots.length);
        bool allowed = cheat % 8 < 5;
        uint128 left = uint128(slots.length) * DOLLAR;
        for (uint256 i; i < slots.length; i++) {
            left -= amounts[i] = i + 1 == slots.length ? left : share % (left + 1);
            if (due[slots[i]] == 0 || block.timestamp >= unlockAt[slots[i]]) allowed = false;
            for (uint256 j; j < i; j++) if (slots[j] == slots[i]) allowed = false;
        }
        if (cheat % 8 == 5) amounts[0] += 1;
        if (cheat % 8 == 6) amounts[0] ^= 1;
        if (!expect(allowed, cheat % 8 == 7 ? EVE : address(this), abi.encodeCall(Pot.settle, (GAME, 0, "", keys, amounts)))) return;
        for (uint256 i; i < slots.length; i++) paid(slots[i], amounts[i]);
    }

    function cancel(uint256 dice, bool stranger) external {
        (uint256[] memory slots, Pot.Key[] memory keys) = pick(dice);
        if (!expect(!stranger, stranger ? EVE : address(this), cancelling(keys))) return;
        for (uint256 i; i < slots.length; i++) paid(slots[i], due[slots[i]]);
    }

    function refund(uint256 dice) external {
        (uint256[] memory slots, Pot.Key[] memory keys) = pick(dice);
        uint256 slot = slots[0];
        bool unlocked = due[slot] != 0 && block.timestamp >= unlockAt[slot];
        bool allowed = (unlocked || waiting[slot] != 0) && !blocked(slot);
        if (!expect(allowed, EVE, abi.encodeCall(Pot.refund, (keys[0].wallet, keys[0].ref)))) return;
        if (unlocked) paid(slot, due[slot]);
        else (waiting[slot], received[slot % WALLETS]) = (0, received[slot % WALLETS] + waiting[slot]);
    }

    /// Whole weeks, so that calls land on the very second of an unlock.
    function wait(bool week) external {
        if (week) vm.warp(block.timestamp + 7 days);
    }

    function meddle(uint8 dice) external {
        token.setPaused(dice % 7 == 0);
        token.setBlacklisted(key(dice).wallet, dice % 3 == 0);
    }

    function covered() external view returns (bool) {
        uint256 total;
        for (uint256 slot; slot < SLOTS; slot++) total += held(key(slot).wallet, key(slot).ref);
        return token.balanceOf(address(pot)) == total + surplus && pot.held() == total && pot.surplus() == surplus;
    }

    function stakesAgree() external view returns (bool agree) {
        agree = true;
        for (uint256 slot; slot < SLOTS; slot++) agree = agree && held(key(slot).wallet, key(slot).ref) == due[slot];
    }

    function addressesAgree() external view returns (bool agree) {
        uint256 made;
        agree = true;
        for (uint256 slot; slot < SLOTS; slot++) {
            agree = agree && token.balanceOf(pot.depositAddress(key(slot).wallet, key(slot).ref)) == waiting[slot];
            if (unlockAt[slot] != 0) made++;
        }
        agree = agree && pot.list(0, SLOTS + 1).length == made;
    }

    function walletsAgree() external view returns (bool agree) {
        agree = token.balanceOf(address(this)) == 0;
        for (uint256 i; i < WALLETS; i++) agree = agree && token.balanceOf(key(i).wallet) == received[i];
    }
}

contract Invariants {
    Players private players;

    function setUp() public {
        players = new Players();
    }

    function targetContracts() public view returns (address[] memory targets) {
        targets = new address[](1);
        targets[0] = address(players);
    }

    function invariant_the_balance_covers_all_stakes() public view {
        assert(players.covered());
    }

    function invariant_a_stake_leaves_once() public view {
        assert(players.stakesAgree());
    }

    function invariant_money_reaches_only_the_wallets_whose_stakes_are_closed() public view {
        assert(players.walletsAgree());
    }

    function invariant_a_deposit_address_pays_only_its_own_stake_or_wallet() public view {
        assert(players.addressesAgree());
    }

    function invariant_no_refund_while_locked_and_no_settlement_once_unlocked() public view {
        assert(!players.ruleBroken());
    }
}
