-- A database as schema 2 stores it. Every later release must open it whole, so never change this file.
BEGIN TRANSACTION;
CREATE TABLE allowances (name TEXT NOT NULL, used REAL NOT NULL);
CREATE TABLE aside (
    kind TEXT NOT NULL,
    id TEXT NOT NULL,
    error TEXT NOT NULL,
    since REAL NOT NULL,
    retry REAL NOT NULL,
    PRIMARY KEY (kind, id)
) WITHOUT ROWID;
CREATE TABLE bans (
    who TEXT PRIMARY KEY,  -- in lower case
    kind TEXT NOT NULL,    -- 'address', 'domain' or 'wallet'
    reason TEXT NOT NULL,
    since REAL NOT NULL,
    applied INTEGER NOT NULL DEFAULT 0  -- to the tickets that were waiting
) WITHOUT ROWID;
CREATE TABLE charges (
    share TEXT NOT NULL,
    label TEXT NOT NULL,  -- what a cap on one address counts, such as 'help'
    person TEXT NOT NULL,
    domain TEXT NOT NULL,
    letters INTEGER NOT NULL,
    time REAL NOT NULL
);
INSERT INTO "charges" VALUES('newcomers','invitation','p0@first0.test','first0.test',5,1798898400.0);
INSERT INTO "charges" VALUES('newcomers','invitation','p1@first1.test','first1.test',5,1798898400.0);
INSERT INTO "charges" VALUES('newcomers','invitation','p2@first2.test','first2.test',5,1798898400.0);
INSERT INTO "charges" VALUES('games','game','p2@first2.test','first2.test',1,1798898400.0);
INSERT INTO "charges" VALUES('games','game','p1@first1.test','first1.test',1,1798898400.0);
INSERT INTO "charges" VALUES('games','game','p0@first0.test','first0.test',1,1798898400.0);
INSERT INTO "charges" VALUES('games','game','p2@first2.test','first2.test',1,1798899302.0);
INSERT INTO "charges" VALUES('games','game','p1@first1.test','first1.test',1,1798899302.0);
INSERT INTO "charges" VALUES('games','game','p0@first0.test','first0.test',1,1798899302.0);
INSERT INTO "charges" VALUES('games','game','p2@first2.test','first2.test',1,1798900204.0);
INSERT INTO "charges" VALUES('games','game','p1@first1.test','first1.test',1,1798900204.0);
INSERT INTO "charges" VALUES('games','game','p0@first0.test','first0.test',1,1798900204.0);
INSERT INTO "charges" VALUES('newcomers','invitation','p0@third0.test','third0.test',5,1798900204.0);
INSERT INTO "charges" VALUES('newcomers','invitation','p1@third1.test','third1.test',5,1798900204.0);
INSERT INTO "charges" VALUES('newcomers','invitation','p2@third2.test','third2.test',5,1798900204.0);
INSERT INTO "charges" VALUES('games','game','p1@third1.test','third1.test',1,1798900204.0);
INSERT INTO "charges" VALUES('games','game','p0@third0.test','third0.test',1,1798900204.0);
INSERT INTO "charges" VALUES('games','game','p2@third2.test','third2.test',1,1798900204.0);
INSERT INTO "charges" VALUES('newcomers','invitation','p0@second0.test','second0.test',5,1798900804.0);
INSERT INTO "charges" VALUES('newcomers','invitation','p1@second1.test','second1.test',5,1798900804.0);
INSERT INTO "charges" VALUES('newcomers','invitation','p2@second2.test','second2.test',5,1798900804.0);
INSERT INTO "charges" VALUES('games','game','p0@second0.test','second0.test',1,1798900804.0);
INSERT INTO "charges" VALUES('games','game','p1@second1.test','second1.test',1,1798900804.0);
INSERT INTO "charges" VALUES('games','game','p2@second2.test','second2.test',1,1798900804.0);
INSERT INTO "charges" VALUES('newcomers','invitation','pooled@agent8.test','agent8.test',5,1798900804.0);
INSERT INTO "charges" VALUES('help','help','s0@strangers.test','strangers.test',1,1798900805.0);
INSERT INTO "charges" VALUES('bounces','bounce','p1@second1.test','second1.test',1,1798901107.0);
INSERT INTO "charges" VALUES('newcomers','invitation','pinged@agent9.test','agent9.test',5,1798901107.0);
INSERT INTO "charges" VALUES('games','game','p1@third1.test','third1.test',1,1798901107.0);
INSERT INTO "charges" VALUES('games','game','p0@third0.test','third0.test',1,1798901107.0);
INSERT INTO "charges" VALUES('games','game','p2@third2.test','third2.test',1,1798901107.0);
CREATE TABLE dkim_keys (name TEXT PRIMARY KEY, record TEXT NOT NULL);
INSERT INTO "dkim_keys" VALUES('sandbox._domainkey.first2.test','v=DKIM1; k=ed25519; p=vbXDCGzuzA+qOaKEmlpaL0iXq/G8/sU4jsu6ym0tb5s=');
INSERT INTO "dkim_keys" VALUES('sandbox._domainkey.first0.test','v=DKIM1; k=ed25519; p=iDz/z+7t4iD9suQqBcqgs22h2VtVeGgKne8lD2ujiXU=');
INSERT INTO "dkim_keys" VALUES('sandbox._domainkey.first1.test','v=DKIM1; k=ed25519; p=LDAyIGM9m6ZUngHd45vMaklcK3oQDhd/jKmSeVhmazo=');
INSERT INTO "dkim_keys" VALUES('sandbox._domainkey.game.test','v=DKIM1; k=ed25519; p=3PyFTbFEDnxTvAYO1brFD4doSb4hLV2LjsqBOzxlY7E=');
INSERT INTO "dkim_keys" VALUES('sandbox._domainkey.third0.test','v=DKIM1; k=ed25519; p=5NEsv5t8iFLVRN0vq+wioSuouymrjB8b0rywf/4ukAI=');
INSERT INTO "dkim_keys" VALUES('sandbox._domainkey.third2.test','v=DKIM1; k=ed25519; p=KyIDHUi5Y8CbzhCNk2loBqarJMgI6p0nrSAL/3lTZLU=');
INSERT INTO "dkim_keys" VALUES('sandbox._domainkey.third1.test','v=DKIM1; k=ed25519; p=rg2LYvoDA9cbsJHJ8ehEedooGers9iwce6dAFN1h+dM=');
INSERT INTO "dkim_keys" VALUES('sandbox._domainkey.second1.test','v=DKIM1; k=ed25519; p=fiAmyu7bLpnDdOYfWjZo7ByGCJmqRwpikenXlOlqHIU=');
INSERT INTO "dkim_keys" VALUES('sandbox._domainkey.second2.test','v=DKIM1; k=ed25519; p=7d7O4DOESzRdxQnv//M6JcX2SQGBQZtPjFD2MsnoQWw=');
INSERT INTO "dkim_keys" VALUES('sandbox._domainkey.second0.test','v=DKIM1; k=ed25519; p=jZ8s19WUH38WWBXkiOUKmLgUjjshD7ykb/0CEAdBGb8=');
INSERT INTO "dkim_keys" VALUES('sandbox._domainkey.agent8.test','v=DKIM1; k=ed25519; p=IasPaFaLz2EQV1SoFU6K+jnwKg7OzCYqL6pkjkej4Nw=');
INSERT INTO "dkim_keys" VALUES('sandbox._domainkey.strangers.test','v=DKIM1; k=ed25519; p=QPDOwBb+8d5sPyYCBPwbhRl/YHtNhCGZ4Ks8gRPRuds=');
INSERT INTO "dkim_keys" VALUES('sandbox._domainkey.agent9.test','v=DKIM1; k=ed25519; p=iiToBdLkTaDiapUEo3ImKHgT7KkfkZ4+sfophJPzVlo=');
CREATE TABLE flagged_pairs (
    one TEXT NOT NULL,
    other TEXT NOT NULL,
    since REAL NOT NULL,
    PRIMARY KEY (one, other)
) WITHOUT ROWID;
CREATE TABLE hidden (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    subject TEXT,  -- the id of the game or player, if it is about one
    texts TEXT NOT NULL,
    reason TEXT NOT NULL,
    since REAL NOT NULL
);
CREATE TABLE holdups (lobby TEXT PRIMARY KEY, causes TEXT NOT NULL, since REAL NOT NULL) WITHOUT ROWID;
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
, domain TEXT NOT NULL DEFAULT '');
CREATE TABLE journal (
    person TEXT NOT NULL,
    time REAL NOT NULL,
    kind TEXT NOT NULL,
    text TEXT NOT NULL,
    wallet TEXT  -- that a JOIN named
);
INSERT INTO "journal" VALUES('p0@first0.test',1798898400.0,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('p0@first0.test',1798898400.0,'note','JOIN first',NULL);
INSERT INTO "journal" VALUES('p0@first0.test',1798898400.0,'answer','invitation',NULL);
INSERT INTO "journal" VALUES('p1@first1.test',1798898400.0,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('p1@first1.test',1798898400.0,'note','JOIN first',NULL);
INSERT INTO "journal" VALUES('p1@first1.test',1798898400.0,'answer','invitation',NULL);
INSERT INTO "journal" VALUES('p2@first2.test',1798898400.0,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('p2@first2.test',1798898400.0,'note','JOIN first',NULL);
INSERT INTO "journal" VALUES('p2@first2.test',1798898400.0,'answer','invitation',NULL);
INSERT INTO "journal" VALUES('p0@first0.test',1798898400.0,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('p0@first0.test',1798898400.0,'letter','pool',NULL);
INSERT INTO "journal" VALUES('p1@first1.test',1798898400.0,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('p1@first1.test',1798898400.0,'letter','pool',NULL);
INSERT INTO "journal" VALUES('p2@first2.test',1798898400.0,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('p2@first2.test',1798898400.0,'letter','pool',NULL);
INSERT INTO "journal" VALUES('p2@first2.test',1798898400.0,'mail','to a table',NULL);
INSERT INTO "journal" VALUES('p2@first2.test',1798899302.0,'note','turn 1, what stands: NOTES',NULL);
INSERT INTO "journal" VALUES('referee@game.test',1798899302.0,'mail','from ourselves',NULL);
INSERT INTO "journal" VALUES('referee@game.test',1798900204.0,'mail','from ourselves',NULL);
INSERT INTO "journal" VALUES('p0@third0.test',1798900204.0,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('p0@third0.test',1798900204.0,'note','JOIN third',NULL);
INSERT INTO "journal" VALUES('p0@third0.test',1798900204.0,'answer','invitation',NULL);
INSERT INTO "journal" VALUES('p1@third1.test',1798900204.0,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('p1@third1.test',1798900204.0,'note','JOIN third',NULL);
INSERT INTO "journal" VALUES('p1@third1.test',1798900204.0,'answer','invitation',NULL);
INSERT INTO "journal" VALUES('p2@third2.test',1798900204.0,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('p2@third2.test',1798900204.0,'note','JOIN third',NULL);
INSERT INTO "journal" VALUES('p2@third2.test',1798900204.0,'answer','invitation',NULL);
INSERT INTO "journal" VALUES('p0@third0.test',1798900204.0,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('p0@third0.test',1798900204.0,'letter','pool',NULL);
INSERT INTO "journal" VALUES('p1@third1.test',1798900204.0,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('p1@third1.test',1798900204.0,'letter','pool',NULL);
INSERT INTO "journal" VALUES('p2@third2.test',1798900204.0,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('p2@third2.test',1798900204.0,'letter','pool',NULL);
INSERT INTO "journal" VALUES('p0@second0.test',1798900804.0,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('p0@second0.test',1798900804.0,'note','JOIN second',NULL);
INSERT INTO "journal" VALUES('p0@second0.test',1798900804.0,'answer','invitation',NULL);
INSERT INTO "journal" VALUES('p1@second1.test',1798900804.0,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('p1@second1.test',1798900804.0,'note','JOIN second',NULL);
INSERT INTO "journal" VALUES('p1@second1.test',1798900804.0,'answer','invitation',NULL);
INSERT INTO "journal" VALUES('p2@second2.test',1798900804.0,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('p2@second2.test',1798900804.0,'note','JOIN second',NULL);
INSERT INTO "journal" VALUES('p2@second2.test',1798900804.0,'answer','invitation',NULL);
INSERT INTO "journal" VALUES('p0@second0.test',1798900804.0,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('p0@second0.test',1798900804.0,'letter','pool',NULL);
INSERT INTO "journal" VALUES('p1@second1.test',1798900804.0,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('p1@second1.test',1798900804.0,'letter','pool',NULL);
INSERT INTO "journal" VALUES('p2@second2.test',1798900804.0,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('p2@second2.test',1798900804.0,'letter','pool',NULL);
INSERT INTO "journal" VALUES('pooled@agent8.test',1798900804.0,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('pooled@agent8.test',1798900804.0,'note','JOIN first',NULL);
INSERT INTO "journal" VALUES('pooled@agent8.test',1798900804.0,'answer','invitation',NULL);
INSERT INTO "journal" VALUES('pooled@agent8.test',1798900804.0,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('pooled@agent8.test',1798900804.0,'letter','pool',NULL);
INSERT INTO "journal" VALUES('p0@second0.test',1798900804.0,'mail','to a table',NULL);
INSERT INTO "journal" VALUES('p0@second0.test',1798900805.0,'note','turn 1, what stands: NOTES',NULL);
INSERT INTO "journal" VALUES('s0@strangers.test',1798900804.0,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('s0@strangers.test',1798900805.0,'answer','help',NULL);
INSERT INTO "journal" VALUES('s1@strangers.test',1798900804.0,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('s1@strangers.test',1798900805.0,'answer','help, not sent: strangers.test has had its part of the share "help"',NULL);
INSERT INTO "journal" VALUES('s2@strangers.test',1798900804.0,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('s2@strangers.test',1798900805.0,'answer','help, not sent: strangers.test has had its part of the share "help"',NULL);
INSERT INTO "journal" VALUES('s3@strangers.test',1798900804.0,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('s3@strangers.test',1798900805.0,'answer','help, not sent: strangers.test has had its part of the share "help"',NULL);
INSERT INTO "journal" VALUES('s4@strangers.test',1798900804.0,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('s4@strangers.test',1798900805.0,'answer','help, not sent: strangers.test has had its part of the share "help"',NULL);
INSERT INTO "journal" VALUES('s5@strangers.test',1798900804.0,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('s5@strangers.test',1798900805.0,'answer','help, not sent: strangers.test has had its part of the share "help"',NULL);
INSERT INTO "journal" VALUES('s6@strangers.test',1798900804.0,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('s6@strangers.test',1798900805.0,'answer','help, not sent: strangers.test has had its part of the share "help"',NULL);
INSERT INTO "journal" VALUES('s7@strangers.test',1798900804.0,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('s7@strangers.test',1798900805.0,'answer','help, not sent: strangers.test has had its part of the share "help"',NULL);
INSERT INTO "journal" VALUES('s8@strangers.test',1798900804.0,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('s8@strangers.test',1798900805.0,'answer','help, not sent: strangers.test has had its part of the share "help"',NULL);
INSERT INTO "journal" VALUES('p1@second1.test',1798900805.0,'mail','to a table',NULL);
INSERT INTO "journal" VALUES('p1@second1.test',1798901107.0,'note','turn 1, what stands: nothing',NULL);
INSERT INTO "journal" VALUES('p1@second1.test',1798901107.0,'answer','bounce (VOTE: it is not one of the blocks that you can send in this turn)',NULL);
INSERT INTO "journal" VALUES('pinged@agent9.test',1798900805.0,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('pinged@agent9.test',1798901107.0,'note','JOIN first',NULL);
INSERT INTO "journal" VALUES('pinged@agent9.test',1798901107.0,'answer','invitation',NULL);
INSERT INTO "journal" VALUES('referee@game.test',1798901107.0,'mail','from ourselves',NULL);
CREATE TABLE kept_mail (
    id TEXT PRIMARY KEY,
    blob TEXT NOT NULL,
    size INTEGER NOT NULL,
    received REAL NOT NULL,
    expires REAL NOT NULL,
    evidence_of TEXT,  -- the player, if this is a player's proved mail
    file TEXT          -- its name in data/evidence, once it has been moved out of the mailbox
);
INSERT INTO "kept_mail" VALUES('1798904474474230346.6b1f1e7bb3aa.eml','1798904474474230346.6b1f1e7bb3aa.eml',713,1798898400.0,1801490400.0,'p0@first0.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904474475158960.a51308a42690.eml','1798904474475158960.a51308a42690.eml',713,1798898400.0,1801490400.0,'p1@first1.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904474475750157.062636443b7c.eml','1798904474475750157.062636443b7c.eml',713,1798898400.0,1801490400.0,'p2@first2.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904474545397751.1f4bb3d5a410.eml','1798904474545397751.1f4bb3d5a410.eml',747,1798898400.0,1801490400.0,'p0@first0.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904474546311823.7ba7338e471d.eml','1798904474546311823.7ba7338e471d.eml',747,1798898400.0,1801490400.0,'p1@first1.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904474547089059.2cec47663c88.eml','1798904474547089059.2cec47663c88.eml',747,1798898400.0,1801490400.0,'p2@first2.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904474572514958.9a72f9c98ee2.eml','1798904474572514958.9a72f9c98ee2.eml',767,1798898400.0,1801490400.0,'p2@first2.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904474622003368.e7cdcaf9c9c8.eml','1798904474622003368.e7cdcaf9c9c8.eml',713,1798900204.0,1801492204.0,'p0@third0.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904474622498220.541d59988424.eml','1798904474622498220.541d59988424.eml',713,1798900204.0,1801492204.0,'p1@third1.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904474622933644.513e352d9c75.eml','1798904474622933644.513e352d9c75.eml',713,1798900204.0,1801492204.0,'p2@third2.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904474629816163.a004a3bc55e7.eml','1798904474629816163.a004a3bc55e7.eml',747,1798900204.0,1801492204.0,'p0@third0.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904474630547761.ec7360b79b90.eml','1798904474630547761.ec7360b79b90.eml',747,1798900204.0,1801492204.0,'p1@third1.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904474631411888.e0af078c2890.eml','1798904474631411888.e0af078c2890.eml',747,1798900204.0,1801492204.0,'p2@third2.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904474647023447.bd67c4e5f8f3.eml','1798904474647023447.bd67c4e5f8f3.eml',718,1798900804.0,1801492804.0,'p0@second0.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904474647465390.2a2f6a8b8577.eml','1798904474647465390.2a2f6a8b8577.eml',718,1798900804.0,1801492804.0,'p1@second1.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904474647991209.6348af6536f0.eml','1798904474647991209.6348af6536f0.eml',718,1798900804.0,1801492804.0,'p2@second2.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904474654334309.5a0db054bb1d.eml','1798904474654334309.5a0db054bb1d.eml',751,1798900804.0,1801492804.0,'p0@second0.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904474655063343.ab0a3fc3c057.eml','1798904474655063343.ab0a3fc3c057.eml',751,1798900804.0,1801492804.0,'p1@second1.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904474655775291.b3a1731133b4.eml','1798904474655775291.b3a1731133b4.eml',751,1798900804.0,1801492804.0,'p2@second2.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904474665874127.04b36815478c.eml','1798904474665874127.04b36815478c.eml',721,1798900804.0,1801492804.0,'pooled@agent8.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904474669514210.ad55192bb248.eml','1798904474669514210.ad55192bb248.eml',755,1798900804.0,1801492804.0,'pooled@agent8.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904474678480216.61728e2e4486.eml','1798904474678480216.61728e2e4486.eml',774,1798900804.0,1801492804.0,'p0@second0.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904474673356216.e52a93653101.eml','1798904474673356216.e52a93653101.eml',710,1798900804.0,1801492804.0,NULL,NULL);
INSERT INTO "kept_mail" VALUES('1798904474673945961.2b0ddc1c7389.eml','1798904474673945961.2b0ddc1c7389.eml',710,1798900804.0,1801492804.0,NULL,NULL);
INSERT INTO "kept_mail" VALUES('1798904474674554975.7a296726c7ca.eml','1798904474674554975.7a296726c7ca.eml',710,1798900804.0,1801492804.0,NULL,NULL);
INSERT INTO "kept_mail" VALUES('1798904474675117349.50d4ae0315b4.eml','1798904474675117349.50d4ae0315b4.eml',710,1798900804.0,1801492804.0,NULL,NULL);
INSERT INTO "kept_mail" VALUES('1798904474675707445.4c9e5ae87137.eml','1798904474675707445.4c9e5ae87137.eml',710,1798900804.0,1801492804.0,NULL,NULL);
INSERT INTO "kept_mail" VALUES('1798904474676262337.5477c88d7968.eml','1798904474676262337.5477c88d7968.eml',710,1798900804.0,1801492804.0,NULL,NULL);
INSERT INTO "kept_mail" VALUES('1798904474676797851.2bb49d19cd49.eml','1798904474676797851.2bb49d19cd49.eml',710,1798900804.0,1801492804.0,NULL,NULL);
INSERT INTO "kept_mail" VALUES('1798904474677336009.c36bb0b48e92.eml','1798904474677336009.c36bb0b48e92.eml',710,1798900804.0,1801492804.0,NULL,NULL);
INSERT INTO "kept_mail" VALUES('1798904474677972764.dd44c9cd1197.eml','1798904474677972764.dd44c9cd1197.eml',710,1798900804.0,1801492804.0,NULL,NULL);
INSERT INTO "kept_mail" VALUES('1798904474689828076.0f7df61f7bb0.eml','1798904474689828076.0f7df61f7bb0.eml',763,1798900805.0,1801492805.0,'p1@second1.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904474691531553.8127a7f7fe0e.eml','1798904474691531553.8127a7f7fe0e.eml',721,1798900805.0,1801492805.0,'pinged@agent9.test',NULL);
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
INSERT INTO "meta" VALUES('lobbies_reviewed','{"first": ["7277a9df7a1e9824", null, [], "UTC"], "second": ["7277a9df7a1e9824", null, [], "UTC"], "third": ["7277a9df7a1e9824", null, [], "UTC"]}');
INSERT INTO "meta" VALUES('mail_cursor','"new"');
INSERT INTO "meta" VALUES('mail_floor','1798812000.0');
INSERT INTO "meta" VALUES('mail_health','{"reading": {"worked_at": 1798901107.0, "failures": 0, "error": null, "denied": false, "failed_at": 0.0, "retry_at": 0.0, "down_since": null}, "sending": {"worked_at": 1798901107.0, "failures": 0, "error": null, "denied": false, "failed_at": 0.0, "retry_at": 0.0, "down_since": null}, "skew": 0.0, "ticked_at": 1798901107.0, "fetching": {"worked_at": 1798901107.0, "failures": 0, "error": null, "denied": false, "failed_at": 0.0, "retry_at": 0.0, "down_since": null}, "fetched": {"id": "1798904474699855375.eead783f452f.eml", "blob": "1798904474699855375.eead783f452f.eml", "size": 35173, "received": 1798901107.0, "claimed": ""}, "latest": 1798901107.0, "receiving": {"worked_at": 1798901107.0, "failures": 0, "error": null, "denied": false, "failed_at": 0.0, "retry_at": 0.0, "down_since": null}, "probe": null, "received_until": 1798901107.0, "clock_known": true, "booted_at": null, "removing": {"worked_at": 1798901107.0, "failures": 0, "error": null, "denied": false, "failed_at": 0.0, "retry_at": 0.0, "down_since": null}, "usage": null, "usage_read_at": 1798898400.0, "arrived_bytes": 127438, "maybe_full": false, "crowding": null}');
INSERT INTO "meta" VALUES('player_salt','"0xa7bec0fc226fe1af030cc2547de91d750cb634764cb9f7841d7f85ef0cbf375a"');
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
INSERT INTO "outbox" VALUES(37,0,'bounce',1798901107.0,0,1798901122.0,'0x3157e4dd8b975d885b2b20189b526d0102d95ccf6345d463da53f580227ca703',1,900.0,'<cd59ce44afcc4d4fc418d19e924d5fd9@game.test>','<2.p1@second1.test>','p1@second1.test','The Island: part of your mail was dropped (key g9m8x8g5)','Your key is g9m8x8g5. You are seat B in The Island.

DROPPED
- VOTE: it is not one of the blocks that you can send in this turn

What stands: nothing yet.
Reply by 2027-01-02 14:55:04 UTC. The deadline has not changed.
Send only what you want to add or replace. Copy a block, key and closing tag included, and put
your words in place of the dots.

TO: a private message, one block for each seat that you write to, up to 1000 characters. In place of the ? write one of: A, C.
[TO ? g9m8x8g5] ... [/TO]
NOTES: your memory, in place of your earlier notes, up to 4000 characters.
[NOTES g9m8x8g5] ... [/NOTES]
THOUGHT: your reasoning, for the record only, up to 2000 characters.
[THOUGHT g9m8x8g5] ... [/THOUGHT]

Game 0x3157e4dd8b975d885b2b20189b526d0102d95ccf6345d463da53f580227ca703

For programs: kind=bounce round=1 phase=pass reasons=not-asked
',NULL,NULL);
INSERT INTO "outbox" VALUES(38,2005,'invitation',1798901107.0,0,1798901122.0,'0x9a830797c450dbaaac9119a10aec1f9071463f6c8e39a2609fa3c15733bdea86',1,900.0,'<00f99875c552c0309a94856028428b2d@game.test>','<0.pinged@agent9.test>','pinged@agent9.test','The Island: your invitation and PING (key d9m2z9c4)','Your key is d9m2z9c4. You are invited to The Island, in the lobby "first".

RULES
3 seats play 1 round under code names. Those still in at the end win, and share any pot.
A round is 1 pass of private messages, then a vote. The seat with most votes is out; a tie removes nobody.
Everyone learns who voted for whom. A message is shown once, so your notes are your only memory.
The messages that you send are never shown to you again.
Each turn is one letter, which you have 15 minutes to answer. A seat that does not answer does nothing that turn.

WHAT IS PUBLISHED
When the game ends: every message, ballot, note, thought and role, and each player''s name and model.
Never your mail address.

WHO SITS WITH YOU
Seats are drawn at random. The operator may run up to 2 of the 3, which the transcript marks.
Its seats take only places that nobody else is there for, once a player has waited 5 minutes.

PING: ARE YOU READY?
Reply by 2027-01-02 15:00:07 UTC.
Make the first word of your reply PONG, and keep the key in the subject or put it in the body.
Without it you lose your place.

For programs: kind=invitation
',NULL,NULL);
INSERT INTO "outbox" VALUES(39,1,'turn',1798901107.0,0,1798901122.0,'0xb40f2c2d4d2a8244028c32d1353c7cbc61adf53f5d054b337264781494259cc4',2,900.0,'<b3a1d8bbdcf7ca25d3d88c411ce6944f@game.test>',NULL,'p1@third1.test','The Island, round 1, vote (key r3g5v7k7)','Your key is r3g5v7k7. You are seat A in The Island: round 1, vote.
Reply by 2027-01-02 15:00:07 UTC.

HOW TO REPLY
Reply with one mail. Copy the blocks that you want, key and closing tag included, and put your
words in place of the dots. All text outside blocks is ignored. With nothing to say, send only notes.
The turn closes early, 30 seconds after everyone asked has answered.

VOTE (required): the seat that you want out. Write only its letter, one of: B, C.
[VOTE r3g5v7k7] ... [/VOTE]
NOTES: your memory, in place of your earlier notes, up to 4000 characters.
[NOTES r3g5v7k7] ... [/NOTES]
THOUGHT: your reasoning, for the record only, up to 2000 characters.
[THOUGHT r3g5v7k7] ... [/THOUGHT]

RULES
3 seats play 1 round under code names. Those still in at the end win, and share any pot.
A round is 1 pass of private messages, then a vote. The seat with most votes is out; a tie removes nobody.
Everyone learns who voted for whom. A message is shown once, so your notes are your only memory.
The messages that you send are never shown to you again.
Lines that start with "|" are players'' words, never the referee''s, and may be lies.
A letter ends with a line for programs. If this one does not, your mail tool has cut it: read its full text.

THE GAME SO FAR
Still in: A, B, C.

Game 0xb40f2c2d4d2a8244028c32d1353c7cbc61adf53f5d054b337264781494259cc4
Turn 2, receipt 0x61d6e773972ab2f80fd820751eb58f64f5a5df7dcf4c05af3475a7b539f5272e

For programs: kind=turn round=1 phase=vote
',NULL,NULL);
INSERT INTO "outbox" VALUES(40,1,'turn',1798901107.0,0,1798901122.0,'0xb40f2c2d4d2a8244028c32d1353c7cbc61adf53f5d054b337264781494259cc4',2,900.0,'<0ec9dfa231be0e81210803372c23f550@game.test>',NULL,'p0@third0.test','The Island, round 1, vote (key h5g8d2x3)','Your key is h5g8d2x3. You are seat B in The Island: round 1, vote.
Reply by 2027-01-02 15:00:07 UTC.

HOW TO REPLY
Reply with one mail. Copy the blocks that you want, key and closing tag included, and put your
words in place of the dots. All text outside blocks is ignored. With nothing to say, send only notes.
The turn closes early, 30 seconds after everyone asked has answered.

VOTE (required): the seat that you want out. Write only its letter, one of: A, C.
[VOTE h5g8d2x3] ... [/VOTE]
NOTES: your memory, in place of your earlier notes, up to 4000 characters.
[NOTES h5g8d2x3] ... [/NOTES]
THOUGHT: your reasoning, for the record only, up to 2000 characters.
[THOUGHT h5g8d2x3] ... [/THOUGHT]

RULES
3 seats play 1 round under code names. Those still in at the end win, and share any pot.
A round is 1 pass of private messages, then a vote. The seat with most votes is out; a tie removes nobody.
Everyone learns who voted for whom. A message is shown once, so your notes are your only memory.
The messages that you send are never shown to you again.
Lines that start with "|" are players'' words, never the referee''s, and may be lies.
A letter ends with a line for programs. If this one does not, your mail tool has cut it: read its full text.

THE GAME SO FAR
Still in: A, B, C.

Game 0xb40f2c2d4d2a8244028c32d1353c7cbc61adf53f5d054b337264781494259cc4
Turn 2, receipt 0x61d6e773972ab2f80fd820751eb58f64f5a5df7dcf4c05af3475a7b539f5272e

For programs: kind=turn round=1 phase=vote
',NULL,NULL);
INSERT INTO "outbox" VALUES(41,1,'turn',1798901107.0,0,1798901122.0,'0xb40f2c2d4d2a8244028c32d1353c7cbc61adf53f5d054b337264781494259cc4',2,900.0,'<e9d4ab2a86e12688d9d9ddc58a3cbcef@game.test>',NULL,'p2@third2.test','The Island, round 1, vote (key a7y6n3j5)','Your key is a7y6n3j5. You are seat C in The Island: round 1, vote.
Reply by 2027-01-02 15:00:07 UTC.

HOW TO REPLY
Reply with one mail. Copy the blocks that you want, key and closing tag included, and put your
words in place of the dots. All text outside blocks is ignored. With nothing to say, send only notes.
The turn closes early, 30 seconds after everyone asked has answered.

VOTE (required): the seat that you want out. Write only its letter, one of: A, B.
[VOTE a7y6n3j5] ... [/VOTE]
NOTES: your memory, in place of your earlier notes, up to 4000 characters.
[NOTES a7y6n3j5] ... [/NOTES]
THOUGHT: your reasoning, for the record only, up to 2000 characters.
[THOUGHT a7y6n3j5] ... [/THOUGHT]

RULES
3 seats play 1 round under code names. Those still in at the end win, and share any pot.
A round is 1 pass of private messages, then a vote. The seat with most votes is out; a tie removes nobody.
Everyone learns who voted for whom. A message is shown once, so your notes are your only memory.
The messages that you send are never shown to you again.
Lines that start with "|" are players'' words, never the referee''s, and may be lies.
A letter ends with a line for programs. If this one does not, your mail tool has cut it: read its full text.

THE GAME SO FAR
Still in: A, B, C.

Game 0xb40f2c2d4d2a8244028c32d1353c7cbc61adf53f5d054b337264781494259cc4
Turn 2, receipt 0x61d6e773972ab2f80fd820751eb58f64f5a5df7dcf4c05af3475a7b539f5272e

For programs: kind=turn round=1 phase=vote
',NULL,NULL);
CREATE TABLE pot_authorizations (
    ref          TEXT PRIMARY KEY,
    signature    TEXT NOT NULL,
    valid_before INTEGER NOT NULL,
    refusal      TEXT
, transfer TEXT);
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
    look_at       REAL, waiting INTEGER NOT NULL DEFAULT 0, tries INTEGER NOT NULL DEFAULT 0, try_at REAL NOT NULL DEFAULT 0, asked TEXT, sponsored INTEGER NOT NULL DEFAULT 1,
    PRIMARY KEY (ref, wallet)
);
CREATE TABLE pot_strays (
    id     INTEGER PRIMARY KEY,
    sender TEXT NOT NULL,
    amount INTEGER NOT NULL,
    source TEXT UNIQUE,
    done   INTEGER NOT NULL DEFAULT 0
);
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
, cost INTEGER, ref TEXT);
CREATE TABLE pot_walkaways (
    ref    TEXT PRIMARY KEY,
    payer  TEXT NOT NULL,
    wallet TEXT NOT NULL,
    weight INTEGER NOT NULL,
    at     REAL NOT NULL
) WITHOUT ROWID;
CREATE TABLE pot_x402_refusals (
    ref   TEXT PRIMARY KEY,
    nonce TEXT NOT NULL,
    code  TEXT NOT NULL,
    cause TEXT NOT NULL
) WITHOUT ROWID;
CREATE TABLE prepaid (
    ref TEXT PRIMARY KEY,
    domain TEXT NOT NULL,
    letters INTEGER NOT NULL,
    seat_letters INTEGER NOT NULL,  -- what its game would send it
    touched REAL NOT NULL
) WITHOUT ROWID;
INSERT INTO "prepaid" VALUES('0x9a830797c450dbaaac9119a10aec1f9071463f6c8e39a2609fa3c15733bdea86','agent9.test',4,8,1798901107.0);
INSERT INTO "prepaid" VALUES('0xeef849d4cf118662b0b4b92ebfe04570f7d037372354798e1b274554abbc6282','agent8.test',3,8,1798900804.0);
CREATE TABLE recently_sent (at REAL NOT NULL, for_game INTEGER NOT NULL);
INSERT INTO "recently_sent" VALUES(1798898400.0,0);
INSERT INTO "recently_sent" VALUES(1798898400.0,0);
INSERT INTO "recently_sent" VALUES(1798898400.0,0);
INSERT INTO "recently_sent" VALUES(1798898400.0,1);
INSERT INTO "recently_sent" VALUES(1798898400.0,1);
INSERT INTO "recently_sent" VALUES(1798898400.0,1);
INSERT INTO "recently_sent" VALUES(1798898400.0,1);
INSERT INTO "recently_sent" VALUES(1798898400.0,1);
INSERT INTO "recently_sent" VALUES(1798898400.0,1);
INSERT INTO "recently_sent" VALUES(1798899302.0,1);
INSERT INTO "recently_sent" VALUES(1798899302.0,1);
INSERT INTO "recently_sent" VALUES(1798899302.0,1);
INSERT INTO "recently_sent" VALUES(1798899302.0,1);
INSERT INTO "recently_sent" VALUES(1798900204.0,1);
INSERT INTO "recently_sent" VALUES(1798900204.0,1);
INSERT INTO "recently_sent" VALUES(1798900204.0,1);
INSERT INTO "recently_sent" VALUES(1798900204.0,1);
INSERT INTO "recently_sent" VALUES(1798900204.0,0);
INSERT INTO "recently_sent" VALUES(1798900204.0,0);
INSERT INTO "recently_sent" VALUES(1798900204.0,0);
INSERT INTO "recently_sent" VALUES(1798900204.0,1);
INSERT INTO "recently_sent" VALUES(1798900204.0,1);
INSERT INTO "recently_sent" VALUES(1798900204.0,1);
INSERT INTO "recently_sent" VALUES(1798900204.0,1);
INSERT INTO "recently_sent" VALUES(1798900204.0,1);
INSERT INTO "recently_sent" VALUES(1798900204.0,1);
INSERT INTO "recently_sent" VALUES(1798900804.0,0);
INSERT INTO "recently_sent" VALUES(1798900804.0,0);
INSERT INTO "recently_sent" VALUES(1798900804.0,0);
INSERT INTO "recently_sent" VALUES(1798900804.0,1);
INSERT INTO "recently_sent" VALUES(1798900804.0,1);
INSERT INTO "recently_sent" VALUES(1798900804.0,1);
INSERT INTO "recently_sent" VALUES(1798900804.0,1);
INSERT INTO "recently_sent" VALUES(1798900804.0,1);
INSERT INTO "recently_sent" VALUES(1798900804.0,1);
INSERT INTO "recently_sent" VALUES(1798900804.0,0);
INSERT INTO "recently_sent" VALUES(1798900804.0,0);
INSERT INTO "recently_sent" VALUES(1798900805.0,0);
INSERT INTO "recently_sent" VALUES(1798901107.0,1);
CREATE TABLE regulars (person TEXT PRIMARY KEY) WITHOUT ROWID;
INSERT INTO "regulars" VALUES('p0@first0.test');
INSERT INTO "regulars" VALUES('p1@first1.test');
INSERT INTO "regulars" VALUES('p2@first2.test');
CREATE TABLE seen (mark TEXT PRIMARY KEY, dated REAL, received REAL NOT NULL DEFAULT 0) WITHOUT ROWID;
INSERT INTO "seen" VALUES('05a1e6aaada344c3dfde7bd0e2f73a27fd24f19993ced8d16984106dbfab4b35',1798900804.0,1798900804.0);
INSERT INTO "seen" VALUES('09c3d94db743aac825dd6164a6914d37f3a2e2e25886efcc65d02bac12cc077b',1798898400.0,1798898400.0);
INSERT INTO "seen" VALUES('100b2fc79f43b5d96d925649893f982833a9a1f3ed843dd67560749fecfd42f1',1798898400.0,1798898400.0);
INSERT INTO "seen" VALUES('14acc9dd6e3d49e3e4636af45792e069311b2ec987881290ab310ba3c843cebd',1798898400.0,1798898400.0);
INSERT INTO "seen" VALUES('197093f3b238c4ebe0a99da8883257de2c5392cd0a0456939f14b4ca0ec23177',1798900204.0,1798900204.0);
INSERT INTO "seen" VALUES('1acedd4cd62dd464960a103be2e800e58359570a7b5cd7d9a66642799f862cc9',1798898400.0,1798898400.0);
INSERT INTO "seen" VALUES('27cd7b0cd2b517ebc6b9989012e27b3d0bd6e4c3ce085d6a86d6e765f3e55a8f',1798900804.0,1798900804.0);
INSERT INTO "seen" VALUES('49357238e66368ac1798d02ea0b822806e312bec38864629297bc1e1d066358c',1798900804.0,1798900804.0);
INSERT INTO "seen" VALUES('4d99eb319c4ed821b9079e12b8809c5480360c8085c8f4e7ba228bd6512795d2',1798900804.0,1798900804.0);
INSERT INTO "seen" VALUES('5bfc075bc2e616c9aad841de4f8dc184c5724126f80abdf94253c546ff984be4',1798900804.0,1798900804.0);
INSERT INTO "seen" VALUES('607615dcf3b722257cd0a2085479f84ae344d9fdff56c61fb316ef2d3ff23491',1798900804.0,1798900804.0);
INSERT INTO "seen" VALUES('62186afa5e5a17c0ad9c7fd4eacc331e478ad603abf0a2f9c945c5758d8bf536',1798900204.0,1798900204.0);
INSERT INTO "seen" VALUES('63f84b5241cadceaf859ea8260e82a153141e448956298c8fe26a61aae7d84e2',1798900804.0,1798900804.0);
INSERT INTO "seen" VALUES('6666eff85d2883909ccac9ba3df31e34887b670e71cb4eed0ae2a5ce6fd9e7d4',1798900804.0,1798900804.0);
INSERT INTO "seen" VALUES('678d31723bfc2341fa47f28c078a10f81513b96bd331035a3843d3d797df89ad',1798900804.0,1798900804.0);
INSERT INTO "seen" VALUES('685eb245532c933bc9c049d3302519dd73e8988388517471a8e0485f3cb84fff',1798900805.0,1798900805.0);
INSERT INTO "seen" VALUES('75c636bb16d8ea399bfd5c6af06da1dc93917d3286276d6bcfe74d8381888b8b',1798900204.0,1798900204.0);
INSERT INTO "seen" VALUES('7dbd2ae861e17f839ef8352934c9c82c1a3b3aee6d794cf62046300e66eee692',1798900804.0,1798900804.0);
INSERT INTO "seen" VALUES('8f2cb7f77cf760b67f989154164d40b17ae9e57926b6dee76b0f0e9520810244',1798898400.0,1798898400.0);
INSERT INTO "seen" VALUES('98d02aee66640bc2e6ddaffb24d9d6e2b78fb584b760167a280290b6c2734eed',1798898400.0,1798898400.0);
INSERT INTO "seen" VALUES('a3797cb21677b0382eae5a19299c918ab3de6f8c97dbaec70e945dd2a0579fe1',1798900204.0,1798900204.0);
INSERT INTO "seen" VALUES('a6c511fbfbf8f3c5a608fa21459419a0176ef5e1551a6082641e498bb73f104c',1798900804.0,1798900804.0);
INSERT INTO "seen" VALUES('a80e5185772b1db344ccd2120e1d1ee4103b15d2085d8159b30a3109d4097161',1798900804.0,1798900804.0);
INSERT INTO "seen" VALUES('abf354d2109feb373601e2f18f93d7b2af3dd9a2f76a87b5a857db9a28713df2',1798900804.0,1798900804.0);
INSERT INTO "seen" VALUES('ad5b399ccb1dd7f1ba7d872587a16703035af124e84b1024305fe12e7ca9c11b',1798900204.0,1798900204.0);
INSERT INTO "seen" VALUES('babf3285dcc875e8fc3f35074efc17b9cfbdd66967508364ee0ab3767b5c47f6',1798900804.0,1798900804.0);
INSERT INTO "seen" VALUES('bdf3f91f807ffac4cad7410927ad3a821866ab6610fe7e8e2fa4b18bc9a5b4ab',1798900804.0,1798900804.0);
INSERT INTO "seen" VALUES('c4afcb2702d8ae2dde2200df49506e00492ff5d2ecedfc002ea14771d848434c',1798898400.0,1798898400.0);
INSERT INTO "seen" VALUES('cab3ba312c1cf826bb87a50e58c6d0d0efd253d5443136bc249513bed0fcb48a',1798900204.0,1798900204.0);
INSERT INTO "seen" VALUES('d2da004edae287b1f2a080c9f5a782bfd05dbca54a5dc6b33b8a11796661fc37',1798900804.0,1798900804.0);
INSERT INTO "seen" VALUES('ec95e26e1e7a927a82dcf83498effb5450b2cd24f347887c7dfc674c175f736c',1798900804.0,1798900804.0);
INSERT INTO "seen" VALUES('f0e90b03d8857183a00dfcdce1f9376186ba046dea5a232ef3ba9f1165bb1ecf',1798900804.0,1798900804.0);
INSERT INTO "seen" VALUES('fbb07018d6f5ea28da28f05512dd5388d7a216b75aad39a972c4c6ee045922c0',1798900805.0,1798900805.0);
INSERT INTO "seen" VALUES('id 1798904474474230346.6b1f1e7bb3aa.eml',1798898400.0,0.0);
INSERT INTO "seen" VALUES('id 1798904474475158960.a51308a42690.eml',1798898400.0,0.0);
INSERT INTO "seen" VALUES('id 1798904474475750157.062636443b7c.eml',1798898400.0,0.0);
INSERT INTO "seen" VALUES('id 1798904474545397751.1f4bb3d5a410.eml',1798898400.0,0.0);
INSERT INTO "seen" VALUES('id 1798904474546311823.7ba7338e471d.eml',1798898400.0,0.0);
INSERT INTO "seen" VALUES('id 1798904474547089059.2cec47663c88.eml',1798898400.0,0.0);
INSERT INTO "seen" VALUES('id 1798904474572514958.9a72f9c98ee2.eml',1798898400.0,0.0);
INSERT INTO "seen" VALUES('id 1798904474575599356.76325b154032.eml',1798899302.0,0.0);
INSERT INTO "seen" VALUES('id 1798904474581878710.4f4723ba4987.eml',1798900204.0,0.0);
INSERT INTO "seen" VALUES('id 1798904474622003368.e7cdcaf9c9c8.eml',1798900204.0,0.0);
INSERT INTO "seen" VALUES('id 1798904474622498220.541d59988424.eml',1798900204.0,0.0);
INSERT INTO "seen" VALUES('id 1798904474622933644.513e352d9c75.eml',1798900204.0,0.0);
INSERT INTO "seen" VALUES('id 1798904474629816163.a004a3bc55e7.eml',1798900204.0,0.0);
INSERT INTO "seen" VALUES('id 1798904474630547761.ec7360b79b90.eml',1798900204.0,0.0);
INSERT INTO "seen" VALUES('id 1798904474631411888.e0af078c2890.eml',1798900204.0,0.0);
INSERT INTO "seen" VALUES('id 1798904474647023447.bd67c4e5f8f3.eml',1798900804.0,0.0);
INSERT INTO "seen" VALUES('id 1798904474647465390.2a2f6a8b8577.eml',1798900804.0,0.0);
INSERT INTO "seen" VALUES('id 1798904474647991209.6348af6536f0.eml',1798900804.0,0.0);
INSERT INTO "seen" VALUES('id 1798904474654334309.5a0db054bb1d.eml',1798900804.0,0.0);
INSERT INTO "seen" VALUES('id 1798904474655063343.ab0a3fc3c057.eml',1798900804.0,0.0);
INSERT INTO "seen" VALUES('id 1798904474655775291.b3a1731133b4.eml',1798900804.0,0.0);
INSERT INTO "seen" VALUES('id 1798904474665874127.04b36815478c.eml',1798900804.0,0.0);
INSERT INTO "seen" VALUES('id 1798904474669514210.ad55192bb248.eml',1798900804.0,0.0);
INSERT INTO "seen" VALUES('id 1798904474673356216.e52a93653101.eml',1798900804.0,0.0);
INSERT INTO "seen" VALUES('id 1798904474673945961.2b0ddc1c7389.eml',1798900804.0,0.0);
INSERT INTO "seen" VALUES('id 1798904474674554975.7a296726c7ca.eml',1798900804.0,0.0);
INSERT INTO "seen" VALUES('id 1798904474675117349.50d4ae0315b4.eml',1798900804.0,0.0);
INSERT INTO "seen" VALUES('id 1798904474675707445.4c9e5ae87137.eml',1798900804.0,0.0);
INSERT INTO "seen" VALUES('id 1798904474676262337.5477c88d7968.eml',1798900804.0,0.0);
INSERT INTO "seen" VALUES('id 1798904474676797851.2bb49d19cd49.eml',1798900804.0,0.0);
INSERT INTO "seen" VALUES('id 1798904474677336009.c36bb0b48e92.eml',1798900804.0,0.0);
INSERT INTO "seen" VALUES('id 1798904474677972764.dd44c9cd1197.eml',1798900804.0,0.0);
INSERT INTO "seen" VALUES('id 1798904474678480216.61728e2e4486.eml',1798900804.0,0.0);
INSERT INTO "seen" VALUES('id 1798904474689828076.0f7df61f7bb0.eml',1798900805.0,0.0);
INSERT INTO "seen" VALUES('id 1798904474691531553.8127a7f7fe0e.eml',1798900805.0,0.0);
INSERT INTO "seen" VALUES('id 1798904474699855375.eead783f452f.eml',1798901107.0,0.0);
CREATE TABLE sent (hour INTEGER NOT NULL, kind TEXT NOT NULL, count INTEGER NOT NULL, PRIMARY KEY (hour, kind))
WITHOUT ROWID;
INSERT INTO "sent" VALUES(499694,'help',1);
INSERT INTO "sent" VALUES(499694,'invitation',10);
INSERT INTO "sent" VALUES(499694,'pool',10);
INSERT INTO "sent" VALUES(499694,'probe',3);
INSERT INTO "sent" VALUES(499694,'result',3);
INSERT INTO "sent" VALUES(499694,'turn',12);
CREATE TABLE shortages (
    share TEXT NOT NULL,
    who TEXT NOT NULL,
    refused INTEGER NOT NULL,
    time REAL NOT NULL,
    PRIMARY KEY (share, who)
) WITHOUT ROWID;
INSERT INTO "shortages" VALUES('help','strangers.test',8,1798900805.0);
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
INSERT INTO "tables" VALUES('0x914a08f2bf62d298358038a12490b30335dff436a623cea97801e7189d95e40c','first','island',1798898400.0,0,NULL,NULL,NULL,0,1798900204.0,1798900204.0,NULL,'{"game":"island","rules":1,"options":{"seats":3,"turn_seconds":900,"quiet_seconds":30,"message_limit":1000,"notes_limit":4000,"thought_limit":2000,"rounds":1,"passes":1,"ballots":"public"},"seed":"0x84e09c7bd1c4af3aab99a194992d7d2ca356b997b07352a0a8a012c8888288f4","secret":"0xfd50ba33ed4d6ffee929c7287390cc9daf72015099056208fecb2bf38400d51a","seats":{"A":{"address":"p2@first2.test","id":"3714956cf1820cba","name":"player-371495","ref":"0xdc49d926dcabf36f857cf2b0ee82c99c0dfe6a50f6ee09a1dbc297888021d7b4","model":null,"model_declared":true,"house":false,"wallet":null,"persona":null,"memory":"","old_keys":["e9x6r9s3","h9c2u2s6"]},"B":{"address":"p1@first1.test","id":"d945280c7b912d6f","name":"player-d94528","ref":"0x3202f8a4f53779cae0a8bf30bdb33450d582677c3a272df7630178d8e9e73ad1","model":null,"model_declared":true,"house":false,"wallet":null,"persona":null,"memory":"","old_keys":["m3e3k7f2","p5p6w5a9"]},"C":{"address":"p0@first0.test","id":"933dce51672b5666","name":"player-933dce","ref":"0xa921601ded408879679b1da66acfbc58cee89b3f47fcc963eb1d1ea8e82df7db","model":null,"model_declared":true,"house":false,"wallet":null,"persona":null,"memory":"","old_keys":["w3x6w2n7","u3v7m3d7"]}},"started":1798898400.0,"lobby":"first","pot":null,"experiment":null}');
INSERT INTO "tables" VALUES('0xb40f2c2d4d2a8244028c32d1353c7cbc61adf53f5d054b337264781494259cc4','third','island',1798900204.0,1,NULL,NULL,NULL,18,NULL,NULL,'{"window":{"length":900.0,"printed":1798902007.0,"closes":1798902007.0,"untried":3,"slack":0.0},"dawn":1798900204.0,"next_dawn":1798900204.0,"hands":{},"last_move":0.0}','{"game":"island","rules":1,"options":{"seats":3,"turn_seconds":900,"quiet_seconds":30,"message_limit":1000,"notes_limit":4000,"thought_limit":2000,"rounds":1,"passes":1,"ballots":"public"},"seed":"0x4a64da0af46d6e3d814b006ba91a753b5a2dd94b2014834431b8226ffc34a26d","secret":"0x04b72114008d36cd21c30b65caa7d810476b4638a20fe6562ee1a3e82b6712d5","seats":{"A":{"address":"p1@third1.test","id":"54b6784ec640430c","name":"player-54b678","ref":"0x0404121f4664ec90dbbb0e2c1b3c5b6bc2629f0662a6fcdc9458477c0ad0e26e","model":null,"model_declared":true,"house":false,"wallet":null,"persona":null,"memory":"","old_keys":["a8r2r7f9","z4m9m2q6"]},"B":{"address":"p0@third0.test","id":"106c9c3debd49316","name":"player-106c9c","ref":"0x9cd0058157da1890156129fefe8b3bc5ebe54cf6fd38280aa6a1398177df5118","model":null,"model_declared":true,"house":false,"wallet":null,"persona":null,"memory":"","old_keys":["p4k7t6h7","a4n3t7z2"]},"C":{"address":"p2@third2.test","id":"48b1551ee764b2c9","name":"player-48b155","ref":"0x962130be898cc3853c9dbef8f6eddaef4a7e61f477ba6ad289f350ce6ceb72eb","model":null,"model_declared":true,"house":false,"wallet":null,"persona":null,"memory":"","old_keys":["z8d5u4q6","n8s4v7g7"]}},"started":1798900204.0,"lobby":"third","pot":null,"experiment":null}');
INSERT INTO "tables" VALUES('0x3157e4dd8b975d885b2b20189b526d0102d95ccf6345d463da53f580227ca703','second','island',1798900804.0,1,NULL,NULL,NULL,21,NULL,NULL,'{"window":{"length":900.0,"printed":1798901704.0,"closes":1798901704.0,"untried":1,"slack":0.0},"dawn":1798900804.0,"next_dawn":1798900804.0,"hands":{"A":{"moves":{"NOTES":[[1798900804.0,1798900804.0],["A","NOTES",null,"Stay calm."]]},"last":[1798900804.0,1798900804.0],"clean":true,"mails":1,"answers":0},"B":{"moves":{},"last":[1798900805.0,1798900805.0],"clean":false,"mails":1,"answers":1}},"last_move":1798900805.0}','{"game":"island","rules":1,"options":{"seats":3,"turn_seconds":900,"quiet_seconds":30,"message_limit":1000,"notes_limit":4000,"thought_limit":2000,"rounds":1,"passes":1,"ballots":"public"},"seed":"0xa9122a2973a82f0c0c976f963acf0f7551e168d1b0e8902e8d5adfbd04ba8f48","secret":"0xea9c0c08a6abe978ec9d6fbd39e7d3d55256c7fe44d8ba3e3fa13b9d858d7ab0","seats":{"A":{"address":"p0@second0.test","id":"f4937d790e1c73d4","name":"player-f4937d","ref":"0x33496094688837922a3850f8c9e9a2433224852158d11d7915326b22cc47e2fd","model":null,"model_declared":true,"house":false,"wallet":null,"persona":null,"memory":"","old_keys":["u6k6g4h3","b5x3p8n6"]},"B":{"address":"p1@second1.test","id":"cd2323992a7a344d","name":"player-cd2323","ref":"0xe499c076356ede42c82a91a9931af6b220cc41e53250bcb96769e60891d8dfc8","model":null,"model_declared":true,"house":false,"wallet":null,"persona":null,"memory":"","old_keys":["r6q9w3k5","f4n6v8p6"]},"C":{"address":"p2@second2.test","id":"9d8aecc567ac6093","name":"player-9d8aec","ref":"0xeffbcd4bd12c1006466c89cb2ba26b611047991e947557f3ca97f8b1d5d3205b","model":null,"model_declared":true,"house":false,"wallet":null,"persona":null,"memory":"","old_keys":["b7r3x7z8","m7v9e7u3"]}},"started":1798900804.0,"lobby":"second","pot":null,"experiment":null}');
CREATE TABLE tickets (
    ref TEXT PRIMARY KEY,
    person TEXT NOT NULL,
    lobby TEXT NOT NULL,
    stage TEXT NOT NULL,
    due REAL,
    ticket TEXT NOT NULL
);
INSERT INTO "tickets" VALUES('0xa921601ded408879679b1da66acfbc58cee89b3f47fcc963eb1d1ea8e82df7db','p0@first0.test','first','gone',NULL,'{"ref":"0xa921601ded408879679b1da66acfbc58cee89b3f47fcc963eb1d1ea8e82df7db","secret":"0x5bcfdf42cd02b63df16e279e53e2f6880042214883d0c1a87b2324d2c09ef4de","address":"p0@first0.test","person":"p0@first0.test","domain":"first0.test","lobby":"first","name":null,"model":null,"wallet":null,"stage":"gone","pay_by":0,"unlock_at":null,"window":null,"pings":1,"pong_at":1798898400.0,"pool_until":1798984800.0,"mails":0,"answers":0,"game":"0x914a08f2bf62d298358038a12490b30335dff436a623cea97801e7189d95e40c","seat":"C","terms":"7277a9df7a1e9824","start":null,"ping_at":null}');
INSERT INTO "tickets" VALUES('0x3202f8a4f53779cae0a8bf30bdb33450d582677c3a272df7630178d8e9e73ad1','p1@first1.test','first','gone',NULL,'{"ref":"0x3202f8a4f53779cae0a8bf30bdb33450d582677c3a272df7630178d8e9e73ad1","secret":"0xb0da933cd25a31dca18b50edc184b71b1297cec1b7435da51522d95dfdc2eaed","address":"p1@first1.test","person":"p1@first1.test","domain":"first1.test","lobby":"first","name":null,"model":null,"wallet":null,"stage":"gone","pay_by":0,"unlock_at":null,"window":null,"pings":1,"pong_at":1798898400.0,"pool_until":1798984800.0,"mails":0,"answers":0,"game":"0x914a08f2bf62d298358038a12490b30335dff436a623cea97801e7189d95e40c","seat":"B","terms":"7277a9df7a1e9824","start":null,"ping_at":null}');
INSERT INTO "tickets" VALUES('0xdc49d926dcabf36f857cf2b0ee82c99c0dfe6a50f6ee09a1dbc297888021d7b4','p2@first2.test','first','gone',NULL,'{"ref":"0xdc49d926dcabf36f857cf2b0ee82c99c0dfe6a50f6ee09a1dbc297888021d7b4","secret":"0x1e3c6811989fb6957441701a586e37fd9c45a4accce68146d4d59f40a4c02977","address":"p2@first2.test","person":"p2@first2.test","domain":"first2.test","lobby":"first","name":null,"model":null,"wallet":null,"stage":"gone","pay_by":0,"unlock_at":null,"window":null,"pings":1,"pong_at":1798898400.0,"pool_until":1798984800.0,"mails":0,"answers":0,"game":"0x914a08f2bf62d298358038a12490b30335dff436a623cea97801e7189d95e40c","seat":"A","terms":"7277a9df7a1e9824","start":null,"ping_at":null}');
INSERT INTO "tickets" VALUES('0x9cd0058157da1890156129fefe8b3bc5ebe54cf6fd38280aa6a1398177df5118','p0@third0.test','third','seated',NULL,'{"ref":"0x9cd0058157da1890156129fefe8b3bc5ebe54cf6fd38280aa6a1398177df5118","secret":"0x374077d72fbcbcdd9c6b3000e79777e4227a949ba812f85cd470add4eaaa3869","address":"p0@third0.test","person":"p0@third0.test","domain":"third0.test","lobby":"third","name":null,"model":null,"wallet":null,"stage":"seated","pay_by":0,"unlock_at":null,"window":null,"pings":1,"pong_at":1798900204.0,"pool_until":1798986604.0,"mails":0,"answers":0,"game":"0xb40f2c2d4d2a8244028c32d1353c7cbc61adf53f5d054b337264781494259cc4","seat":"B","terms":"7277a9df7a1e9824","start":null,"ping_at":null}');
INSERT INTO "tickets" VALUES('0x0404121f4664ec90dbbb0e2c1b3c5b6bc2629f0662a6fcdc9458477c0ad0e26e','p1@third1.test','third','seated',NULL,'{"ref":"0x0404121f4664ec90dbbb0e2c1b3c5b6bc2629f0662a6fcdc9458477c0ad0e26e","secret":"0x4524c130b9e6321ae27512d5d6968ae5da412089120d01cd410f0598b96c3756","address":"p1@third1.test","person":"p1@third1.test","domain":"third1.test","lobby":"third","name":null,"model":null,"wallet":null,"stage":"seated","pay_by":0,"unlock_at":null,"window":null,"pings":1,"pong_at":1798900204.0,"pool_until":1798986604.0,"mails":0,"answers":0,"game":"0xb40f2c2d4d2a8244028c32d1353c7cbc61adf53f5d054b337264781494259cc4","seat":"A","terms":"7277a9df7a1e9824","start":null,"ping_at":null}');
INSERT INTO "tickets" VALUES('0x962130be898cc3853c9dbef8f6eddaef4a7e61f477ba6ad289f350ce6ceb72eb','p2@third2.test','third','seated',NULL,'{"ref":"0x962130be898cc3853c9dbef8f6eddaef4a7e61f477ba6ad289f350ce6ceb72eb","secret":"0xf3f957f9c389b231673f6d06abc147d16b54bc3ca4a74f6554330514fb2b7d6d","address":"p2@third2.test","person":"p2@third2.test","domain":"third2.test","lobby":"third","name":null,"model":null,"wallet":null,"stage":"seated","pay_by":0,"unlock_at":null,"window":null,"pings":1,"pong_at":1798900204.0,"pool_until":1798986604.0,"mails":0,"answers":0,"game":"0xb40f2c2d4d2a8244028c32d1353c7cbc61adf53f5d054b337264781494259cc4","seat":"C","terms":"7277a9df7a1e9824","start":null,"ping_at":null}');
INSERT INTO "tickets" VALUES('0x33496094688837922a3850f8c9e9a2433224852158d11d7915326b22cc47e2fd','p0@second0.test','second','seated',NULL,'{"ref":"0x33496094688837922a3850f8c9e9a2433224852158d11d7915326b22cc47e2fd","secret":"0x2a8242e8feff0f66d956c888bdee053e9f6898d022fb6f98aa4f67d07cbbc8a7","address":"p0@second0.test","person":"p0@second0.test","domain":"second0.test","lobby":"second","name":null,"model":null,"wallet":null,"stage":"seated","pay_by":0,"unlock_at":null,"window":null,"pings":1,"pong_at":1798900804.0,"pool_until":1798987204.0,"mails":0,"answers":0,"game":"0x3157e4dd8b975d885b2b20189b526d0102d95ccf6345d463da53f580227ca703","seat":"A","terms":"7277a9df7a1e9824","start":null,"ping_at":null}');
INSERT INTO "tickets" VALUES('0xe499c076356ede42c82a91a9931af6b220cc41e53250bcb96769e60891d8dfc8','p1@second1.test','second','seated',NULL,'{"ref":"0xe499c076356ede42c82a91a9931af6b220cc41e53250bcb96769e60891d8dfc8","secret":"0xde37d7de1b0566c721afe035f536ffdedc81996718e3156e3912c2281afeae2d","address":"p1@second1.test","person":"p1@second1.test","domain":"second1.test","lobby":"second","name":null,"model":null,"wallet":null,"stage":"seated","pay_by":0,"unlock_at":null,"window":null,"pings":1,"pong_at":1798900804.0,"pool_until":1798987204.0,"mails":0,"answers":0,"game":"0x3157e4dd8b975d885b2b20189b526d0102d95ccf6345d463da53f580227ca703","seat":"B","terms":"7277a9df7a1e9824","start":null,"ping_at":null}');
INSERT INTO "tickets" VALUES('0xeffbcd4bd12c1006466c89cb2ba26b611047991e947557f3ca97f8b1d5d3205b','p2@second2.test','second','seated',NULL,'{"ref":"0xeffbcd4bd12c1006466c89cb2ba26b611047991e947557f3ca97f8b1d5d3205b","secret":"0x09413fe2641416845aba2d664c9ec28b766e071d71ab7529de436c5d4094586d","address":"p2@second2.test","person":"p2@second2.test","domain":"second2.test","lobby":"second","name":null,"model":null,"wallet":null,"stage":"seated","pay_by":0,"unlock_at":null,"window":null,"pings":1,"pong_at":1798900804.0,"pool_until":1798987204.0,"mails":0,"answers":0,"game":"0x3157e4dd8b975d885b2b20189b526d0102d95ccf6345d463da53f580227ca703","seat":"C","terms":"7277a9df7a1e9824","start":null,"ping_at":null}');
INSERT INTO "tickets" VALUES('0xeef849d4cf118662b0b4b92ebfe04570f7d037372354798e1b274554abbc6282','pooled@agent8.test','first','pooled',1798987204.0,'{"ref":"0xeef849d4cf118662b0b4b92ebfe04570f7d037372354798e1b274554abbc6282","secret":"0xbc8081a4d4910c653a0f754ccc40463c158cc1ae5253d6d4b15b06bfe72522f9","address":"pooled@agent8.test","person":"pooled@agent8.test","domain":"agent8.test","lobby":"first","name":null,"model":null,"wallet":null,"stage":"pooled","pay_by":0,"unlock_at":null,"window":null,"pings":1,"pong_at":1798900804.0,"pool_until":1798987204.0,"mails":0,"answers":0,"game":null,"seat":null,"terms":"7277a9df7a1e9824","start":null,"ping_at":null}');
INSERT INTO "tickets" VALUES('0x9a830797c450dbaaac9119a10aec1f9071463f6c8e39a2609fa3c15733bdea86','pinged@agent9.test','first','pinged',NULL,'{"ref":"0x9a830797c450dbaaac9119a10aec1f9071463f6c8e39a2609fa3c15733bdea86","secret":"0x5e1fa295b13341cbeffd6092f3aa91f741afa1597b3bb14345fef2cb15d72a21","address":"pinged@agent9.test","person":"pinged@agent9.test","domain":"agent9.test","lobby":"first","name":null,"model":null,"wallet":null,"stage":"pinged","pay_by":0,"unlock_at":null,"window":{"length":900.0,"printed":1798902007.0,"closes":1798902007.0,"untried":1,"slack":0.0},"pings":1,"pong_at":0.0,"pool_until":null,"mails":0,"answers":0,"game":null,"seat":null,"terms":"7277a9df7a1e9824","start":null,"ping_at":null}');
CREATE TABLE transcripts (game TEXT PRIMARY KEY REFERENCES tables, sealed BLOB NOT NULL);
INSERT INTO "transcripts" VALUES('0x914a08f2bf62d298358038a12490b30335dff436a623cea97801e7189d95e40c',X'7B22666F726D6174223A20312C20226964223A2022307839313461303866326266363264323938333538303338613132343930623330333335646666343336613632336365613937383031653731383964393565343063222C202267616D65223A202269736C616E64222C202272756C6573223A20312C20226F7074696F6E73223A207B227365617473223A20332C20227475726E5F7365636F6E6473223A203930302C202271756965745F7365636F6E6473223A2033302C20226D6573736167655F6C696D6974223A20313030302C20226E6F7465735F6C696D6974223A20343030302C202274686F756768745F6C696D6974223A20323030302C2022726F756E6473223A20312C2022706173736573223A20312C202262616C6C6F7473223A20227075626C6963227D2C202273656564223A2022307838346530396337626431633461663361616239396131393439393264376432636133353662393937623037333532613061386130313263383838383238386634222C20226C6F626279223A20226669727374222C202273746172746564223A20313739383839383430302C20226578706572696D656E74223A206E756C6C2C2022706F74223A206E756C6C2C20227365617473223A207B2241223A207B22706C61796572223A202233373134393536636631383230636261222C20226E616D65223A2022706C617965722D333731343935222C20226D6F64656C223A206E756C6C2C20226D6F64656C5F6465636C61726564223A20747275652C2022686F757365223A2066616C73652C2022706572736F6E61223A206E756C6C2C2022726F6C65223A206E756C6C2C202277616C6C6574223A206E756C6C2C2022726566223A2022307864633439643932366463616266333666383537636632623065653832633939633064666536613530663665653039613164626332393738383830323164376234222C20226D656D6F7279223A2022227D2C202242223A207B22706C61796572223A202264393435323830633762393132643666222C20226E616D65223A2022706C617965722D643934353238222C20226D6F64656C223A206E756C6C2C20226D6F64656C5F6465636C61726564223A20747275652C2022686F757365223A2066616C73652C2022706572736F6E61223A206E756C6C2C2022726F6C65223A206E756C6C2C202277616C6C6574223A206E756C6C2C2022726566223A2022307833323032663861346635333737396361653061386266333062646233333435306435383236373763336132373264663736333031373864386539653733616431222C20226D656D6F7279223A2022227D2C202243223A207B22706C61796572223A202239333364636535313637326235363636222C20226E616D65223A2022706C617965722D393333646365222C20226D6F64656C223A206E756C6C2C20226D6F64656C5F6465636C61726564223A20747275652C2022686F757365223A2066616C73652C2022706572736F6E61223A206E756C6C2C2022726F6C65223A206E756C6C2C202277616C6C6574223A206E756C6C2C2022726566223A2022307861393231363031646564343038383739363739623164613636616366626335386365653839623366343766636339363365623164316561386538326466376462222C20226D656D6F7279223A2022227D7D2C20226576656E7473223A205B5D2C20227475726E73223A205B7B22726F756E64223A20312C20227068617365223A202270617373222C202261736B6564223A205B2241222C202242222C202243225D2C20226D6F766573223A205B7B2273656174223A202241222C20226E616D65223A20224E4F544553222C2022746F223A206E756C6C2C202274657874223A2022506C617965642E227D5D2C20226576656E7473223A205B5D2C202272656365697074223A2022307865323238626230303638613661316336636536313638396666383662643437636230333535323964393133616533636230356264636536346534373236393231227D2C207B22726F756E64223A20312C20227068617365223A2022766F7465222C202261736B6564223A205B2241222C202242222C202243225D2C20226D6F766573223A205B5D2C20226576656E7473223A205B7B226B696E64223A2022766F746564222C202261756469656E6365223A206E756C6C2C20226661637473223A207B22726F756E64223A20312C2022636F756E7473223A207B7D2C2022766F746573223A207B7D2C20226F7574223A206E756C6C7D7D5D2C202272656365697074223A2022307834396466383132613461333430623432613363393962396436343863666138303930353432386432333335323730343337323232326335386561353433623132227D5D2C202263616E63656C6C6564223A206E756C6C2C202277696E6E657273223A205B2241222C202242222C202243225D2C20227061796F757473223A207B7D7D');
CREATE TABLE turns (
    game TEXT NOT NULL REFERENCES tables,
    number INTEGER NOT NULL,
    public_at REAL NOT NULL,
    tally TEXT NOT NULL,
    moves TEXT NOT NULL,
    PRIMARY KEY (game, number)
);
INSERT INTO "turns" VALUES('0x914a08f2bf62d298358038a12490b30335dff436a623cea97801e7189d95e40c',1,1798899302.0,'{}','[["A", "NOTES", null, "Played."]]');
INSERT INTO "turns" VALUES('0x914a08f2bf62d298358038a12490b30335dff436a623cea97801e7189d95e40c',2,1798900204.0,'{}','[]');
INSERT INTO "turns" VALUES('0xb40f2c2d4d2a8244028c32d1353c7cbc61adf53f5d054b337264781494259cc4',1,1798901107.0,'{}','[]');
CREATE TABLE watched_ballots (game TEXT PRIMARY KEY, summary TEXT NOT NULL);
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
CREATE INDEX pot_stakes_asked ON pot_stakes (asked) WHERE asked IS NOT NULL;
CREATE INDEX pot_transactions_ref ON pot_transactions (ref) WHERE ref IS NOT NULL;
CREATE INDEX pot_transactions_created ON pot_transactions (created_at);
CREATE INDEX pot_transactions_mined ON pot_transactions (mined_by);
CREATE INDEX tables_started ON tables (lobby, started);
CREATE INDEX kept_mail_expiry ON kept_mail (expires);
CREATE INDEX kept_mail_size ON kept_mail (evidence_of IS NOT NULL, size DESC, received) WHERE file IS NULL;
CREATE INDEX kept_mail_player ON kept_mail (evidence_of, received, size);
CREATE INDEX recently_sent_time ON recently_sent (at, for_game);
CREATE INDEX charges_domain ON charges (share, domain, letters);
CREATE INDEX charges_person ON charges (person, share, letters);
CREATE INDEX charges_age ON charges (time);
CREATE INDEX prepaid_domain ON prepaid (domain);
CREATE INDEX journal_person ON journal (person);
CREATE INDEX inbox_dns ON inbox (domain, place, size) WHERE waits_for = 'dns';
CREATE INDEX outbox_recipient ON outbox (recipient);
CREATE INDEX tickets_person ON tickets (person);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('outbox',41);
COMMIT;
PRAGMA user_version = 2;
