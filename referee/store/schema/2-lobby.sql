-- Pairs of player ids that the collusion watch has flagged. They are not seated together for stakes.
CREATE TABLE flagged_pairs (
    one TEXT NOT NULL,
    other TEXT NOT NULL,
    since REAL NOT NULL,
    PRIMARY KEY (one, other)
) WITHOUT ROWID;

-- What the watch needs of a transcript, as JSON. It only saves reading the transcript again.
CREATE TABLE watched_ballots (game TEXT PRIMARY KEY, summary TEXT NOT NULL);

-- What keeps a lobby's players from a table although enough of them wait. `causes` is a JSON list.
CREATE TABLE holdups (lobby TEXT PRIMARY KEY, causes TEXT NOT NULL, since REAL NOT NULL) WITHOUT ROWID;

CREATE INDEX tables_started ON tables (lobby, started);
