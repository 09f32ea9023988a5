// SPDX-License-Identifier: UNLICENSED
pragma solidity 0.8.39;

interface Dollar {
    function balanceOf(address owner) external view returns (uint256);
    function allowance(address owner, address spender) external view returns (uint256);
    function approve(address spender, uint256 value) external returns (bool);
    function transfer(address to, uint256 value) external returns (bool);
    function transferFrom(address from, address to, uint256 value) external returns (bool);
    function receiveWithAuthorization(address from, address to, uint256 value, uint256 validAfter, uint256 validBefore, bytes32 nonce, bytes calldata signature) external;
    function transferWithAuthorization(address from, address to, uint256 value, uint256 validAfter, uint256 validBefore, bytes32 nonce, bytes calldata signature) external;
}

/// @notice Lets the pot that creates it draw the token from its address, for ever. It leaves no code and has no key.
contract DepositAddress {
    constructor(Dollar token) {
        require(token.approve(msg.sender, type(uint256).max));
        assembly ("memory-safe") { return(0, 0) }
    }
}

/// @notice Holds one-dollar stakes. While they are locked the operator can divide them among their own
/// wallets or send them back. Afterwards anyone can send them back. Nothing else can move them.
contract Pot {
    /// @dev `unlockAt` never returns to zero, so a wallet and ref take one deposit, ever. `changedIn` is the block of
    /// the stake's last event. The rest is written once, when the stake is closed: in which block, for how much, and how.
    struct Stake { uint48 amount; uint48 unlockAt; uint48 changedIn; uint48 closedIn; uint48 payout; Cause cause; }
    struct Key { address wallet; bytes32 ref; }
    enum Cause { Settle, Cancel, Refund }

    uint48 private constant DOLLAR = 1e6;
    uint256 private constant TRANSFER_GAS = 200_000;

    Dollar public immutable token;
    address public immutable operator;
    uint48 public immutable lockPeriod;
    uint256 public immutable deployedIn;
    uint128 public held; // the sum of all stakes
    uint128 public count; // of the stakes ever made
    mapping(uint256 index => Key) private made;
    mapping(address wallet => mapping(bytes32 ref => Stake)) public stakes;

    event Deposited(address indexed wallet, bytes32 indexed ref, uint64 unlockAt);
    /// @param since The block of this stake's previous event. In a settlement, that is its deposit.
    event Moved(address indexed wallet, bytes32 indexed ref, uint128 amount, bool delivered, Cause cause, uint64 since);
    event Ended(bytes32 indexed gameId, bytes32 transcriptHash, string url, bool cancelled);
    /// @notice Money that was never a stake: from a deposit address, or with a zero `ref` from the pot's surplus.
    event Returned(address indexed wallet, bytes32 indexed ref, uint256 amount);

    error BadAddress();
    error RefUsed();
    error NotOperator();
    error NotLocked(address wallet, bytes32 ref);
    error Unbalanced();
    error NoStake();
    error StillLocked();
    error TransferFailed();
    error TooLittleGas();

    constructor(Dollar token_, address operator_, uint48 lockPeriod_) {
        if (address(token_).code.length == 0 || operator_ == address(0)) revert BadAddress();
        (token, operator, lockPeriod, deployedIn) = (token_, operator_, lockPeriod_, block.number);
    }

    /// @notice Locks one dollar as `wallet`'s stake. With no `proof`, it comes from the deposit address if that has it,
    /// or else from the caller. With a `validBefore`, `proof` is the wallet's EIP-3009 signature, whose nonce is `ref`, so
    /// whoever submits it makes this same stake. Any other `proof` is a signed transfer (x402) to the deposit address.
    function deposit(address wallet, bytes32 ref, uint256 validBefore, bytes calldata proof) external {
        if (wallet == address(0) || wallet == address(this)) revert BadAddress();
        if (stakes[wallet][ref].unlockAt != 0) revert RefUsed();
        uint48 unlockAt = uint48(block.timestamp) + lockPeriod;
        stakes[wallet][ref] = Stake(DOLLAR, unlockAt, uint48(block.number), 0, 0, Cause.Settle);
        made[count] = Key(wallet, ref);
        (held, count) = (held + DOLLAR, count + 1);
        emit Deposited(wallet, ref, unlockAt);
        if (validBefore != 0 && proof.length != 0) return token.receiveWithAuthorization(wallet, address(this), DOLLAR, 0, validBefore, ref, proof);
        address source = depositAddress(wallet, ref);
        if (proof.length != 0) {
            (address from, uint256 start, uint256 end, bytes32 nonce, bytes memory signature) = abi.decode(proof, (address, uint256, uint256, bytes32, bytes));
            token.transferWithAuthorization(from, source, DOLLAR, start, end, nonce, signature);
        }
        if (token.balanceOf(source) >= DOLLAR) draw(wallet, ref, address(this), DOLLAR);
        else if (!token.transferFrom(msg.sender, address(this), DOLLAR)) revert TransferFailed();
    }

    /// @notice Closes locked stakes and pays their wallets `amounts`, which add up to exactly those stakes.
    function settle(bytes32 gameId, bytes32 transcriptHash, string calldata url, Key[] calldata keys, uint128[] calldata amounts) external {
        if (msg.sender != operator) revert NotOperator();
        if (keys.length == 0 || keys.length != amounts.length) revert Unbalanced();
        uint256 staked = 0;
        uint256 paid = 0;
        for (uint256 i = 0; i < keys.length; i++) {
            Stake storage stake = stakes[keys[i].wallet][keys[i].ref];
            if (stake.amount == 0 || block.timestamp >= stake.unlockAt) revert NotLocked(keys[i].wallet, keys[i].ref);
            (staked, paid, stake.amount) = (staked + stake.amount, paid + amounts[i], 0);
        }
        if (staked != paid) revert Unbalanced();
        emit Ended(gameId, transcriptHash, url, false);
        for (uint256 i = 0; i < keys.length; i++) pay(keys[i], uint48(amounts[i]), Cause.Settle); // none exceeds `staked`
    }

    /// @notice Sends stakes back, passing over any that are gone. `gameId` is zero unless they were a table's.
    /// It also sends `stray` to `sender`, out of what the pot has beyond all stakes: money that came by plain transfer.
    function cancel(bytes32 gameId, bytes32 transcriptHash, string calldata url, Key[] calldata keys, address sender, uint256 stray) external {
        if (msg.sender != operator) revert NotOperator();
        if (gameId != 0) emit Ended(gameId, transcriptHash, url, true);
        for (uint256 i = 0; i < keys.length; i++) {
            uint48 amount = stakes[keys[i].wallet][keys[i].ref].amount;
            if (amount != 0) pay(keys[i], amount, Cause.Cancel);
        }
        if (stray == 0) return;
        if (stray > surplus()) revert Unbalanced();
        emit Returned(sender, 0, stray);
        if (!token.transfer(sender, stray)) revert TransferFailed();
    }

    /// @notice Sends a wallet its unlocked stake or, if it has none, all that is at its deposit address. Anyone may call it.
    function refund(address wallet, bytes32 ref) external {
        uint48 amount = stakes[wallet][ref].amount;
        if (amount != 0 && block.timestamp >= stakes[wallet][ref].unlockAt) {
            uint48 since = close(stakes[wallet][ref], amount, Cause.Refund);
            held -= amount;
            emit Moved(wallet, ref, amount, true, Cause.Refund, since);
            if (!token.transfer(wallet, amount)) revert TransferFailed();
        } else {
            uint256 waiting = token.balanceOf(depositAddress(wallet, ref));
            if (waiting == 0 && amount == 0) revert NoStake();
            if (waiting == 0) revert StillLocked();
            emit Returned(wallet, ref, waiting);
            draw(wallet, ref, wallet, waiting);
        }
    }

    /// @notice What is sent here can only become this wallet's stake under this ref, or go to this wallet.
    function depositAddress(address wallet, bytes32 ref) public view returns (address) {
        bytes32 code = keccak256(abi.encodePacked(type(DepositAddress).creationCode, abi.encode(token)));
        return address(uint160(uint256(keccak256(abi.encodePacked(hex"ff", this, keccak256(abi.encode(wallet, ref)), code)))));
    }

    function surplus() public view returns (uint256) {
        return token.balanceOf(address(this)) - held;
    }

    /// @notice Up to `most` of all the stakes ever made, oldest first, from number `first` on.
    function list(uint256 first, uint256 most) external view returns (Key[] memory keys) {
        uint256 left = first < count ? count - first : 0;
        keys = new Key[](left < most ? left : most);
        for (uint256 i = 0; i < keys.length; i++) keys[i] = made[first + i];
    }

    /// @notice Many stakes in one read, and what waits at the deposit address of each.
    function stakesOf(Key[] calldata keys) external view returns (Stake[] memory found, uint256[] memory waiting) {
        (found, waiting) = (new Stake[](keys.length), new uint256[](keys.length));
        for (uint256 i = 0; i < keys.length; i++) {
            found[i] = stakes[keys[i].wallet][keys[i].ref];
            waiting[i] = token.balanceOf(depositAddress(keys[i].wallet, keys[i].ref));
        }
    }

    function draw(address wallet, bytes32 ref, address to, uint256 amount) private {
        address source = depositAddress(wallet, ref);
        if (token.allowance(source, address(this)) == 0) new DepositAddress{salt: keccak256(abi.encode(wallet, ref))}(token);
        if (!token.transferFrom(source, to, amount)) revert TransferFailed();
    }

    function close(Stake storage stake, uint48 payout, Cause cause) private returns (uint48 since) {
        if (stake.closedIn == 0) (stake.closedIn, stake.payout, stake.cause) = (uint48(block.number), payout, cause);
        (since, stake.amount, stake.changedIn) = (stake.changedIn, 0, uint48(block.number));
    }

    /// @dev What the token will not deliver stays as the wallet's stake, unlocked, and stops nobody else.
    function pay(Key calldata key, uint48 amount, Cause cause) private {
        Stake storage stake = stakes[key.wallet][key.ref];
        uint48 since = close(stake, amount, cause);
        bool delivered = true;
        if (amount != 0) {
            // The token always gets its full allowance of gas, so no choice of gas limit can fail a transfer.
            if (gasleft() < TRANSFER_GAS + 20_000) revert TooLittleGas();
            try token.transfer{gas: TRANSFER_GAS}(key.wallet, amount) returns (bool ok) { delivered = ok; } catch { delivered = false; }
            if (delivered) held -= amount;
            else (stake.amount, stake.unlockAt) = (amount, uint48(block.timestamp));
        }
        emit Moved(key.wallet, key.ref, amount, delivered, cause, since);
    }
}
