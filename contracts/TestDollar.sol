// SPDX-License-Identifier: UNLICENSED
pragma solidity 0.8.39;

/// @notice Stands in for USDC on a local chain, and fails with USDC's reasons. Anyone can mint, pause and blacklist.
contract TestDollar {
    string public constant name = "Test Dollar";
    string public constant symbol = "TEST";
    string public constant version = "2";
    uint8 public constant decimals = 6;
    bytes32 private constant DOMAIN = keccak256("EIP712Domain(string name,string version,uint256 chainId,address verifyingContract)");
    bytes32 private constant RECEIVE = keccak256(
        "ReceiveWithAuthorization(address from,address to,uint256 value,uint256 validAfter,uint256 validBefore,bytes32 nonce)"
    );
    bytes32 private constant TRANSFER = keccak256(
        "TransferWithAuthorization(address from,address to,uint256 value,uint256 validAfter,uint256 validBefore,bytes32 nonce)"
    );
    uint256 private constant HALF_ORDER = 0x7FFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF5D576E7357A4501DDFE92F46681B20A0;
    bytes4 private constant IS_VALID_SIGNATURE = 0x1626ba7e;

    bool public paused;
    uint256 public totalSupply;
    mapping(address => uint256) private accounts; // as in USDC, one slot: the balance, and the blacklist in the top bit
    mapping(address => mapping(address => uint256)) public allowance;
    mapping(address => mapping(bytes32 => bool)) public authorizationState;

    event Transfer(address indexed from, address indexed to, uint256 value);
    event Approval(address indexed owner, address indexed spender, uint256 value);
    event AuthorizationUsed(address indexed authorizer, bytes32 indexed nonce);

    function mint(address to, uint128 value) external {
        totalSupply += value;
        accounts[to] += value;
        emit Transfer(address(0), to, value);
    }

    function setPaused(bool on) external {
        paused = on;
    }

    function setBlacklisted(address account, bool on) external {
        accounts[account] = balanceOf(account) | (on ? 1 << 255 : 0);
    }

    function balanceOf(address account) public view returns (uint256) {
        return accounts[account] << 1 >> 1;
    }

    function isBlacklisted(address account) public view returns (bool) {
        return accounts[account] >> 255 == 1;
    }

    function DOMAIN_SEPARATOR() public view returns (bytes32) {
        return keccak256(abi.encode(DOMAIN, keccak256(bytes(name)), keccak256(bytes(version)), block.chainid, address(this)));
    }

    function approve(address spender, uint256 value) external returns (bool) {
        require(!paused, "Pausable: paused");
        allowance[msg.sender][spender] = value;
        emit Approval(msg.sender, spender, value);
        return true;
    }

    function transfer(address to, uint256 value) public virtual returns (bool) {
        move(msg.sender, to, value);
        return true;
    }

    function transferFrom(address from, address to, uint256 value) external returns (bool) {
        require(allowance[from][msg.sender] >= value, "ERC20: transfer amount exceeds allowance");
        allowance[from][msg.sender] -= value;
        move(from, to, value);
        return true;
    }

    function receiveWithAuthorization(
        address from, address to, uint256 value, uint256 validAfter, uint256 validBefore, bytes32 nonce, bytes memory signature
    ) external {
        require(to == msg.sender, "FiatTokenV2: caller must be the payee");
        authorized(RECEIVE, from, to, value, validAfter, validBefore, nonce, signature);
    }

    function transferWithAuthorization(
        address from, address to, uint256 value, uint256 validAfter, uint256 validBefore, bytes32 nonce, bytes memory signature
    ) external {
        authorized(TRANSFER, from, to, value, validAfter, validBefore, nonce, signature);
    }

    function authorized(
        bytes32 kind, address from, address to, uint256 value, uint256 validAfter, uint256 validBefore, bytes32 nonce, bytes memory signature
    ) private {
        require(block.timestamp > validAfter, "FiatTokenV2: authorization is not yet valid");
        require(block.timestamp < validBefore, "FiatTokenV2: authorization is expired");
        require(!authorizationState[from][nonce], "FiatTokenV2: authorization is used or canceled");
        bytes32 message = keccak256(abi.encode(kind, from, to, value, validAfter, validBefore, nonce));
        require(signed(from, keccak256(abi.encodePacked("\x19\x01", DOMAIN_SEPARATOR(), message)), signature), "FiatTokenV2: invalid signature");
        authorizationState[from][nonce] = true;
        emit AuthorizationUsed(from, nonce);
        move(from, to, value);
    }

    function signed(address signer, bytes32 digest, bytes memory signature) private view returns (bool) {
        if (signer.code.length != 0) {
            (bool ok, bytes memory answer) = signer.staticcall(abi.encodeWithSelector(IS_VALID_SIGNATURE, digest, signature));
            return ok && answer.length >= 32 && bytes32(answer) == bytes32(IS_VALID_SIGNATURE);
        }
        if (signature.length != 65) return false;
        (bytes32 r, bytes32 s) = abi.decode(signature, (bytes32, bytes32));
        return uint256(s) <= HALF_ORDER && signer != address(0) && ecrecover(digest, uint8(signature[64]), r, s) == signer;
    }

    function move(address from, address to, uint256 value) private {
        require(!paused, "Pausable: paused");
        require(!isBlacklisted(from) && !isBlacklisted(to), "Blacklistable: account is blacklisted");
        require(balanceOf(from) >= value, "ERC20: transfer amount exceeds balance");
        accounts[from] -= value;
        accounts[to] += value;
        emit Transfer(from, to, value);
    }
}
