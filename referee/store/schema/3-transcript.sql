-- What went wrong with each seat's replies in a turn, as JSON by seat.
ALTER TABLE turns ADD COLUMN slips TEXT NOT NULL DEFAULT '{}';

-- Nobody counted the slips of a table that was drawn earlier, so its transcript keeps the format without them.
UPDATE tables SET setup = json_set(setup, '$.format', 1) WHERE json_valid(setup);
