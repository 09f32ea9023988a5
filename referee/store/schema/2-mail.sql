-- Mail that the referee has dealt with and not yet removed. Only mail that is listed here is ever removed.
CREATE TABLE kept_mail (
    id TEXT PRIMARY KEY,
    blob TEXT NOT NULL,
    size INTEGER NOT NULL,
    received REAL NOT NULL,
    expires REAL NOT NULL,
    evidence_of TEXT,  -- the player, if this is a player's proved mail
    file TEXT          -- its name in data/evidence, once it has been moved out of the mailbox
);
CREATE INDEX kept_mail_expiry ON kept_mail (expires);
CREATE INDEX kept_mail_size ON kept_mail (evidence_of IS NOT NULL, size DESC, received) WHERE file IS NULL;
CREATE INDEX kept_mail_player ON kept_mail (evidence_of, received, size);

-- The letters that the provider took in the last hour, for its limits by the minute and the hour.
CREATE TABLE recently_sent (at REAL NOT NULL, for_game INTEGER NOT NULL);
CREATE INDEX recently_sent_time ON recently_sent (at, for_game);
