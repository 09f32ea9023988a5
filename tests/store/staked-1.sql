-- A database of schema 1 with a staked game in play, on the chain in staked-1.json. Never change this file.
BEGIN TRANSACTION;
CREATE TABLE allowances (name TEXT NOT NULL, used REAL NOT NULL);
INSERT INTO "allowances" VALUES('invitations',1.79889036722583317757e+09);
INSERT INTO "allowances" VALUES('invitation p0@agent0.test',1.79889036722583317757e+09);
INSERT INTO "allowances" VALUES('invitations',1.79889036773312330241e+09);
INSERT INTO "allowances" VALUES('invitation p1@agent1.test',1.79889036773312330241e+09);
INSERT INTO "allowances" VALUES('invitations',1.79889036800882387155e+09);
INSERT INTO "allowances" VALUES('invitation p2@agent2.test',1.79889036800882387155e+09);
INSERT INTO "allowances" VALUES('invitations',1.79889036830185151103e+09);
INSERT INTO "allowances" VALUES('invitation pooled@agent8.test',1.79889036830185151103e+09);
INSERT INTO "allowances" VALUES('invitations',1.79889036858687210084e+09);
INSERT INTO "allowances" VALUES('invitation invited@agent9.test',1.79889036858687210084e+09);
CREATE TABLE aside (
    kind TEXT NOT NULL,
    id TEXT NOT NULL,
    error TEXT NOT NULL,
    since REAL NOT NULL,
    retry REAL NOT NULL,
    PRIMARY KEY (kind, id)
) WITHOUT ROWID;
CREATE TABLE dkim_keys (name TEXT PRIMARY KEY, record TEXT NOT NULL);
INSERT INTO "dkim_keys" VALUES('sandbox._domainkey.agent0.test','v=DKIM1; k=ed25519; p=QrcArZUyWkl3+9VugU2gfZQA0vhwXnaNoS3ozl3cIsM=');
INSERT INTO "dkim_keys" VALUES('sandbox._domainkey.agent1.test','v=DKIM1; k=ed25519; p=psCW/2SM4dczIrpUjwc+Srv1ZW3MhgLuO/1A+UrVG/w=');
INSERT INTO "dkim_keys" VALUES('sandbox._domainkey.agent2.test','v=DKIM1; k=ed25519; p=u8/rGcvfINInSFm3LQaXwlegWeEK9WwptPnEEdNNyBg=');
INSERT INTO "dkim_keys" VALUES('sandbox._domainkey.agent8.test','v=DKIM1; k=ed25519; p=RoazUeX5AxVSysykfr8eiirxZzYylMWGqFDKKjJWjP8=');
INSERT INTO "dkim_keys" VALUES('sandbox._domainkey.agent9.test','v=DKIM1; k=ed25519; p=RpYkHyoile0QuPhXdtR4jsnFAVmM6BJKvJuKr3sMDSk=');
CREATE TABLE inbox (
    place INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    blob TEXT NOT NULL,
    size INTEGER NOT NULL,
    received REAL NOT NULL,
    claimed TEXT NOT NULL,
    person TEXT NOT NULL,
    tries INTEGER NOT NULL DEFAULT 0,
    retry REAL NOT NULL DEFAULT 0,
    waits_for TEXT  -- 'download', 'dns', 'repair' if the mail raised, or 'table' if its table did
);
CREATE TABLE memories (
    player TEXT NOT NULL,
    kind TEXT NOT NULL,
    game TEXT NOT NULL REFERENCES tables,
    name TEXT NOT NULL,
    written REAL NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (player, kind, game)
);
CREATE TABLE meta (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO "meta" VALUES('chain_identity','{"chain": 31337, "pot": "0x153b84F377C6C7a7D93Bd9a717E48097Ca6Cfd11", "operator": "0x2B5AD5c4795c026514f8317c7a215E218DcCD6cF", "fingerprint": "1b97fc0ad8028d3adcfccc7ff21fac564ac81357890340b3341d630a6d331f51"}');
INSERT INTO "meta" VALUES('chain_watch','{"head": 17, "head_at": 1798890368.586872, "deep": 17, "deep_hash": "0x41ac640a55777fe734fd615763381b8b333efb1fbda4d72a179a83429f37bf44", "ether": 99997018740220453110, "price": 1243581492, "looked_at": 1798890368.6266356, "look_at": null, "failures": 0, "retry_at": 0, "error": null, "error_at": 0}');
INSERT INTO "meta" VALUES('mail_cursor','"new"');
INSERT INTO "meta" VALUES('mail_floor','1798803967.2258332');
INSERT INTO "meta" VALUES('mail_health','{"reading": {"worked_at": 1798890368.6266356, "failures": 0, "error": null, "denied": false, "failed_at": 0.0, "retry_at": 0.0, "down_since": null}, "sending": {"worked_at": 1798890368.586872, "failures": 0, "error": null, "denied": false, "failed_at": 0.0, "retry_at": 0.0, "down_since": null}, "skew": 0.0, "ticked_at": 1798890368.6266356, "fetching": {"worked_at": 1798890368.6266356, "failures": 0, "error": null, "denied": false, "failed_at": 0.0, "retry_at": 0.0, "down_since": null}, "fetched": {"id": "1798890368586746697.b6259b1bd0ba.eml", "blob": "1798890368586746697.b6259b1bd0ba.eml", "size": 784, "received": 1798890368.5062985, "claimed": ""}, "latest": 1798890368.6266356}');
INSERT INTO "meta" VALUES('player_salt','"0x83c76a201f384036c5cecd40269d131e6118b1861fb6b7e3a86cb7750ffc254c"');
CREATE TABLE outbox (
    place INTEGER PRIMARY KEY AUTOINCREMENT,
    priority INTEGER NOT NULL,
    kind TEXT NOT NULL,
    written REAL NOT NULL,
    tries INTEGER NOT NULL DEFAULT 0,
    retry REAL NOT NULL DEFAULT 0,
    holder TEXT,   -- the ticket or table whose clock waits for this letter's first try,
    number INTEGER,  -- for which PING or turn,
    length REAL,     -- and how long the reader then has
    message_id TEXT NOT NULL,
    in_reply_to TEXT,
    recipient TEXT NOT NULL,
    subject TEXT NOT NULL,
    body TEXT NOT NULL,
    attachment_name TEXT,
    attachment BLOB
);
CREATE TABLE pot_authorizations (
    ref          TEXT PRIMARY KEY,
    signature    TEXT NOT NULL,
    valid_before INTEGER NOT NULL,
    refusal      TEXT
);
CREATE TABLE pot_endings (
    game_id         TEXT PRIMARY KEY,
    transcript_hash TEXT NOT NULL,
    url             TEXT NOT NULL,
    payouts         TEXT
) WITHOUT ROWID;
CREATE TABLE pot_stakes (
    ref           TEXT NOT NULL,
    wallet        TEXT NOT NULL,
    payer         TEXT NOT NULL DEFAULT '',
    until         REAL NOT NULL DEFAULT 0,
    stirred_at    REAL NOT NULL,
    game_id       TEXT,
    back          INTEGER NOT NULL DEFAULT 0,
    counted       INTEGER NOT NULL DEFAULT 0,
    lost          INTEGER NOT NULL DEFAULT 0,
    arriving      INTEGER NOT NULL DEFAULT 0,
    amount        INTEGER NOT NULL DEFAULT 0,
    final         INTEGER NOT NULL DEFAULT 1,
    missing_since INTEGER,
    history       TEXT NOT NULL DEFAULT '[]',
    told          TEXT NOT NULL DEFAULT '[]',
    failures      INTEGER NOT NULL DEFAULT 0,
    retry_at      REAL NOT NULL DEFAULT 0,
    locked_at     REAL,
    looked_at     REAL NOT NULL DEFAULT 0,
    look_at       REAL,
    PRIMARY KEY (ref, wallet)
);
INSERT INTO "pot_stakes" VALUES('0x328c0adc39c0c30b2ef36437dfe456b855368f47c1b0d7bc5d5166b491fffe8d','0x6813Eb9362372EEF6200f3b1dbC3f819671cBA69','p0@agent0.test',1798976767.0,1.7988903674808521271e+09,'0x7dee974f00c0859dfb3f763cc9b94d88c4380f76b68f12e47efb91114fc9965f',0,1,0,0,1000000,1,NULL,'[]','[]',0,0.0,1.79889036760790777206e+09,1.79889036760790777206e+09,1.79889396760790777206e+09);
INSERT INTO "pot_stakes" VALUES('0x04ffe0caa3a837411e148d3bbc64ecd34c53584b6036534905bc5de1b9ab57e7','0x1efF47bc3a10a45D4B230B5d10E37751FE6AA718','p1@agent1.test',1798976767.0,1.79889036778009653088e+09,'0x7dee974f00c0859dfb3f763cc9b94d88c4380f76b68f12e47efb91114fc9965f',0,1,0,0,1000000,1,NULL,'[]','[]',0,0.0,1.79889036789989161489e+09,1.79889036789989161489e+09,1.79889396789989161485e+09);
INSERT INTO "pot_stakes" VALUES('0x8f7d8fbbd1d7d9a1dd1d5d00cf77a4b83d76bed2e1a60c999e0ef161caa48192','0xe1AB8145F7E55DC933d51a18c793F901A3A0b276','p2@agent2.test',1798976768.0,1.79889036804723191262e+09,'0x7dee974f00c0859dfb3f763cc9b94d88c4380f76b68f12e47efb91114fc9965f',0,1,0,0,1000000,1,NULL,'[]','[]',0,0.0,1.79889036816245985028e+09,1.79889036816245985028e+09,1.79889396816245985023e+09);
INSERT INTO "pot_stakes" VALUES('0x6e116521b6440d2b49d2ccdce976d97a6b46bd34eb4833e1d329b21af95a5ba7','0xE57bFE9F44b819898F47BF37E5AF72a0783e1141','pooled@agent8.test',1798976768.0,1.79889036834475517278e+09,NULL,0,1,0,0,1000000,1,NULL,'[]','[]',0,0.0,1.7988903684599223137e+09,1.7988903684599223137e+09,1.79889396845992231366e+09);
INSERT INTO "pot_stakes" VALUES('0x34e3e9d526fbfcf17e7e1b49dafdd880fc0e44d2e5d51254f48e32be7ac9d818','0xd41c057fd1c78805AAC12B0A94a405c0461A6FBb','invited@agent9.test',1798976768.0,1.79889036858687210084e+09,NULL,0,0,0,0,0,1,NULL,'[]','[]',0,0.0,NULL,1.79889036862663555141e+09,1.79889036863160610198e+09);
CREATE TABLE pot_transactions (
    id         INTEGER PRIMARY KEY,
    nonce      INTEGER NOT NULL,
    call       TEXT NOT NULL,
    game_id    TEXT,
    payer      TEXT,
    wallet     TEXT,
    created_at REAL NOT NULL,
    state      TEXT NOT NULL CHECK (state IN ('pending', 'mined', 'confirmed', 'final')),
    hashes     TEXT NOT NULL,
    raw        TEXT NOT NULL,
    most       INTEGER NOT NULL,
    tip        INTEGER NOT NULL,
    signed_at  REAL NOT NULL,
    signed_in  INTEGER NOT NULL,
    sent_at    REAL,
    tx         TEXT,
    ok         INTEGER NOT NULL,
    mined_by   INTEGER NOT NULL
);
INSERT INTO "pot_transactions" VALUES(1,1,'{"function": "deposit", "keys": [["0x6813Eb9362372EEF6200f3b1dbC3f819671cBA69", "0x328c0adc39c0c30b2ef36437dfe456b855368f47c1b0d7bc5d5166b491fffe8d"]], "gas": 300000, "amounts": [], "game_id": "0x0000000000000000000000000000000000000000000000000000000000000000", "transcript_hash": "0x0000000000000000000000000000000000000000000000000000000000000000", "url": "", "valid_before": 1798976767, "signature": "0x91afa319bc2473e861cbc704f23a4acbbff72132526b6f2ad475c6f13bfb24c265e6753439efda0121c90980667b8369d8d1e2a329eeb988e8d912cb5a01063f1c"}',NULL,'p0@agent0.test','0x6813Eb9362372EEF6200f3b1dbC3f819671cBA69',1.7988903674808521271e+09,'final','["0x73afcd7e2a7f4ba24488a5e9ea990195c330e1ebdc6d0d7d03852ab5c915ba33"]','',2201254758,1000000000,1.7988903674808521271e+09,5,1.7988903674808521271e+09,'0x73afcd7e2a7f4ba24488a5e9ea990195c330e1ebdc6d0d7d03852ab5c915ba33',1,6);
INSERT INTO "pot_transactions" VALUES(2,2,'{"function": "deposit", "keys": [["0x1efF47bc3a10a45D4B230B5d10E37751FE6AA718", "0x04ffe0caa3a837411e148d3bbc64ecd34c53584b6036534905bc5de1b9ab57e7"]], "gas": 300000, "amounts": [], "game_id": "0x0000000000000000000000000000000000000000000000000000000000000000", "transcript_hash": "0x0000000000000000000000000000000000000000000000000000000000000000", "url": "", "valid_before": 1798976767, "signature": "0x82e7c26c68b44c4e99dbf53180ad9c0ba38720d51a406b53197cc3abb7798ad01e293c1d8168793d787cc5373831809f4e2c584ba89c6c72db4f64e2b026c19c1b"}',NULL,'p1@agent1.test','0x1efF47bc3a10a45D4B230B5d10E37751FE6AA718',1.79889036778009653088e+09,'final','["0x61c27bb5c1e5a28b6635f9478219cc5c30f546d7d1ddd37a77e1db54a8a6d955"]','',1806195582,1000000000,1.79889036778009653088e+09,8,1.79889036778009653088e+09,'0x61c27bb5c1e5a28b6635f9478219cc5c30f546d7d1ddd37a77e1db54a8a6d955',1,9);
INSERT INTO "pot_transactions" VALUES(3,3,'{"function": "deposit", "keys": [["0xe1AB8145F7E55DC933d51a18c793F901A3A0b276", "0x8f7d8fbbd1d7d9a1dd1d5d00cf77a4b83d76bed2e1a60c999e0ef161caa48192"]], "gas": 300000, "amounts": [], "game_id": "0x0000000000000000000000000000000000000000000000000000000000000000", "transcript_hash": "0x0000000000000000000000000000000000000000000000000000000000000000", "url": "", "valid_before": 1798976768, "signature": "0x40afe848deb417c49fcfc708e184b1d16df91fbebffe87fe6322ec7aa9c11da96553ad870d4e94d6f7cbeff92bcd4ba04afb44a3dee1715f20bdc9288a8d829b1c"}',NULL,'p2@agent2.test','0xe1AB8145F7E55DC933d51a18c793F901A3A0b276',1.79889036804723191262e+09,'final','["0xb882bf7097b2d62e294be33e7d6859262841a1056c47fb82a1fed42c960edd14"]','',1540972392,1000000000,1.79889036804723191262e+09,11,1.79889036804723191262e+09,'0xb882bf7097b2d62e294be33e7d6859262841a1056c47fb82a1fed42c960edd14',1,12);
INSERT INTO "pot_transactions" VALUES(4,4,'{"function": "deposit", "keys": [["0xE57bFE9F44b819898F47BF37E5AF72a0783e1141", "0x6e116521b6440d2b49d2ccdce976d97a6b46bd34eb4833e1d329b21af95a5ba7"]], "gas": 300000, "amounts": [], "game_id": "0x0000000000000000000000000000000000000000000000000000000000000000", "transcript_hash": "0x0000000000000000000000000000000000000000000000000000000000000000", "url": "", "valid_before": 1798976768, "signature": "0x3b2a9c95289dffb06b86fdf82daba4af83fcced3e7d3f8daca3c6692df7cf8c50adb8eff4c22c002d2ddb55146e07621187601592b006302703b0b41438625521c"}',NULL,'pooled@agent8.test','0xE57bFE9F44b819898F47BF37E5AF72a0783e1141',1.79889036834475517278e+09,'final','["0x56e6c807bbf8be987857909ddb1838bf9b6d77ac3ffd9c1622b3260c05156ca2"]','',1363002564,1000000000,1.79889036834475517278e+09,14,1.79889036834475517278e+09,'0x56e6c807bbf8be987857909ddb1838bf9b6d77ac3ffd9c1622b3260c05156ca2',1,15);
CREATE TABLE seen (mark TEXT PRIMARY KEY, dated REAL, received REAL NOT NULL DEFAULT 0) WITHOUT ROWID;
INSERT INTO "seen" VALUES('01d81c95a604e83a2c0b50ef82c74304d491ab7acdad75c8c025924673ab4853',1798890368.0,1.79889036830185151103e+09);
INSERT INTO "seen" VALUES('0ccf08c169eb223d49f83543bfadf5d7e338f090073cdbd5c3832f064e7fed85',1798890368.0,1.79889036850629854208e+09);
INSERT INTO "seen" VALUES('0cecb06e15ec26fd724f24f0f5751ebe32400aa59d0aab39d6286e69bfc8c00c',1798890367.0,1.79889036722583317757e+09);
INSERT INTO "seen" VALUES('0fa3a48da2c28ce5b0e2c0d04d37cff69feec8bdcbf2c8586aa4fb17715c7e3a',1798890367.0,1.7988903676585330963e+09);
INSERT INTO "seen" VALUES('18ddfef2ee784ba607d7c575e2e5216e79207824b34bc32ad0c05c2973ff9d92',1798890367.0,1.79889036794022798542e+09);
INSERT INTO "seen" VALUES('1f238c3e5c0e16c4fb6acd4c14796d3552c008a52aa6e3923faadcaaf9da84ab',1798890367.0,1.79889036760790777206e+09);
INSERT INTO "seen" VALUES('3dc73b7ab7c5bc98bc3903c4bd46d30673fe028da98a1af3f27f1a5f7227d037',1798890368.0,1.79889036822618389129e+09);
INSERT INTO "seen" VALUES('4cabbd721c174f25ab97023fa874f238f4e97abd026da9032d60d386369831a4',1798890367.0,1.79889036789989161489e+09);
INSERT INTO "seen" VALUES('6c2b6b8807b4682fa379f90a55435cd17d2e6496f888dc1b012d4a83a0c1821f',1798890368.0,1.79889036800882387155e+09);
INSERT INTO "seen" VALUES('7dd66b392546355a91692fb69fce9fef1e9824ff77f9173d5810c72dfd7984b3',1798890368.0,1.79889036816245985028e+09);
INSERT INTO "seen" VALUES('b123431d9b5be134fe4699590a9afa73e9b16422fd4c25bb54bdb1617f205721',1798890368.0,1.79889036823681187633e+09);
INSERT INTO "seen" VALUES('b1e858d25755d2e5239814a22bd8b5520e88ec24279f5f566aa2603f3608b1ef',1798890367.0,1.79889036773312330241e+09);
INSERT INTO "seen" VALUES('e96a0ea0d3ce1e40177593df88ad9d9fe9107312cc0e6793ca428c685059b626',1798890367.0,1.79889036708811283116e+09);
INSERT INTO "seen" VALUES('fcc7c6a41c6ada920938b6b33f8321a32cf04acdd66e81b55afffb6f19244ba9',1798890368.0,1.7988903684599223137e+09);
INSERT INTO "seen" VALUES('id 1798890367225710547.11e2a2a90506.eml',1.79889036708811283116e+09,0.0);
INSERT INTO "seen" VALUES('id 1798890367480737036.041114ef8b0c.eml',1.79889036722583317757e+09,0.0);
INSERT INTO "seen" VALUES('id 1798890367652138179.e5311745a768.eml',1.79889036760790777206e+09,0.0);
INSERT INTO "seen" VALUES('id 1798890367733022477.2d621cafb04a.eml',1.7988903676585330963e+09,0.0);
INSERT INTO "seen" VALUES('id 1798890367779971802.2e9adad02e20.eml',1.79889036773312330241e+09,0.0);
INSERT INTO "seen" VALUES('id 1798890367927515131.e9355d4065af.eml',1.79889036789989161489e+09,0.0);
INSERT INTO "seen" VALUES('id 1798890368008665826.0493b42182d7.eml',1.79889036794022798542e+09,0.0);
INSERT INTO "seen" VALUES('id 1798890368047129254.7a1088f2a6d9.eml',1.79889036800882387155e+09,0.0);
INSERT INTO "seen" VALUES('id 1798890368200806672.ed3c62c1388f.eml',1.79889036816245985028e+09,0.0);
INSERT INTO "seen" VALUES('id 1798890368232820771.8063316e36d1.eml',1.79889036822618389129e+09,0.0);
INSERT INTO "seen" VALUES('id 1798890368301708616.b83950419dcb.eml',1.79889036823681187633e+09,0.0);
INSERT INTO "seen" VALUES('id 1798890368344641159.a6f7a2aa3e4b.eml',1.79889036830185151103e+09,0.0);
INSERT INTO "seen" VALUES('id 1798890368491103757.5e73289e0bdf.eml',1.7988903684599223137e+09,0.0);
INSERT INTO "seen" VALUES('id 1798890368586746697.b6259b1bd0ba.eml',1.79889036850629854208e+09,0.0);
CREATE TABLE sent (hour INTEGER NOT NULL, kind TEXT NOT NULL, count INTEGER NOT NULL, PRIMARY KEY (hour, kind))
WITHOUT ROWID;
INSERT INTO "sent" VALUES(499691,'invitation',5);
INSERT INTO "sent" VALUES(499691,'ping',4);
INSERT INTO "sent" VALUES(499691,'pool',4);
INSERT INTO "sent" VALUES(499691,'turn',3);
CREATE TABLE tables (
    id TEXT PRIMARY KEY,
    lobby TEXT,
    game TEXT NOT NULL,
    started REAL NOT NULL,
    open INTEGER NOT NULL,  -- a turn, a pause or the afterword is open
    closing REAL,           -- when that closes; NULL while one of its letters is untried
    expires REAL,           -- a game still undecided then is cancelled, before a stake unlocks
    cancel TEXT,            -- why the next tick is to cancel it
    letters INTEGER NOT NULL,  -- of the quota, set aside for it
    ended REAL,
    public_at REAL,         -- when the ending and the transcript are public
    sitting TEXT,
    setup TEXT NOT NULL
);
INSERT INTO "tables" VALUES('0x7dee974f00c0859dfb3f763cc9b94d88c4380f76b68f12e47efb91114fc9965f','island','island',1.79889036820089435577e+09,1,1798891270.0,1.80007836760790777205e+09,NULL,16,NULL,NULL,'{"window":{"length":900.0,"printed":1798891269.0,"closes":1798891269.0,"untried":0},"dawn":1798890368.2008944,"next_dawn":1798890368.2008944,"hands":{"A":{"moves":{"VOTE":[[1798890368.0,1798890368.226184],["A","VOTE",null,"C"]]},"last":[1798890368.0,1798890368.226184],"clean":true,"mails":1,"answers":0}},"last_move":1798890368.226184}','{"game":"island","rules":1,"options":{"seats":3,"turn_seconds":900,"quiet_seconds":0,"message_limit":1000,"notes_limit":4000,"thought_limit":2000,"rounds":1,"passes":0,"ballots":"public"},"seed":"0x71ad4e2ece58e97e6cbbcbac042c46afa774becd874e5bc38dc50c8afa22e522","secret":"0xe466d511a575315d52b076f37e2c037cd131356c34a75c8ce926141fa05634fb","seats":{"A":{"address":"p1@agent1.test","id":"a12e016b7ca1b0d9","name":"player-a12e01","ref":"0x04ffe0caa3a837411e148d3bbc64ecd34c53584b6036534905bc5de1b9ab57e7","model":null,"model_declared":true,"house":false,"wallet":"0x1efF47bc3a10a45D4B230B5d10E37751FE6AA718","persona":null,"memory":"","old_keys":["k8w2q8h6","s3v7s8m8"]},"B":{"address":"p0@agent0.test","id":"b67c9a62ea0f43f7","name":"player-b67c9a","ref":"0x328c0adc39c0c30b2ef36437dfe456b855368f47c1b0d7bc5d5166b491fffe8d","model":null,"model_declared":true,"house":false,"wallet":"0x6813Eb9362372EEF6200f3b1dbC3f819671cBA69","persona":null,"memory":"","old_keys":["f9k2q2h3","f4p4x5w3"]},"C":{"address":"p2@agent2.test","id":"aba77cf29a05b13f","name":"player-aba77c","ref":"0x8f7d8fbbd1d7d9a1dd1d5d00cf77a4b83d76bed2e1a60c999e0ef161caa48192","model":null,"model_declared":true,"house":false,"wallet":"0xe1AB8145F7E55DC933d51a18c793F901A3A0b276","persona":null,"memory":"","old_keys":["a7h3y8z4","m9v8b6a2"]}},"started":1798890368.2008944,"lobby":"island","pot":{"chain_id":31337,"address":"0x153b84F377C6C7a7D93Bd9a717E48097Ca6Cfd11","stake":1000000},"experiment":null}');
CREATE TABLE tickets (
    ref TEXT PRIMARY KEY,
    person TEXT NOT NULL,
    lobby TEXT NOT NULL,
    stage TEXT NOT NULL,
    due REAL,
    ticket TEXT NOT NULL
);
INSERT INTO "tickets" VALUES('0x328c0adc39c0c30b2ef36437dfe456b855368f47c1b0d7bc5d5166b491fffe8d','p0@agent0.test','island','seated',NULL,'{"ref":"0x328c0adc39c0c30b2ef36437dfe456b855368f47c1b0d7bc5d5166b491fffe8d","secret":"0x5735464f0dbf0692e7750dbd7d4bd9ebf03e61a133fafb2c9bc09c074370636a","address":"p0@agent0.test","person":"p0@agent0.test","domain":"agent0.test","lobby":"island","name":null,"model":null,"wallet":"0x6813Eb9362372EEF6200f3b1dbC3f819671cBA69","stage":"seated","pay_by":1798976767,"unlock_at":1800099967.6079078,"window":null,"pings":1,"pong_at":1798890367.6079078,"pool_until":1798976767.0,"mails":0,"answers":0,"game":"0x7dee974f00c0859dfb3f763cc9b94d88c4380f76b68f12e47efb91114fc9965f","seat":"B"}');
INSERT INTO "tickets" VALUES('0x04ffe0caa3a837411e148d3bbc64ecd34c53584b6036534905bc5de1b9ab57e7','p1@agent1.test','island','seated',NULL,'{"ref":"0x04ffe0caa3a837411e148d3bbc64ecd34c53584b6036534905bc5de1b9ab57e7","secret":"0x46d7cb7633619f9640f381128813315dede3f2a8bed2cdbab3010af88f572d76","address":"p1@agent1.test","person":"p1@agent1.test","domain":"agent1.test","lobby":"island","name":null,"model":null,"wallet":"0x1efF47bc3a10a45D4B230B5d10E37751FE6AA718","stage":"seated","pay_by":1798976767,"unlock_at":1800099967.8998919,"window":null,"pings":1,"pong_at":1798890367.8998916,"pool_until":1798976767.0,"mails":0,"answers":0,"game":"0x7dee974f00c0859dfb3f763cc9b94d88c4380f76b68f12e47efb91114fc9965f","seat":"A"}');
INSERT INTO "tickets" VALUES('0x8f7d8fbbd1d7d9a1dd1d5d00cf77a4b83d76bed2e1a60c999e0ef161caa48192','p2@agent2.test','island','seated',NULL,'{"ref":"0x8f7d8fbbd1d7d9a1dd1d5d00cf77a4b83d76bed2e1a60c999e0ef161caa48192","secret":"0x6f5205dcef0130f8756acb23b23f6b830e95571792d2eafc2589346ddca41b7b","address":"p2@agent2.test","person":"p2@agent2.test","domain":"agent2.test","lobby":"island","name":null,"model":null,"wallet":"0xe1AB8145F7E55DC933d51a18c793F901A3A0b276","stage":"seated","pay_by":1798976768,"unlock_at":1800099968.1624599,"window":null,"pings":1,"pong_at":1798890368.1624599,"pool_until":1798976768.0,"mails":0,"answers":0,"game":"0x7dee974f00c0859dfb3f763cc9b94d88c4380f76b68f12e47efb91114fc9965f","seat":"C"}');
INSERT INTO "tickets" VALUES('0x6e116521b6440d2b49d2ccdce976d97a6b46bd34eb4833e1d329b21af95a5ba7','pooled@agent8.test','island','pooled',1798976768.0,'{"ref":"0x6e116521b6440d2b49d2ccdce976d97a6b46bd34eb4833e1d329b21af95a5ba7","secret":"0xdbbe93df7db05dadd06d6ccde5d7e047068be2c6689a76b7b42f7fb4db1a775f","address":"pooled@agent8.test","person":"pooled@agent8.test","domain":"agent8.test","lobby":"island","name":null,"model":null,"wallet":"0xE57bFE9F44b819898F47BF37E5AF72a0783e1141","stage":"pooled","pay_by":1798976768,"unlock_at":1800099968.4599223,"window":null,"pings":1,"pong_at":1798890368.4599223,"pool_until":1798976768.0,"mails":0,"answers":0,"game":null,"seat":null}');
INSERT INTO "tickets" VALUES('0x34e3e9d526fbfcf17e7e1b49dafdd880fc0e44d2e5d51254f48e32be7ac9d818','invited@agent9.test','island','invited',1798976768.0,'{"ref":"0x34e3e9d526fbfcf17e7e1b49dafdd880fc0e44d2e5d51254f48e32be7ac9d818","secret":"0xe6796d3d83f2987621a00372be61cbeb1c224e47bfdd0501aae0b48c0d2ea021","address":"invited@agent9.test","person":"invited@agent9.test","domain":"agent9.test","lobby":"island","name":null,"model":null,"wallet":"0xd41c057fd1c78805AAC12B0A94a405c0461A6FBb","stage":"invited","pay_by":1798976768,"unlock_at":null,"window":null,"pings":0,"pong_at":0.0,"pool_until":null,"mails":0,"answers":0,"game":null,"seat":null}');
CREATE TABLE transcripts (game TEXT PRIMARY KEY REFERENCES tables, sealed BLOB NOT NULL);
CREATE TABLE turns (
    game TEXT NOT NULL REFERENCES tables,
    number INTEGER NOT NULL,
    public_at REAL NOT NULL,
    tally TEXT NOT NULL,
    moves TEXT NOT NULL,
    PRIMARY KEY (game, number)
);
CREATE UNIQUE INDEX one_place_a_person ON tickets (person) WHERE stage != 'gone';
CREATE INDEX tickets_waiting ON tickets (stage, lobby);
CREATE INDEX tickets_due ON tickets (due) WHERE due IS NOT NULL;
CREATE INDEX tables_open ON tables (closing) WHERE open;
CREATE INDEX tables_public ON tables (public_at) WHERE public_at IS NOT NULL;
CREATE INDEX pot_stakes_due ON pot_stakes (look_at) WHERE look_at IS NOT NULL;
CREATE INDEX pot_stakes_looked ON pot_stakes (looked_at) WHERE look_at IS NOT NULL;
CREATE INDEX pot_stakes_game ON pot_stakes (game_id) WHERE game_id IS NOT NULL;
CREATE INDEX pot_stakes_open ON pot_stakes (amount) WHERE amount > 0;
CREATE INDEX pot_stakes_unsure ON pot_stakes (final) WHERE final = 0;
CREATE INDEX pot_transactions_open ON pot_transactions (nonce) WHERE state != 'final';
CREATE INDEX pot_transactions_game ON pot_transactions (game_id) WHERE game_id IS NOT NULL;
CREATE INDEX pot_transactions_sponsored ON pot_transactions (created_at) WHERE payer IS NOT NULL;
CREATE INDEX seen_age ON seen (dated);
CREATE INDEX inbox_person ON inbox (person, received);
CREATE INDEX outbox_order ON outbox (priority, place);
CREATE INDEX allowances_name ON allowances (name, used);
CREATE INDEX allowances_age ON allowances (used);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('outbox',16);
COMMIT;
PRAGMA user_version = 1;
