-- How each seat fared in a game that was played to its end. `won` is NULL in a draw.
CREATE TABLE results (ref TEXT PRIMARY KEY, person TEXT NOT NULL, won INTEGER);
CREATE INDEX results_person ON results (person);
INSERT OR IGNORE INTO results
SELECT ref, person,
    CASE WHEN json_array_length(text, '$.winners')
         THEN seat.key IN (SELECT value FROM json_each(text, '$.winners')) END
FROM (SELECT CAST(sealed AS TEXT) AS text FROM transcripts WHERE json_valid(CAST(sealed AS TEXT)) ORDER BY rowid),
    json_each(text, '$.seats') AS seat
    JOIN tickets ON ref = json_extract(seat.value, '$.ref')
WHERE json_extract(text, '$.cancelled') IS NULL;
