-- Deposit addresses, and who pays the gas. See StakeRow in ledger_rows.py.
ALTER TABLE pot_stakes ADD COLUMN waiting INTEGER NOT NULL DEFAULT 0;
ALTER TABLE pot_stakes ADD COLUMN tries INTEGER NOT NULL DEFAULT 0;
ALTER TABLE pot_stakes ADD COLUMN try_at REAL NOT NULL DEFAULT 0;
ALTER TABLE pot_stakes ADD COLUMN asked TEXT;
ALTER TABLE pot_stakes ADD COLUMN sponsored INTEGER NOT NULL DEFAULT 1;
CREATE INDEX pot_stakes_asked ON pot_stakes (asked) WHERE asked IS NOT NULL;

-- Sponsored stakes that their players gave up before a game.
CREATE TABLE pot_walkaways (
    ref    TEXT PRIMARY KEY,
    payer  TEXT NOT NULL,
    wallet TEXT NOT NULL,
    weight INTEGER NOT NULL,
    at     REAL NOT NULL
) WITHOUT ROWID;

-- JSON, in an x402 payment: the SignedTransfer that the signature is over.
ALTER TABLE pot_authorizations ADD COLUMN transfer TEXT;

-- Why an invitation's latest x402 payment was refused, for the site to answer with.
CREATE TABLE pot_x402_refusals (
    ref   TEXT PRIMARY KEY,
    nonce TEXT NOT NULL,
    code  TEXT NOT NULL,
    cause TEXT NOT NULL
) WITHOUT ROWID;

-- Surplus that the operator has asked to send back. `source` is the transfer that brought it, if known.
CREATE TABLE pot_strays (
    id     INTEGER PRIMARY KEY,
    sender TEXT NOT NULL,
    amount INTEGER NOT NULL,
    source TEXT UNIQUE,
    done   INTEGER NOT NULL DEFAULT 0
);

-- `cost` is in wei, once the transaction is confirmed. `ref` is that of a deposit.
ALTER TABLE pot_transactions ADD COLUMN cost INTEGER;
ALTER TABLE pot_transactions ADD COLUMN ref TEXT;
CREATE INDEX pot_transactions_ref ON pot_transactions (ref) WHERE ref IS NOT NULL;
CREATE INDEX pot_transactions_created ON pot_transactions (created_at);
CREATE INDEX pot_transactions_mined ON pot_transactions (mined_by);

UPDATE meta SET value = json_remove(json_set(value, '$.cursor', json_extract(value, '$.block')), '$.block')
WHERE name = 'strays' AND value != 'null';
