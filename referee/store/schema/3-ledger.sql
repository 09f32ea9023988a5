-- Every stake that was invited or found. See referee/treasury/stake.py.
ALTER TABLE pot_stakes ADD COLUMN state TEXT NOT NULL DEFAULT 'invited';
UPDATE pot_stakes SET state = CASE
    WHEN back AND history != '[]' THEN 'closed'
    WHEN payer = '' THEN 'recovered'
    WHEN game_id IS NOT NULL AND lost THEN 'lost'
    WHEN game_id IN (SELECT game_id FROM pot_endings) THEN 'decided'
    WHEN game_id IS NOT NULL THEN 'seated'
    WHEN back THEN 'returning'
    WHEN counted THEN 'locked'
    ELSE 'invited' END;
-- Soon after a recovery, what is on its way out may have been signed by the lost database.
UPDATE pot_stakes SET state = 'recovered' WHERE state IN ('decided', 'returning')
    AND EXISTS (SELECT 1 FROM meta WHERE name = 'strays' AND value != 'null');
ALTER TABLE pot_stakes DROP COLUMN back;
ALTER TABLE pot_stakes DROP COLUMN counted;
ALTER TABLE pot_stakes DROP COLUMN lost;
ALTER TABLE pot_stakes DROP COLUMN sponsored;
ALTER TABLE pot_stakes RENAME COLUMN stirred_at TO active_at;
CREATE INDEX pot_stakes_payer ON pot_stakes (payer, until);

-- The deposit address: null until it is first needed, and '' in a pot that has none.
ALTER TABLE pot_stakes ADD COLUMN address TEXT;
CREATE INDEX pot_stakes_address ON pot_stakes (address);

-- Who caused a transaction follows from its call. `ref` is now that of a deposit or a sweep, and
-- `returned` is what a sweep sent back.
DROP INDEX pot_transactions_sponsored;
ALTER TABLE pot_transactions DROP COLUMN payer;
ALTER TABLE pot_transactions DROP COLUMN wallet;
ALTER TABLE pot_transactions ADD COLUMN returned INTEGER NOT NULL DEFAULT 0;
DROP TABLE pot_walkaways;
DROP TABLE allowances;

-- The next look is due at once, to learn the L1 fee.
UPDATE meta SET value = json_remove(
    json_set(value, '$.confirmed', json_extract(value, '$.deep'),
                    '$.confirmed_hash', json_extract(value, '$.deep_hash'), '$.look_at', 0),
    '$.deep', '$.deep_hash', '$.over_budget')
WHERE name = 'chain_watch' AND value != '{}';
