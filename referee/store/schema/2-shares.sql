-- Each letter of the last 24 hours, and the share of the quota that it came from. An invitation is charged
-- for all the letters that its ticket will be owed.
CREATE TABLE charges (
    share TEXT NOT NULL,
    label TEXT NOT NULL,  -- what a cap on one address counts, such as 'help'
    person TEXT NOT NULL,
    domain TEXT NOT NULL,
    letters INTEGER NOT NULL,
    time REAL NOT NULL
);
CREATE INDEX charges_domain ON charges (share, domain, letters);
CREATE INDEX charges_person ON charges (person, share, letters);
CREATE INDEX charges_age ON charges (time);

-- The letters that a ticket has been charged for and not yet sent.
CREATE TABLE prepaid (
    ref TEXT PRIMARY KEY,
    domain TEXT NOT NULL,
    letters INTEGER NOT NULL,
    seat_letters INTEGER NOT NULL,  -- what its game would send it
    touched REAL NOT NULL
) WITHOUT ROWID;
CREATE INDEX prepaid_domain ON prepaid (domain);
INSERT INTO prepaid SELECT ref, '', CASE stage WHEN 'invited' THEN 4 WHEN 'pinged' THEN 3 ELSE 2 END, 0, strftime('%s')
FROM tickets WHERE stage IN ('invited', 'pinged', 'pooled');

-- Shares that have refused a letter. `who` is an address, a domain, or empty if the whole share ran out.
CREATE TABLE shortages (
    share TEXT NOT NULL,
    who TEXT NOT NULL,
    refused INTEGER NOT NULL,
    time REAL NOT NULL,
    PRIMARY KEY (share, who)
) WITHOUT ROWID;

-- Players who have finished a game.
CREATE TABLE regulars (person TEXT PRIMARY KEY) WITHOUT ROWID;
INSERT OR IGNORE INTO regulars SELECT person FROM tickets JOIN transcripts
ON transcripts.game = CASE WHEN json_valid(ticket) THEN json_extract(ticket, '$.game') END
WHERE CASE WHEN json_valid(CAST(sealed AS TEXT)) THEN json_extract(CAST(sealed AS TEXT), '$.cancelled') IS NULL END;

-- For a week, what became of each sender's mail, and of the letters to it.
CREATE TABLE journal (
    person TEXT NOT NULL,
    time REAL NOT NULL,
    kind TEXT NOT NULL,
    text TEXT NOT NULL,
    wallet TEXT  -- that a JOIN named
);
CREATE INDEX journal_person ON journal (person);

CREATE TABLE bans (
    who TEXT PRIMARY KEY,  -- in lower case
    kind TEXT NOT NULL,    -- 'address', 'domain' or 'wallet'
    reason TEXT NOT NULL,
    since REAL NOT NULL,
    applied INTEGER NOT NULL DEFAULT 0  -- to the tickets that were waiting
) WITHOUT ROWID;

ALTER TABLE inbox ADD COLUMN domain TEXT NOT NULL DEFAULT '';
CREATE INDEX inbox_dns ON inbox (domain, place, size) WHERE waits_for = 'dns';
CREATE INDEX outbox_recipient ON outbox (recipient);
CREATE INDEX tickets_person ON tickets (person);
