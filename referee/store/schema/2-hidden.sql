-- What the operator has taken off the site. `texts` is a JSON list. No transcript is ever changed.
CREATE TABLE hidden (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    subject TEXT,  -- the id of the game or player, if it is about one
    texts TEXT NOT NULL,
    reason TEXT NOT NULL,
    since REAL NOT NULL
);
