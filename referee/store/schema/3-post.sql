-- Each open turn and PING. `id` is its table's id or its ticket's ref.
CREATE TABLE waits (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    length REAL NOT NULL,
    deadline REAL NOT NULL,  -- as first set
    closes REAL NOT NULL,
    grace REAL NOT NULL,     -- the seconds that senders may still add
    moved INTEGER NOT NULL DEFAULT 0,  -- its table or ticket has yet to learn of `closes`
    cause TEXT,              -- of the latest delay,
    who TEXT                 -- and the address behind that, if any
);
CREATE INDEX waits_closing ON waits (closes);
CREATE INDEX waits_moved ON waits (moved) WHERE moved;
INSERT INTO waits (id, length, deadline, closes, grace, moved)
SELECT id, length, closes, closes, length, 1 FROM (
    SELECT id, json_extract(held, '$.window.length') AS length, json_extract(held, '$.window.closes') AS closes
    FROM (SELECT id, sitting AS held FROM tables WHERE open AND json_valid(sitting)
          UNION ALL SELECT ref, ticket FROM tickets WHERE stage = 'pinged' AND json_valid(ticket))
) WHERE length > 0;

CREATE TABLE new_outbox (
    place INTEGER PRIMARY KEY AUTOINCREMENT,
    rank INTEGER NOT NULL,
    person TEXT NOT NULL,
    lane TEXT NOT NULL,   -- under which it takes turns: as a rule, its reader's registered domain
    label TEXT NOT NULL,  -- what a cap on one address counts
    kind TEXT NOT NULL,
    written REAL NOT NULL,
    tries INTEGER NOT NULL DEFAULT 0,
    retry REAL NOT NULL DEFAULT 0,
    deferred INTEGER NOT NULL DEFAULT 0,  -- it has had to wait for its turn
    about TEXT,    -- a table's id or a ticket's ref
    wait INTEGER,  -- the number of the wait that gets back the time by which this leaves late
    message_id TEXT NOT NULL,
    in_reply_to TEXT,
    recipient TEXT NOT NULL,
    subject TEXT NOT NULL,
    body TEXT NOT NULL,
    attachment_name TEXT,
    attachment BLOB
);
INSERT INTO new_outbox
SELECT place, CASE WHEN priority <= 1 THEN 1 WHEN priority < 3000 THEN 3 ELSE 4 END, recipient,
    substr(recipient, instr(recipient, '@') + 1), kind, kind, written, tries, retry, 0, holder,
    (SELECT number FROM waits WHERE id = holder),
    message_id, in_reply_to, recipient, subject, body, attachment_name, attachment
FROM outbox;
DELETE FROM sqlite_sequence WHERE name = 'new_outbox';
UPDATE sqlite_sequence SET name = 'new_outbox' WHERE name = 'outbox';
DROP TABLE outbox;
ALTER TABLE new_outbox RENAME TO outbox;
CREATE INDEX outbox_person ON outbox (person);
CREATE INDEX outbox_lane ON outbox (lane) WHERE deferred;
CREATE INDEX outbox_about ON outbox (about);
CREATE INDEX outbox_wait ON outbox (wait);

-- Each letter that the provider took in the last week. The quota, the pace and the queue all count these.
CREATE TABLE sent_letters (
    at REAL NOT NULL,
    rank INTEGER NOT NULL,
    kind TEXT NOT NULL,
    person TEXT,
    lane TEXT,
    label TEXT,
    about TEXT,
    wait INTEGER,
    message_id TEXT,
    charged INTEGER NOT NULL DEFAULT 1,  -- it counts against its reader in the queue
    report TEXT,  -- 'delayed' or 'failed', if a delivery report has said so,
    status TEXT   -- with these codes
);
CREATE INDEX sent_letters_time ON sent_letters (at, rank);
CREATE INDEX sent_letters_person ON sent_letters (person, at);
CREATE INDEX sent_letters_id ON sent_letters (message_id);
INSERT INTO sent_letters (at, rank, kind, charged)
WITH RECURSIVE each (hour, kind, count) AS (
    SELECT hour, kind, count FROM sent WHERE hour > 0 AND kind != 'house'
    UNION ALL SELECT hour, kind, count - 1 FROM each WHERE count > 1)
SELECT ifnull((SELECT max(at) FROM recently_sent WHERE at >= hour * 3600 AND at < (hour + 1) * 3600), hour * 3600),
    1, kind, 0 FROM each;
DROP TABLE sent;
DROP TABLE recently_sent;
DROP TABLE charges;
DROP TABLE prepaid;
DROP TABLE shortages;

-- Those who have paid a stake, or made a move in a game that was finished.
CREATE TABLE known (person TEXT PRIMARY KEY) WITHOUT ROWID;
INSERT OR IGNORE INTO known SELECT person FROM tickets WHERE CASE WHEN json_valid(ticket) THEN
    json_extract(ticket, '$.unlock_at') NOT NULL OR person IN regulars AND EXISTS (
        SELECT 1 FROM turns, json_each(CASE WHEN json_valid(moves) THEN moves ELSE '[]' END)
        WHERE game = json_extract(ticket, '$.game') AND json_extract(value, '$[0]') = json_extract(ticket, '$.seat'))
    END;
DROP TABLE regulars;

-- Mail is read by `standing`, and within that by `turn`, which each lane takes in order.
DROP INDEX inbox_dns;
ALTER TABLE inbox RENAME COLUMN domain TO lane;
ALTER TABLE inbox ADD COLUMN standing INTEGER NOT NULL DEFAULT 2;
ALTER TABLE inbox ADD COLUMN turn INTEGER NOT NULL DEFAULT 0;
-- NULL until the mail has been opened; then whether it bears its sender's live key.
ALTER TABLE inbox ADD COLUMN keyed INTEGER;
CREATE INDEX inbox_keyed ON inbox (person) WHERE keyed;
CREATE INDEX inbox_age ON inbox (received);
CREATE INDEX inbox_order ON inbox (standing, turn, place);
CREATE INDEX inbox_lane ON inbox (standing, lane, turn);
CREATE INDEX journal_age ON journal (time);
ALTER TABLE kept_mail ADD COLUMN claimed TEXT NOT NULL DEFAULT '';
