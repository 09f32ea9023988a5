-- A database of schema 2 with stakes in many states, on the chain in staked-2.json. Never change this file.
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
INSERT INTO "charges" VALUES('newcomers','invitation','paid0@paid0.test','paid0.test',5,1.79890457992296457293e+09);
INSERT INTO "charges" VALUES('newcomers','invitation','paid1@paid1.test','paid1.test',5,1.79890458692296457293e+09);
INSERT INTO "charges" VALUES('newcomers','invitation','paid2@paid2.test','paid2.test',5,1.79890459392296457293e+09);
INSERT INTO "charges" VALUES('games','game','paid0@paid0.test','paid0.test',1,1.7989045989229645729e+09);
INSERT INTO "charges" VALUES('games','game','paid2@paid2.test','paid2.test',1,1.7989045989229645729e+09);
INSERT INTO "charges" VALUES('games','game','paid1@paid1.test','paid1.test',1,1.7989045989229645729e+09);
INSERT INTO "charges" VALUES('games','game','paid0@paid0.test','paid0.test',1,1.79890460492296457286e+09);
INSERT INTO "charges" VALUES('games','game','paid2@paid2.test','paid2.test',1,1.79890460492296457286e+09);
INSERT INTO "charges" VALUES('games','game','paid1@paid1.test','paid1.test',1,1.79890460492296457286e+09);
INSERT INTO "charges" VALUES('games','game','paid1@paid1.test','paid1.test',1,1.7989046059229645729e+09);
INSERT INTO "charges" VALUES('games','game','paid2@paid2.test','paid2.test',1,1.7989046059229645729e+09);
INSERT INTO "charges" VALUES('newcomers','invitation','left@left.test','left.test',5,1.79890461092296457287e+09);
INSERT INTO "charges" VALUES('newcomers','invitation','closed@closed.test','closed.test',5,1.7989046199229645729e+09);
INSERT INTO "charges" VALUES('newcomers','invitation','swept@swept.test','swept.test',5,1.79890462492296457287e+09);
INSERT INTO "charges" VALUES('newcomers','invitation','seated0@seated0.test','seated0.test',5,1.79890470392296457293e+09);
INSERT INTO "charges" VALUES('newcomers','invitation','seated1@seated1.test','seated1.test',5,1.79890471092296457293e+09);
INSERT INTO "charges" VALUES('newcomers','invitation','seated2@seated2.test','seated2.test',5,1.79890471792296457293e+09);
INSERT INTO "charges" VALUES('games','game','seated2@seated2.test','seated2.test',1,1.7989047229229645729e+09);
INSERT INTO "charges" VALUES('games','game','seated0@seated0.test','seated0.test',1,1.7989047229229645729e+09);
INSERT INTO "charges" VALUES('games','game','seated1@seated1.test','seated1.test',1,1.7989047229229645729e+09);
INSERT INTO "charges" VALUES('newcomers','invitation','decided0@decided0.test','decided0.test',5,1.79890472892296457291e+09);
INSERT INTO "charges" VALUES('newcomers','invitation','decided1@decided1.test','decided1.test',5,1.79890473592296457287e+09);
INSERT INTO "charges" VALUES('newcomers','invitation','decided2@decided2.test','decided2.test',5,1.79890474292296457291e+09);
INSERT INTO "charges" VALUES('games','game','decided2@decided2.test','decided2.test',1,1.79890474792296457288e+09);
INSERT INTO "charges" VALUES('games','game','decided1@decided1.test','decided1.test',1,1.79890474792296457288e+09);
INSERT INTO "charges" VALUES('games','game','decided0@decided0.test','decided0.test',1,1.79890474792296457288e+09);
INSERT INTO "charges" VALUES('newcomers','invitation','pooled@pooled.test','pooled.test',5,1.79890475392296457293e+09);
INSERT INTO "charges" VALUES('newcomers','invitation','invited@invited.test','invited.test',5,1.79890476092296457285e+09);
INSERT INTO "charges" VALUES('newcomers','invitation','short@short.test','short.test',5,1.79890476192296457288e+09);
INSERT INTO "charges" VALUES('newcomers','lobby','short@short.test','short.test',1,1.79890476292296457288e+09);
INSERT INTO "charges" VALUES('newcomers','invitation','leaving@leaving.test','leaving.test',5,1.79890476692296457294e+09);
INSERT INTO "charges" VALUES('newcomers','invitation','late@late.test','late.test',5,1.79890477192296457291e+09);
INSERT INTO "charges" VALUES('newcomers','invitation','arriving@arriving.test','arriving.test',5,1.79890477692296457288e+09);
INSERT INTO "charges" VALUES('games','game','decided2@decided2.test','decided2.test',1,1.79890477792296457288e+09);
INSERT INTO "charges" VALUES('games','game','decided1@decided1.test','decided1.test',1,1.79890477792296457288e+09);
INSERT INTO "charges" VALUES('games','game','decided0@decided0.test','decided0.test',1,1.79890477792296457288e+09);
CREATE TABLE dkim_keys (name TEXT PRIMARY KEY, record TEXT NOT NULL);
INSERT INTO "dkim_keys" VALUES('sandbox._domainkey.paid0.test','v=DKIM1; k=ed25519; p=tASYQRULKdNL20/T2D3JsZlA5wKzazJqYmyTbOaFeS4=');
INSERT INTO "dkim_keys" VALUES('sandbox._domainkey.paid1.test','v=DKIM1; k=ed25519; p=qkZQWyC8xgxB7L5Bse2so8xSSlweldvBuZWc6hFRmBU=');
INSERT INTO "dkim_keys" VALUES('sandbox._domainkey.paid2.test','v=DKIM1; k=ed25519; p=DAb+w4xKA5Z6pk/qwfcqnfcyKiO+N6ucdduvc2KKB7M=');
INSERT INTO "dkim_keys" VALUES('sandbox._domainkey.left.test','v=DKIM1; k=ed25519; p=YvvemPwBD95yxglQ6aEixcGMLJ4wU+1aKmb7w4Rriek=');
INSERT INTO "dkim_keys" VALUES('sandbox._domainkey.closed.test','v=DKIM1; k=ed25519; p=KdyAwBiDBhazE8fwF2sgU6115f18E582a0dQo/1OlAs=');
INSERT INTO "dkim_keys" VALUES('sandbox._domainkey.swept.test','v=DKIM1; k=ed25519; p=rv8ZYqTZuQPs80xPi2LdvOi7UBcZnESw08h9JV/us1E=');
INSERT INTO "dkim_keys" VALUES('sandbox._domainkey.seated0.test','v=DKIM1; k=ed25519; p=TzP5M9A1stR4rsJ1k713fWHYFHLiBngadIwegMuvHWY=');
INSERT INTO "dkim_keys" VALUES('sandbox._domainkey.seated1.test','v=DKIM1; k=ed25519; p=N4Y1MUE8Y8b7yVSIXshux7PSrWnwHF1ryRUSMeV5XfA=');
INSERT INTO "dkim_keys" VALUES('sandbox._domainkey.seated2.test','v=DKIM1; k=ed25519; p=HN0Z/Lj5iBWJjidoDn1BjczWheXKS1ULAas5KScKnZ0=');
INSERT INTO "dkim_keys" VALUES('sandbox._domainkey.decided0.test','v=DKIM1; k=ed25519; p=HleKuZ5Oj3FdAIzqv7iF2Qf5AhSpxTRDPG4hqUqfJ6g=');
INSERT INTO "dkim_keys" VALUES('sandbox._domainkey.decided1.test','v=DKIM1; k=ed25519; p=DJymdPqsXBPcAkIgdf1WBoVoQd9MrqouirUHkalodks=');
INSERT INTO "dkim_keys" VALUES('sandbox._domainkey.decided2.test','v=DKIM1; k=ed25519; p=8Jrcr6ohEWWXT5hChnypn6t4eOSVJhn/BQ54tgP59tY=');
INSERT INTO "dkim_keys" VALUES('sandbox._domainkey.pooled.test','v=DKIM1; k=ed25519; p=JcZB4PGjCk/cS9SzbT6yniR26Q0aMf4gNDAEPoCXeu8=');
INSERT INTO "dkim_keys" VALUES('sandbox._domainkey.invited.test','v=DKIM1; k=ed25519; p=hTLn7sXHsUub4tiHQ6pLojpdIhEyYZ0voDHdJTR0/9Q=');
INSERT INTO "dkim_keys" VALUES('sandbox._domainkey.short.test','v=DKIM1; k=ed25519; p=g9/awbLzyYrEY8s9xBhHDkSHP2rwr8a8m8fisIrId9M=');
INSERT INTO "dkim_keys" VALUES('sandbox._domainkey.leaving.test','v=DKIM1; k=ed25519; p=kdz3jkI4kI/EMXNN2K3mBOeO5T61VMwfBaFk8iqNhm4=');
INSERT INTO "dkim_keys" VALUES('sandbox._domainkey.late.test','v=DKIM1; k=ed25519; p=LWT8vTUxu/m6UCH0dy0Qsfz3CutChTZdF6qZyNghpek=');
INSERT INTO "dkim_keys" VALUES('sandbox._domainkey.arriving.test','v=DKIM1; k=ed25519; p=Wpw8YrxSJoQI1SLbQkQDgurt+E8NfHX0Qt8zzQSpdJM=');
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
INSERT INTO "journal" VALUES('paid0@paid0.test',1.79890457892296457293e+09,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('paid0@paid0.test',1.79890457992296457293e+09,'note','JOIN island','0x6813Eb9362372EEF6200f3b1dbC3f819671cBA69');
INSERT INTO "journal" VALUES('paid0@paid0.test',1.79890457992296457293e+09,'answer','invitation',NULL);
INSERT INTO "journal" VALUES('paid0@paid0.test',1.79890457992296457293e+09,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('paid0@paid0.test',1.79890458192296457283e+09,'letter','ping',NULL);
INSERT INTO "journal" VALUES('paid0@paid0.test',1.7989045839229645729e+09,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('paid0@paid0.test',1.7989045849229645729e+09,'letter','pool',NULL);
INSERT INTO "journal" VALUES('paid1@paid1.test',1.79890458592296457289e+09,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('paid1@paid1.test',1.79890458692296457293e+09,'note','JOIN island','0x1efF47bc3a10a45D4B230B5d10E37751FE6AA718');
INSERT INTO "journal" VALUES('paid1@paid1.test',1.79890458692296457293e+09,'answer','invitation',NULL);
INSERT INTO "journal" VALUES('paid1@paid1.test',1.79890458692296457293e+09,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('paid1@paid1.test',1.79890458892296457287e+09,'letter','ping',NULL);
INSERT INTO "journal" VALUES('paid1@paid1.test',1.79890459092296457286e+09,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('paid1@paid1.test',1.7989045919229645729e+09,'letter','pool',NULL);
INSERT INTO "journal" VALUES('paid2@paid2.test',1.79890459292296457293e+09,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('paid2@paid2.test',1.79890459392296457293e+09,'note','JOIN island','0xe1AB8145F7E55DC933d51a18c793F901A3A0b276');
INSERT INTO "journal" VALUES('paid2@paid2.test',1.79890459392296457293e+09,'answer','invitation',NULL);
INSERT INTO "journal" VALUES('paid2@paid2.test',1.79890459392296457293e+09,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('paid2@paid2.test',1.79890459592296457283e+09,'letter','ping',NULL);
INSERT INTO "journal" VALUES('paid2@paid2.test',1.7989045979229645729e+09,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('paid2@paid2.test',1.7989045989229645729e+09,'letter','pool',NULL);
INSERT INTO "journal" VALUES('paid0@paid0.test',1.79890460392296457287e+09,'mail','to a table',NULL);
INSERT INTO "journal" VALUES('paid0@paid0.test',1.79890460492296457286e+09,'note','turn 1, what stands: VOTE',NULL);
INSERT INTO "journal" VALUES('paid1@paid1.test',1.79890460392296457287e+09,'mail','to a table',NULL);
INSERT INTO "journal" VALUES('paid1@paid1.test',1.79890460492296457286e+09,'note','turn 1, what stands: VOTE',NULL);
INSERT INTO "journal" VALUES('paid2@paid2.test',1.79890460392296457287e+09,'mail','to a table',NULL);
INSERT INTO "journal" VALUES('paid2@paid2.test',1.79890460492296457286e+09,'note','turn 1, what stands: VOTE',NULL);
INSERT INTO "journal" VALUES('left@left.test',1.79890460992296457283e+09,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('left@left.test',1.79890461092296457287e+09,'note','JOIN island','0xE57bFE9F44b819898F47BF37E5AF72a0783e1141');
INSERT INTO "journal" VALUES('left@left.test',1.79890461092296457287e+09,'answer','invitation',NULL);
INSERT INTO "journal" VALUES('left@left.test',1.79890461092296457287e+09,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('left@left.test',1.7989046129229645729e+09,'letter','ping',NULL);
INSERT INTO "journal" VALUES('left@left.test',1.79890461492296457293e+09,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('left@left.test',1.79890461592296457297e+09,'letter','dismissed (left)',NULL);
INSERT INTO "journal" VALUES('left@left.test',1.79890461692296457288e+09,'letter','paid',NULL);
INSERT INTO "journal" VALUES('closed@closed.test',1.79890461892296457287e+09,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('closed@closed.test',1.7989046199229645729e+09,'note','JOIN island','0xd41c057fd1c78805AAC12B0A94a405c0461A6FBb');
INSERT INTO "journal" VALUES('closed@closed.test',1.7989046199229645729e+09,'answer','invitation',NULL);
INSERT INTO "journal" VALUES('closed@closed.test',1.7989046199229645729e+09,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('closed@closed.test',1.79890462092296457294e+09,'letter','dismissed (left)',NULL);
INSERT INTO "journal" VALUES('swept@swept.test',1.79890462392296457284e+09,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('swept@swept.test',1.79890462492296457287e+09,'note','JOIN island','0xF1F6619B38A98d6De0800F1DefC0a6399eB6d30C');
INSERT INTO "journal" VALUES('swept@swept.test',1.79890462492296457287e+09,'answer','invitation',NULL);
INSERT INTO "journal" VALUES('swept@swept.test',1.79890462492296457287e+09,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('swept@swept.test',1.79890462592296457291e+09,'letter','dismissed (left)',NULL);
INSERT INTO "journal" VALUES('swept@swept.test',1.79890469992296457286e+09,'letter','paid',NULL);
INSERT INTO "journal" VALUES('seated0@seated0.test',1.79890470292296457289e+09,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('seated0@seated0.test',1.79890470392296457293e+09,'note','JOIN island','0xF7Edc8FA1eCc32967F827C9043FcAe6ba73afA5c');
INSERT INTO "journal" VALUES('seated0@seated0.test',1.79890470392296457293e+09,'answer','invitation',NULL);
INSERT INTO "journal" VALUES('seated0@seated0.test',1.79890470392296457293e+09,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('seated0@seated0.test',1.79890470592296457287e+09,'letter','ping',NULL);
INSERT INTO "journal" VALUES('seated0@seated0.test',1.79890470792296457286e+09,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('seated0@seated0.test',1.7989047089229645729e+09,'letter','pool',NULL);
INSERT INTO "journal" VALUES('seated1@seated1.test',1.79890470992296457293e+09,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('seated1@seated1.test',1.79890471092296457293e+09,'note','JOIN island','0x4CCeBa2d7D2B4fdcE4304d3e09a1fea9fbEb1528');
INSERT INTO "journal" VALUES('seated1@seated1.test',1.79890471092296457293e+09,'answer','invitation',NULL);
INSERT INTO "journal" VALUES('seated1@seated1.test',1.79890471092296457293e+09,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('seated1@seated1.test',1.79890471292296457283e+09,'letter','ping',NULL);
INSERT INTO "journal" VALUES('seated1@seated1.test',1.7989047149229645729e+09,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('seated1@seated1.test',1.7989047159229645729e+09,'letter','pool',NULL);
INSERT INTO "journal" VALUES('seated2@seated2.test',1.79890471692296457289e+09,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('seated2@seated2.test',1.79890471792296457293e+09,'note','JOIN island','0x3DA8D322CB2435dA26E9C9fEE670f9fB7Fe74E49');
INSERT INTO "journal" VALUES('seated2@seated2.test',1.79890471792296457293e+09,'answer','invitation',NULL);
INSERT INTO "journal" VALUES('seated2@seated2.test',1.79890471792296457293e+09,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('seated2@seated2.test',1.79890471992296457287e+09,'letter','ping',NULL);
INSERT INTO "journal" VALUES('seated2@seated2.test',1.79890472192296457286e+09,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('seated2@seated2.test',1.7989047229229645729e+09,'letter','pool',NULL);
INSERT INTO "journal" VALUES('seated0@seated0.test',1.79890472792296457287e+09,'mail','to a table',NULL);
INSERT INTO "journal" VALUES('seated0@seated0.test',1.79890472892296457291e+09,'note','turn 1, what stands: VOTE',NULL);
INSERT INTO "journal" VALUES('decided0@decided0.test',1.79890472792296457287e+09,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('decided0@decided0.test',1.79890472892296457291e+09,'note','JOIN island','0xDbc23AE43a150ff8884B02Cea117b22D1c3b9796');
INSERT INTO "journal" VALUES('decided0@decided0.test',1.79890472892296457291e+09,'answer','invitation',NULL);
INSERT INTO "journal" VALUES('decided0@decided0.test',1.79890472892296457291e+09,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('decided0@decided0.test',1.7989047309229645729e+09,'letter','ping',NULL);
INSERT INTO "journal" VALUES('decided0@decided0.test',1.79890473292296457297e+09,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('decided0@decided0.test',1.79890473392296457288e+09,'letter','pool',NULL);
INSERT INTO "journal" VALUES('decided1@decided1.test',1.79890473492296457287e+09,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('decided1@decided1.test',1.79890473592296457287e+09,'note','JOIN island','0x68E527780872cda0216Ba0d8fBD58b67a5D5e351');
INSERT INTO "journal" VALUES('decided1@decided1.test',1.79890473592296457287e+09,'answer','invitation',NULL);
INSERT INTO "journal" VALUES('decided1@decided1.test',1.79890473592296457287e+09,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('decided1@decided1.test',1.79890473792296457294e+09,'letter','ping',NULL);
INSERT INTO "journal" VALUES('decided1@decided1.test',1.79890473992296457293e+09,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('decided1@decided1.test',1.79890474092296457284e+09,'letter','pool',NULL);
INSERT INTO "journal" VALUES('decided2@decided2.test',1.79890474192296457287e+09,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('decided2@decided2.test',1.79890474292296457291e+09,'note','JOIN island','0x5A83529ff76Ac5723A87008c4D9B436AD4CA7d28');
INSERT INTO "journal" VALUES('decided2@decided2.test',1.79890474292296457291e+09,'answer','invitation',NULL);
INSERT INTO "journal" VALUES('decided2@decided2.test',1.79890474292296457291e+09,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('decided2@decided2.test',1.7989047449229645729e+09,'letter','ping',NULL);
INSERT INTO "journal" VALUES('decided2@decided2.test',1.79890474692296457297e+09,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('decided2@decided2.test',1.79890474792296457288e+09,'letter','pool',NULL);
INSERT INTO "journal" VALUES('pooled@pooled.test',1.79890475292296457294e+09,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('pooled@pooled.test',1.79890475392296457293e+09,'note','JOIN island','0x8735015837bD10e05d9cf5EA43A2486Bf4Be156F');
INSERT INTO "journal" VALUES('pooled@pooled.test',1.79890475392296457293e+09,'answer','invitation',NULL);
INSERT INTO "journal" VALUES('pooled@pooled.test',1.79890475392296457293e+09,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('pooled@pooled.test',1.79890475592296457288e+09,'letter','ping',NULL);
INSERT INTO "journal" VALUES('pooled@pooled.test',1.79890475792296457291e+09,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('pooled@pooled.test',1.7989047589229645729e+09,'letter','pool',NULL);
INSERT INTO "journal" VALUES('invited@invited.test',1.79890475992296457294e+09,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('invited@invited.test',1.79890476092296457285e+09,'note','JOIN island','0xfaE394561e33e242c551d15D4625309EA4c0B97f');
INSERT INTO "journal" VALUES('invited@invited.test',1.79890476092296457285e+09,'answer','invitation',NULL);
INSERT INTO "journal" VALUES('short@short.test',1.79890476092296457285e+09,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('short@short.test',1.79890476192296457288e+09,'note','JOIN island','0x252Dae0A4b9d9b80F504F6418acd2d364C0c59cD');
INSERT INTO "journal" VALUES('short@short.test',1.79890476192296457288e+09,'answer','invitation',NULL);
INSERT INTO "journal" VALUES('short@short.test',1.79890476192296457288e+09,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('short@short.test',1.79890476292296457288e+09,'letter','invitation',NULL);
INSERT INTO "journal" VALUES('leaving@leaving.test',1.79890476592296457295e+09,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('leaving@leaving.test',1.79890476692296457294e+09,'note','JOIN island','0x79196B90D1E952C5A43d4847CAA08d50b967c34A');
INSERT INTO "journal" VALUES('leaving@leaving.test',1.79890476692296457294e+09,'answer','invitation',NULL);
INSERT INTO "journal" VALUES('leaving@leaving.test',1.79890476692296457294e+09,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('leaving@leaving.test',1.79890476892296457284e+09,'letter','ping',NULL);
INSERT INTO "journal" VALUES('late@late.test',1.79890477092296457292e+09,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('late@late.test',1.79890477192296457291e+09,'note','JOIN island','0x4bd1280852Cadb002734647305AFC1db7ddD6Acb');
INSERT INTO "journal" VALUES('late@late.test',1.79890477192296457291e+09,'answer','invitation',NULL);
INSERT INTO "journal" VALUES('late@late.test',1.79890477192296457291e+09,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('late@late.test',1.79890477292296457291e+09,'letter','dismissed (left)',NULL);
INSERT INTO "journal" VALUES('arriving@arriving.test',1.79890477592296457289e+09,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('arriving@arriving.test',1.79890477692296457288e+09,'note','JOIN island','0x811da72aCA31e56F770Fc33DF0e45fD08720E157');
INSERT INTO "journal" VALUES('arriving@arriving.test',1.79890477692296457288e+09,'answer','invitation',NULL);
INSERT INTO "journal" VALUES('decided0@decided0.test',1.79890477692296457288e+09,'mail','to a table',NULL);
INSERT INTO "journal" VALUES('decided0@decided0.test',1.79890477792296457288e+09,'note','turn 1, what stands: VOTE',NULL);
INSERT INTO "journal" VALUES('decided1@decided1.test',1.79890477692296457288e+09,'mail','to a table',NULL);
INSERT INTO "journal" VALUES('decided1@decided1.test',1.79890477792296457288e+09,'note','turn 1, what stands: VOTE',NULL);
INSERT INTO "journal" VALUES('decided2@decided2.test',1.79890477692296457288e+09,'mail','to a table',NULL);
INSERT INTO "journal" VALUES('decided2@decided2.test',1.79890477792296457288e+09,'note','turn 1, what stands: VOTE',NULL);
INSERT INTO "journal" VALUES('arriving@arriving.test',1.79890477692296457288e+09,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('leaving@leaving.test',1.79890477692296457288e+09,'mail','to the lobby',NULL);
INSERT INTO "journal" VALUES('leaving@leaving.test',1.79890477792296457288e+09,'letter','dismissed (left)',NULL);
CREATE TABLE kept_mail (
    id TEXT PRIMARY KEY,
    blob TEXT NOT NULL,
    size INTEGER NOT NULL,
    received REAL NOT NULL,
    expires REAL NOT NULL,
    evidence_of TEXT,  -- the player, if this is a player's proved mail
    file TEXT          -- its name in data/evidence, once it has been moved out of the mailbox
);
INSERT INTO "kept_mail" VALUES('1798904577983157060.e4c2652d71df.eml','1798904577983157060.e4c2652d71df.eml',778,1.79890457892296457293e+09,1.80149657892296457296e+09,'paid0@paid0.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904578056239269.7c90d9e6bc81.eml','1798904578056239269.7c90d9e6bc81.eml',890,1.79890457992296457293e+09,1.80149657992296457296e+09,'paid0@paid0.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904578090515048.c119de277062.eml','1798904578090515048.c119de277062.eml',729,1.7989045839229645729e+09,1.80149658392296457293e+09,'paid0@paid0.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904578114433534.734c9fbfaacf.eml','1798904578114433534.734c9fbfaacf.eml',778,1.79890458592296457289e+09,1.80149658592296457292e+09,'paid1@paid1.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904578128040165.b3ec39411656.eml','1798904578128040165.b3ec39411656.eml',890,1.79890458692296457293e+09,1.80149658692296457292e+09,'paid1@paid1.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904578157503382.fb543496a9c3.eml','1798904578157503382.fb543496a9c3.eml',729,1.79890459092296457286e+09,1.80149659092296457289e+09,'paid1@paid1.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904578178936358.4f3055474005.eml','1798904578178936358.4f3055474005.eml',778,1.79890459292296457293e+09,1.80149659292296457288e+09,'paid2@paid2.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904578191880634.bbba024d1d4c.eml','1798904578191880634.bbba024d1d4c.eml',890,1.79890459392296457293e+09,1.80149659392296457296e+09,'paid2@paid2.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904578222521799.a8ff41cf82f2.eml','1798904578222521799.a8ff41cf82f2.eml',729,1.7989045979229645729e+09,1.80149659792296457285e+09,'paid2@paid2.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904578245636258.edaa0bcf6648.eml','1798904578245636258.edaa0bcf6648.eml',759,1.79890460392296457287e+09,1.8014966039229645729e+09,'paid0@paid0.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904578246186454.bd9219aede83.eml','1798904578246186454.bd9219aede83.eml',759,1.79890460392296457287e+09,1.8014966039229645729e+09,'paid1@paid1.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904578247205293.728929b49d07.eml','1798904578247205293.728929b49d07.eml',759,1.79890460392296457287e+09,1.8014966039229645729e+09,'paid2@paid2.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904578306104266.71c7dee319c3.eml','1798904578306104266.71c7dee319c3.eml',772,1.79890460992296457283e+09,1.80149660992296457287e+09,'left@left.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904578320612720.4af3c5478b4e.eml','1798904578320612720.4af3c5478b4e.eml',884,1.79890461092296457287e+09,1.80149661092296457286e+09,'left@left.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904578351098241.53bd5e4a2980.eml','1798904578351098241.53bd5e4a2980.eml',748,1.79890461492296457293e+09,1.80149661492296457292e+09,'left@left.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904578396636403.24c39c0af198.eml','1798904578396636403.24c39c0af198.eml',784,1.79890461892296457287e+09,1.8014966189229645729e+09,'closed@closed.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904578409137173.19734bbd00dc.eml','1798904578409137173.19734bbd00dc.eml',771,1.7989046199229645729e+09,1.80149661992296457289e+09,'closed@closed.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904578439460672.91ead30cb701.eml','1798904578439460672.91ead30cb701.eml',778,1.79890462392296457284e+09,1.80149662392296457287e+09,'swept@swept.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904578451897707.eb96faf2a0f9.eml','1798904578451897707.eb96faf2a0f9.eml',765,1.79890462492296457287e+09,1.80149662492296457286e+09,'swept@swept.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904578512104893.dc28e5e805f0.eml','1798904578512104893.dc28e5e805f0.eml',790,1.79890470292296457289e+09,1.80149670292296457292e+09,'seated0@seated0.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904578526592676.100be8d67fb3.eml','1798904578526592676.100be8d67fb3.eml',902,1.79890470392296457293e+09,1.80149670392296457292e+09,'seated0@seated0.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904578558636616.6b7a54face40.eml','1798904578558636616.6b7a54face40.eml',741,1.79890470792296457286e+09,1.80149670792296457289e+09,'seated0@seated0.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904578580576573.f93c51fc79bf.eml','1798904578580576573.f93c51fc79bf.eml',790,1.79890470992296457293e+09,1.80149670992296457288e+09,'seated1@seated1.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904578594880129.86182a36ee1f.eml','1798904578594880129.86182a36ee1f.eml',902,1.79890471092296457293e+09,1.80149671092296457296e+09,'seated1@seated1.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904578626545581.9d596a520687.eml','1798904578626545581.9d596a520687.eml',741,1.7989047149229645729e+09,1.80149671492296457285e+09,'seated1@seated1.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904578648371877.5c2b83a5a348.eml','1798904578648371877.5c2b83a5a348.eml',790,1.79890471692296457289e+09,1.80149671692296457293e+09,'seated2@seated2.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904578663696195.15dac1e5e76d.eml','1798904578663696195.15dac1e5e76d.eml',902,1.79890471792296457293e+09,1.80149671792296457292e+09,'seated2@seated2.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904578695392564.f53bd1231730.eml','1798904578695392564.f53bd1231730.eml',741,1.79890472192296457286e+09,1.8014967219229645729e+09,'seated2@seated2.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904578811746603.bc69ad69b151.eml','1798904578811746603.bc69ad69b151.eml',771,1.79890472792296457287e+09,1.80149672792296457286e+09,'seated0@seated0.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904578832253810.dd1866ddc6b8.eml','1798904578832253810.dd1866ddc6b8.eml',796,1.79890472792296457287e+09,1.80149672792296457286e+09,'decided0@decided0.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904578848002895.3a828925e016.eml','1798904578848002895.3a828925e016.eml',908,1.79890472892296457291e+09,1.80149672892296457294e+09,'decided0@decided0.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904578879803350.ae51a51ae229.eml','1798904578879803350.ae51a51ae229.eml',747,1.79890473292296457297e+09,1.80149673292296457283e+09,'decided0@decided0.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904578902904058.bcded949646a.eml','1798904578902904058.bcded949646a.eml',796,1.79890473492296457287e+09,1.80149673492296457291e+09,'decided1@decided1.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904578917766594.4a29f6fc54a7.eml','1798904578917766594.4a29f6fc54a7.eml',908,1.79890473592296457287e+09,1.8014967359229645729e+09,'decided1@decided1.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904578948177813.891e36104085.eml','1798904578948177813.891e36104085.eml',747,1.79890473992296457293e+09,1.80149673992296457288e+09,'decided1@decided1.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904578969395456.0f633f1b73aa.eml','1798904578969395456.0f633f1b73aa.eml',796,1.79890474192296457287e+09,1.80149674192296457286e+09,'decided2@decided2.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904578983349868.7ad39d37e0d5.eml','1798904578983349868.7ad39d37e0d5.eml',908,1.79890474292296457291e+09,1.80149674292296457286e+09,'decided2@decided2.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904579015881631.5885261a3341.eml','1798904579015881631.5885261a3341.eml',747,1.79890474692296457297e+09,1.80149674692296457283e+09,'decided2@decided2.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904579045238578.9c48f72e7544.eml','1798904579045238578.9c48f72e7544.eml',784,1.79890475292296457294e+09,1.80149675292296457297e+09,'pooled@pooled.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904579059235204.a6dab530f118.eml','1798904579059235204.a6dab530f118.eml',896,1.79890475392296457293e+09,1.80149675392296457288e+09,'pooled@pooled.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904579091455619.6a4090154a7f.eml','1798904579091455619.6a4090154a7f.eml',735,1.79890475792296457291e+09,1.80149675792296457294e+09,'pooled@pooled.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904579113291029.aa45cbc0e04f.eml','1798904579113291029.aa45cbc0e04f.eml',790,1.79890475992296457294e+09,1.80149675992296457293e+09,'invited@invited.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904579143295087.af2c7b9aef08.eml','1798904579143295087.af2c7b9aef08.eml',778,1.79890476092296457285e+09,1.80149676092296457284e+09,'short@short.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904579171018093.3dcf5134ab7a.eml','1798904579171018093.3dcf5134ab7a.eml',740,1.79890476192296457288e+09,1.80149676192296457292e+09,'short@short.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904579230923056.345ee4de7a18.eml','1798904579230923056.345ee4de7a18.eml',790,1.79890476592296457295e+09,1.80149676592296457289e+09,'leaving@leaving.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904579252779858.6eca66f78c33.eml','1798904579252779858.6eca66f78c33.eml',902,1.79890476692296457294e+09,1.80149676692296457298e+09,'leaving@leaving.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904579317288339.96f8752e4f5a.eml','1798904579317288339.96f8752e4f5a.eml',772,1.79890477092296457292e+09,1.80149677092296457286e+09,'late@late.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904579337292240.14da9fd7eb2a.eml','1798904579337292240.14da9fd7eb2a.eml',759,1.79890477192296457291e+09,1.80149677192296457295e+09,'late@late.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904579400550846.55096d9dbdb6.eml','1798904579400550846.55096d9dbdb6.eml',796,1.79890477592296457289e+09,1.80149677592296457283e+09,'arriving@arriving.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904579417055706.ecf1a38a1c6a.eml','1798904579417055706.ecf1a38a1c6a.eml',777,1.79890477692296457288e+09,1.80149677692296457292e+09,'decided0@decided0.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904579417586983.801785a84bf8.eml','1798904579417586983.801785a84bf8.eml',777,1.79890477692296457288e+09,1.80149677692296457292e+09,'decided1@decided1.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904579418662768.8cd5959feac4.eml','1798904579418662768.8cd5959feac4.eml',777,1.79890477692296457288e+09,1.80149677692296457292e+09,'decided2@decided2.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904579415965570.46202c2b1979.eml','1798904579415965570.46202c2b1979.eml',908,1.79890477692296457288e+09,1.80149677692296457292e+09,'arriving@arriving.test',NULL);
INSERT INTO "kept_mail" VALUES('1798904579419393855.9058afd598c7.eml','1798904579419393855.9058afd598c7.eml',766,1.79890477692296457288e+09,1.80149677692296457292e+09,'leaving@leaving.test',NULL);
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
INSERT INTO "meta" VALUES('chain_terms','{"chain_id": 31337, "pot": "0x153b84F377C6C7a7D93Bd9a717E48097Ca6Cfd11", "token": "0x2946259E0334f33A064106302415aD3391BeD384", "token_name": "Test Dollar", "token_version": "2", "pot_version": 2}');
INSERT INTO "meta" VALUES('chain_watch','{"head": 59, "head_at": 1798904776.9229646, "deep": 59, "deep_hash": "0xd882547327cf7a280d5131a8e4485cdf38fc0df3d5f8dd5b6a98cb00cc7b34ce", "ether": 99991324040282707838, "price": 1000927768, "looked_at": 1798904849.9229646, "look_at": 1798904850.1729646, "failures": 0, "retry_at": 0, "error": null, "error_at": 0, "surplus": 0, "over_budget": false}');
INSERT INTO "meta" VALUES('lobbies_reviewed','{"island": ["e27e32ccf345eff9", null, [], "UTC"]}');
INSERT INTO "meta" VALUES('mail_cursor','"new"');
INSERT INTO "meta" VALUES('mail_floor','1798818178.9229646');
INSERT INTO "meta" VALUES('mail_health','{"reading": {"worked_at": 1798904849.9229646, "failures": 0, "error": null, "denied": false, "failed_at": 0.0, "retry_at": 0.0, "down_since": null}, "sending": {"worked_at": 1798904777.9229646, "failures": 0, "error": null, "denied": false, "failed_at": 0.0, "retry_at": 0.0, "down_since": null}, "skew": 0.0, "ticked_at": 1798904849.9229646, "fetching": {"worked_at": 1798904849.9229646, "failures": 0, "error": null, "denied": false, "failed_at": 0.0, "retry_at": 0.0, "down_since": null}, "fetched": {"id": "1798904579419393855.9058afd598c7.eml", "blob": "1798904579419393855.9058afd598c7.eml", "size": 766, "received": 1798904776.9229646, "claimed": ""}, "latest": 1798904849.9229646, "receiving": {"worked_at": null, "failures": 0, "error": null, "denied": false, "failed_at": 0.0, "retry_at": 0.0, "down_since": null}, "probe": null, "received_until": 0.0, "clock_known": true, "booted_at": null, "removing": {"worked_at": 1798904578.9229646, "failures": 0, "error": null, "denied": false, "failed_at": 0.0, "retry_at": 0.0, "down_since": null}, "usage": null, "usage_read_at": 1798904578.9229646, "arrived_bytes": 43140, "maybe_full": false, "crowding": null}');
INSERT INTO "meta" VALUES('player_salt','"0x7fb5b33820ab00529e2bf4a14647c9475bb220d55deaab06c2b1f05a48bf9626"');
INSERT INTO "meta" VALUES('watched_until','1798904604.9229646');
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
, transfer TEXT);
CREATE TABLE pot_endings (
    game_id         TEXT PRIMARY KEY,
    transcript_hash TEXT NOT NULL,
    url             TEXT NOT NULL,
    payouts         TEXT
) WITHOUT ROWID;
INSERT INTO "pot_endings" VALUES('0x66e3077f1e27ff28c6fb1578058b0409bcd33eabbe27ad224fa41f33bb57b483','0x22d55f5a8d4ee54722c102797fa360a9e8ff3eec28a912e32488a55029f76d58','','{"0x325a7736ccdecf4788107c8d1de48176369dc6ec60ca7ac696ebbdce41e11870": 0, "0x9cec2c9fa95abd5fb718f25de8ba4d7d3c0b75bb639ae506379547b8103815fe": 1500000, "0x73048b171fc94c3c4cf53ad82acc7010a934a826891e7592da7cf6c3cc6295a3": 1500000}');
INSERT INTO "pot_endings" VALUES('0x74c9f874c75004cb7612d7eada70f942e0629d7d6a8a87146f750b080d071d3b','0xa5071fc47cb1a7a3a1621f2b447c1b22b3c002c8d1c64c4fb26c2b4f21696e4a','','{"0x22891a877ee7ae44b3affaf576e6a9c740e7f1898e0a808e8e5e46c0d7b1c137": 1500000, "0xc4bc0941f75f303f30f78c9bb71cd2fbd6b051622e179709edbcf94f6c6d5911": 1500000, "0x48f038b968857f4766b8e02bbcdd16449a761c66fd49f20ed7e493836092dcc0": 0}');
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
INSERT INTO "pot_stakes" VALUES('0x36fcc1f9441c76af62ecf3376a935a291877eb623692e2ef9f2c42de53e99305','0x252Dae0A4b9d9b80F504F6418acd2d364C0c59cD','short@short.test',1798991161.0,1.79890476292296457288e+09,NULL,0,0,0,0,0,1,NULL,'[]','[]',0,0.0,NULL,1.79890484792296457289e+09,1.79890485854796457285e+09,400000,0,0.0,NULL,1);
INSERT INTO "pot_stakes" VALUES('0xd09ffe71404a0bd16a3a1974c1e3486868154b12716a2d81f3fd1f5450a9ad74','0xfaE394561e33e242c551d15D4625309EA4c0B97f','invited@invited.test',1798991160.0,1.79890476092296457285e+09,NULL,0,0,0,0,0,1,NULL,'[]','[]',0,0.0,NULL,1.79890484792296457289e+09,1.79890485879796457294e+09,0,0,0.0,NULL,1);
INSERT INTO "pot_stakes" VALUES('0x2631fa3b5c02b242e490b28711cc0757ef8d37b7564842dc94bfb75029f3e5b7','0xF7Edc8FA1eCc32967F827C9043FcAe6ba73afA5c','seated0@seated0.test',1798991103.0,1.79890470492296457296e+09,'0x8c3603639d75d99b5d40d234f9fe4448242cb6395995f1667fc0d137758430bf',0,1,0,0,1000000,1,NULL,'[]','[]',0,0.0,1.79890484792296457289e+09,1.79890484792296457289e+09,1798905088.0,0,0,0.0,NULL,1);
INSERT INTO "pot_stakes" VALUES('0xb0b19656aea42a65c70c2cbf0bff250421c5635fccd87ff35d377ce6585e2274','0x4CCeBa2d7D2B4fdcE4304d3e09a1fea9fbEb1528','seated1@seated1.test',1798991110.0,1.79890471192296457292e+09,'0x8c3603639d75d99b5d40d234f9fe4448242cb6395995f1667fc0d137758430bf',0,1,0,0,1000000,1,NULL,'[]','[]',0,0.0,1.79890484792296457289e+09,1.79890484792296457289e+09,1798905088.0,0,0,0.0,NULL,1);
INSERT INTO "pot_stakes" VALUES('0x29df64b61ba8be06061efd1b4ec43ff51de9c141adadcd0eb5ea2acd46305cc5','0x3DA8D322CB2435dA26E9C9fEE670f9fB7Fe74E49','seated2@seated2.test',1798991117.0,1.79890471892296457297e+09,'0x8c3603639d75d99b5d40d234f9fe4448242cb6395995f1667fc0d137758430bf',0,1,0,0,1000000,1,NULL,'[]','[]',0,0.0,1.79890484792296457289e+09,1.79890484792296457289e+09,1798905088.0,0,0,0.0,NULL,1);
INSERT INTO "pot_stakes" VALUES('0x9cec2c9fa95abd5fb718f25de8ba4d7d3c0b75bb639ae506379547b8103815fe','0xe1AB8145F7E55DC933d51a18c793F901A3A0b276','paid2@paid2.test',1798990993.0,1.79890459492296457292e+09,'0x66e3077f1e27ff28c6fb1578058b0409bcd33eabbe27ad224fa41f33bb57b483',1,1,0,0,1500000,1,NULL,'[["0xe1AB8145F7E55DC933d51a18c793F901A3A0b276", "0x9cec2c9fa95abd5fb718f25de8ba4d7d3c0b75bb639ae506379547b8103815fe", 1500000, false, "settle", 0, "0x851ad8c5582ee54ab9197848af9119690a24e116198a0a7a871694906e012f93"]]','["won 1500000 held"]',4,1.79890484892296457293e+09,NULL,1.79890484792296457289e+09,1.79890486292296457294e+09,0,0,0.0,NULL,1);
INSERT INTO "pot_stakes" VALUES('0xcfd887426496c0f625664184aa6d7071d714d91e8af04366888807d96b5200a0','0x8735015837bD10e05d9cf5EA43A2486Bf4Be156F','pooled@pooled.test',1798991153.0,1.79890475492296457284e+09,NULL,0,1,0,0,1000000,1,NULL,'[]','[]',0,0.0,1.79890484792296457289e+09,1.79890484792296457289e+09,1798905088.0,0,0,0.0,NULL,1);
INSERT INTO "pot_stakes" VALUES('0xa1cd4544c6fdfc589bf73d18e5e648d62480bfd3700bcc684e4777586614a6eb','0xd41c057fd1c78805AAC12B0A94a405c0461A6FBb','closed@closed.test',1.79890462092296457294e+09,1.79890462092296457294e+09,NULL,1,0,0,0,0,1,NULL,'[]','[]',0,0.0,NULL,1.79890484792296457289e+09,1798904864.0,0,0,0.0,NULL,1);
INSERT INTO "pot_stakes" VALUES('0xb69d487416c3486222c7ea1bbb77de6d77a2589f28738517d7020c5c25d7bf07','0xF1F6619B38A98d6De0800F1DefC0a6399eB6d30C','swept@swept.test',1.79890462592296457291e+09,1.79890462592296457291e+09,NULL,1,0,0,0,0,1,NULL,'[]','["extra 7"]',0,0.0,NULL,1.79890484792296457289e+09,1798904864.0,0,1,1.79890469892296457296e+09,NULL,1);
INSERT INTO "pot_stakes" VALUES('0x5daae089375a18c9ecf7134532f1a4fd9e2586ae72b82472065cda67327d623e','0xE57bFE9F44b819898F47BF37E5AF72a0783e1141','left@left.test',1.79890461592296457297e+09,1.79890461192296457291e+09,NULL,1,1,0,0,0,1,NULL,'[["0xE57bFE9F44b819898F47BF37E5AF72a0783e1141", "0x5daae089375a18c9ecf7134532f1a4fd9e2586ae72b82472065cda67327d623e", 1000000, true, "cancel", 0, "0x1444191f274cde4105d9586f4b7d3a7d4e2d27432f88f9f135e6f5920b5045d2"]]','["returned 1000000 delivered"]',0,0.0,NULL,1.79890484792296457289e+09,1798905088.0,0,0,0.0,NULL,1);
INSERT INTO "pot_stakes" VALUES('0x325a7736ccdecf4788107c8d1de48176369dc6ec60ca7ac696ebbdce41e11870','0x6813Eb9362372EEF6200f3b1dbC3f819671cBA69','paid0@paid0.test',1798990979.0,1.79890458092296457292e+09,'0x66e3077f1e27ff28c6fb1578058b0409bcd33eabbe27ad224fa41f33bb57b483',1,1,0,0,0,1,NULL,'[["0x6813Eb9362372EEF6200f3b1dbC3f819671cBA69", "0x325a7736ccdecf4788107c8d1de48176369dc6ec60ca7ac696ebbdce41e11870", 0, true, "settle", 0, "0x851ad8c5582ee54ab9197848af9119690a24e116198a0a7a871694906e012f93"]]','[]',0,0.0,NULL,1.79890484792296457289e+09,1798905088.0,0,0,0.0,NULL,1);
INSERT INTO "pot_stakes" VALUES('0x73048b171fc94c3c4cf53ad82acc7010a934a826891e7592da7cf6c3cc6295a3','0x1efF47bc3a10a45D4B230B5d10E37751FE6AA718','paid1@paid1.test',1798990986.0,1.79890458792296457296e+09,'0x66e3077f1e27ff28c6fb1578058b0409bcd33eabbe27ad224fa41f33bb57b483',1,1,0,0,0,1,NULL,'[["0x1efF47bc3a10a45D4B230B5d10E37751FE6AA718", "0x73048b171fc94c3c4cf53ad82acc7010a934a826891e7592da7cf6c3cc6295a3", 1500000, true, "settle", 0, "0x851ad8c5582ee54ab9197848af9119690a24e116198a0a7a871694906e012f93"]]','["won 1500000 delivered"]',0,0.0,NULL,1.79890484792296457289e+09,1798905088.0,0,0,0.0,NULL,1);
INSERT INTO "pot_stakes" VALUES('0x22891a877ee7ae44b3affaf576e6a9c740e7f1898e0a808e8e5e46c0d7b1c137','0x5A83529ff76Ac5723A87008c4D9B436AD4CA7d28','decided2@decided2.test',1798991142.0,1.79890474392296457291e+09,'0x74c9f874c75004cb7612d7eada70f942e0629d7d6a8a87146f750b080d071d3b',1,1,0,0,1000000,1,NULL,'[]','[]',0,0.0,1.79890484992296457297e+09,1.79890484992296457297e+09,1.79890486492296457288e+09,0,0,0.0,NULL,1);
INSERT INTO "pot_stakes" VALUES('0x48f038b968857f4766b8e02bbcdd16449a761c66fd49f20ed7e493836092dcc0','0xDbc23AE43a150ff8884B02Cea117b22D1c3b9796','decided0@decided0.test',1798991128.0,1.7989047299229645729e+09,'0x74c9f874c75004cb7612d7eada70f942e0629d7d6a8a87146f750b080d071d3b',1,1,0,0,1000000,1,NULL,'[]','[]',0,0.0,1.79890484992296457297e+09,1.79890484992296457297e+09,1.79890486492296457288e+09,0,0,0.0,NULL,1);
INSERT INTO "pot_stakes" VALUES('0xc4bc0941f75f303f30f78c9bb71cd2fbd6b051622e179709edbcf94f6c6d5911','0x68E527780872cda0216Ba0d8fBD58b67a5D5e351','decided1@decided1.test',1798991135.0,1.7989047369229645729e+09,'0x74c9f874c75004cb7612d7eada70f942e0629d7d6a8a87146f750b080d071d3b',1,1,0,0,1000000,1,NULL,'[]','[]',0,0.0,1.79890484992296457297e+09,1.79890484992296457297e+09,1.79890486492296457288e+09,0,0,0.0,NULL,1);
INSERT INTO "pot_stakes" VALUES('0xebf791fb62b4c0c3fd5188b0cd5e3292deabaf83f58e31495b193cd198a2f66c','0x79196B90D1E952C5A43d4847CAA08d50b967c34A','leaving@leaving.test',1.79890477792296457288e+09,1.79890476792296457285e+09,NULL,1,1,0,0,1000000,1,NULL,'[]','[]',0,0.0,1.79890484992296457297e+09,1.79890484992296457297e+09,1.79890486492296457288e+09,0,0,0.0,NULL,1);
INSERT INTO "pot_stakes" VALUES('0x7c0f11b9675abfc73af2ccae66c5a1221dbdc8ed474e6956630584393eab348a','0x811da72aCA31e56F770Fc33DF0e45fD08720E157','arriving@arriving.test',1798991176.0,1.79890477792296457288e+09,NULL,0,0,0,1,0,1,NULL,'[]','[]',0,0.0,NULL,1.79890484992296457297e+09,1.79890485892296457287e+09,0,0,0.0,NULL,1);
INSERT INTO "pot_stakes" VALUES('0xe780d546e9a7d21e0a21c63d2255b9ebf55923026ed29bb6fbdc7038654834ce','0x4bd1280852Cadb002734647305AFC1db7ddD6Acb','late@late.test',1.79890477292296457291e+09,1.79890477292296457291e+09,NULL,1,0,0,0,1000000,1,NULL,'[]','[]',0,0.0,1.79890484992296457297e+09,1.79890484992296457297e+09,1.79890486492296457288e+09,0,0,0.0,NULL,1);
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
INSERT INTO "pot_transactions" VALUES(1,1,'{"function": "deposit", "keys": [["0x6813Eb9362372EEF6200f3b1dbC3f819671cBA69", "0x325a7736ccdecf4788107c8d1de48176369dc6ec60ca7ac696ebbdce41e11870"]], "gas": 400000, "amounts": [], "game_id": "0x0000000000000000000000000000000000000000000000000000000000000000", "transcript_hash": "0x0000000000000000000000000000000000000000000000000000000000000000", "url": "", "valid_before": 1798990979, "signature": "0x3ecdf805ca5d91aaec7f2b6d342b3117de3dd944037f0ce8f10bc88dc93531a411e50fdebac57966884aa75966220198bcbbe9f19e0e88e5d2b585dd28cb69ee1c", "transfer": null, "stray": null}',NULL,'paid0@paid0.test','0x6813Eb9362372EEF6200f3b1dbC3f819671cBA69',1.79890458092296457292e+09,'final','["0x43cd0aeb9c02f27deeda739f7488bfb71648495151a179a9aca73d6e2c10dff0"]','',2213500936,1000000000,1.79890458092296457292e+09,5,1.79890458092296457292e+09,'0x43cd0aeb9c02f27deeda739f7488bfb71648495151a179a9aca73d6e2c10dff0',1,6,282551481832232,'0x325a7736ccdecf4788107c8d1de48176369dc6ec60ca7ac696ebbdce41e11870');
INSERT INTO "pot_transactions" VALUES(2,2,'{"function": "deposit", "keys": [["0x1efF47bc3a10a45D4B230B5d10E37751FE6AA718", "0x73048b171fc94c3c4cf53ad82acc7010a934a826891e7592da7cf6c3cc6295a3"]], "gas": 400000, "amounts": [], "game_id": "0x0000000000000000000000000000000000000000000000000000000000000000", "transcript_hash": "0x0000000000000000000000000000000000000000000000000000000000000000", "url": "", "valid_before": 1798990986, "signature": "0x0f57bd5c3f524ec16bac895bd53e70ce064fe614b0a1c238569ef5cfc2dd3a180ed9f576d1238cf0c7d504013b3cbbac1bb403afeb68229fb5972e0e2567cad41b", "transfer": null, "stray": null}',NULL,'paid1@paid1.test','0x1efF47bc3a10a45D4B230B5d10E37751FE6AA718',1.79890458792296457296e+09,'final','["0x150b6656ec9fe307ee1e9270d41fd3521d3f623841b2faafdb31493861015752"]','',1814939752,1000000000,1.79890458792296457296e+09,8,1.79890458792296457296e+09,'0x150b6656ec9fe307ee1e9270d41fd3521d3f623841b2faafdb31493861015752',1,9,203984922461436,'0x73048b171fc94c3c4cf53ad82acc7010a934a826891e7592da7cf6c3cc6295a3');
INSERT INTO "pot_transactions" VALUES(3,3,'{"function": "deposit", "keys": [["0xe1AB8145F7E55DC933d51a18c793F901A3A0b276", "0x9cec2c9fa95abd5fb718f25de8ba4d7d3c0b75bb639ae506379547b8103815fe"]], "gas": 400000, "amounts": [], "game_id": "0x0000000000000000000000000000000000000000000000000000000000000000", "transcript_hash": "0x0000000000000000000000000000000000000000000000000000000000000000", "url": "", "valid_before": 1798990993, "signature": "0x9be277f6cb03de92f6a8e1fdeaf84719551669613e461206eb45540329133c052e3430fcb9373690479040749c66dcc5e12fc7d369f05b527bd9d0dead3352471c", "transfer": null, "stray": null}',NULL,'paid2@paid2.test','0xe1AB8145F7E55DC933d51a18c793F901A3A0b276',1.79890459492296457292e+09,'final','["0x15682bce7a02119aa51fb088bb4ea195186da37eb0faefe8e83388eca84d1423"]','',1547103772,1000000000,1.79890459492296457292e+09,11,1.79890459492296457292e+09,'0x15682bce7a02119aa51fb088bb4ea195186da37eb0faefe8e83388eca84d1423',1,12,186362009501008,'0x9cec2c9fa95abd5fb718f25de8ba4d7d3c0b75bb639ae506379547b8103815fe');
INSERT INTO "pot_transactions" VALUES(4,4,'{"function": "settle", "keys": [["0x6813Eb9362372EEF6200f3b1dbC3f819671cBA69", "0x325a7736ccdecf4788107c8d1de48176369dc6ec60ca7ac696ebbdce41e11870"], ["0x1efF47bc3a10a45D4B230B5d10E37751FE6AA718", "0x73048b171fc94c3c4cf53ad82acc7010a934a826891e7592da7cf6c3cc6295a3"], ["0xe1AB8145F7E55DC933d51a18c793F901A3A0b276", "0x9cec2c9fa95abd5fb718f25de8ba4d7d3c0b75bb639ae506379547b8103815fe"]], "gas": 900000, "amounts": [0, 1500000, 1500000], "game_id": "0x66e3077f1e27ff28c6fb1578058b0409bcd33eabbe27ad224fa41f33bb57b483", "transcript_hash": "0x22d55f5a8d4ee54722c102797fa360a9e8ff3eec28a912e32488a55029f76d58", "url": "", "valid_before": 0, "signature": "0x", "transfer": null, "stray": null}','0x66e3077f1e27ff28c6fb1578058b0409bcd33eabbe27ad224fa41f33bb57b483',NULL,NULL,1.79890460492296457286e+09,'final','["0x851ad8c5582ee54ab9197848af9119690a24e116198a0a7a871694906e012f93"]','',1419560068,1000000000,1.79890460492296457286e+09,13,1.79890460492296457286e+09,'0x851ad8c5582ee54ab9197848af9119690a24e116198a0a7a871694906e012f93',1,14,103810467328183,NULL);
INSERT INTO "pot_transactions" VALUES(5,5,'{"function": "deposit", "keys": [["0xE57bFE9F44b819898F47BF37E5AF72a0783e1141", "0x5daae089375a18c9ecf7134532f1a4fd9e2586ae72b82472065cda67327d623e"]], "gas": 400000, "amounts": [], "game_id": "0x0000000000000000000000000000000000000000000000000000000000000000", "transcript_hash": "0x0000000000000000000000000000000000000000000000000000000000000000", "url": "", "valid_before": 1798991010, "signature": "0x8680f2220cc240b728ff626a6f9a29b4b2ea513a978fc8372afd67e51b804f003dde17e775287cba5e247c917822ee98c217ed4d7f29a40f58778e15406b24b71b", "transfer": null, "stray": null}',NULL,'left@left.test','0xE57bFE9F44b819898F47BF37E5AF72a0783e1141',1.79890461192296457291e+09,'final','["0x269aacd73b1f1645531a57a2bf70dd97e0a6af6618c3c5e35d70f5f07fe5e86d"]','',1281517616,1000000000,1.79890461192296457291e+09,16,1.79890461192296457291e+09,'0x269aacd73b1f1645531a57a2bf70dd97e0a6af6618c3c5e35d70f5f07fe5e86d',1,17,168873650883680,'0x5daae089375a18c9ecf7134532f1a4fd9e2586ae72b82472065cda67327d623e');
INSERT INTO "pot_transactions" VALUES(6,6,'{"function": "cancel", "keys": [["0xE57bFE9F44b819898F47BF37E5AF72a0783e1141", "0x5daae089375a18c9ecf7134532f1a4fd9e2586ae72b82472065cda67327d623e"]], "gas": 400000, "amounts": [], "game_id": "0x0000000000000000000000000000000000000000000000000000000000000000", "transcript_hash": "0x0000000000000000000000000000000000000000000000000000000000000000", "url": "", "valid_before": 0, "signature": "0x", "transfer": null, "stray": null}',NULL,NULL,NULL,1.79890461592296457297e+09,'final','["0x1444191f274cde4105d9586f4b7d3a7d4e2d27432f88f9f135e6f5920b5045d2"]','',1246377180,1000000000,1.79890461592296457297e+09,17,1.79890461592296457297e+09,'0x1444191f274cde4105d9586f4b7d3a7d4e2d27432f88f9f135e6f5920b5045d2',1,18,63398792396808,NULL);
INSERT INTO "pot_transactions" VALUES(7,7,'{"function": "sweep", "keys": [["0xF1F6619B38A98d6De0800F1DefC0a6399eB6d30C", "0xb69d487416c3486222c7ea1bbb77de6d77a2589f28738517d7020c5c25d7bf07"]], "gas": 400000, "amounts": [], "game_id": "0x0000000000000000000000000000000000000000000000000000000000000000", "transcript_hash": "0x0000000000000000000000000000000000000000000000000000000000000000", "url": "", "valid_before": 0, "signature": "0x", "transfer": null, "stray": null}',NULL,NULL,NULL,1.79890469892296457296e+09,'final','["0x4824432d4d1bc3c82538ddf3c396bb3067b26484065416b74b41c21a87f6657d"]','',1110944044,1000000000,1.79890469892296457296e+09,23,1.79890469892296457296e+09,'0x4824432d4d1bc3c82538ddf3c396bb3067b26484065416b74b41c21a87f6657d',1,24,107776549291205,NULL);
INSERT INTO "pot_transactions" VALUES(8,8,'{"function": "deposit", "keys": [["0xF7Edc8FA1eCc32967F827C9043FcAe6ba73afA5c", "0x2631fa3b5c02b242e490b28711cc0757ef8d37b7564842dc94bfb75029f3e5b7"]], "gas": 400000, "amounts": [], "game_id": "0x0000000000000000000000000000000000000000000000000000000000000000", "transcript_hash": "0x0000000000000000000000000000000000000000000000000000000000000000", "url": "", "valid_before": 1798991103, "signature": "0x47fec26045d1a288a657486dbe0eb405a83fc3da538844c1ba0722fad2f570081c8214a38782bbd823eb250add5f48e19f62ce9b36a1d20a6447132951255c1a1b", "transfer": null, "stray": null}',NULL,'seated0@seated0.test','0xF7Edc8FA1eCc32967F827C9043FcAe6ba73afA5c',1.79890470492296457296e+09,'final','["0x7579abfb61cac8f327a3e1867e7a705d14c8d15dc4b6fee167f8be41cb15540a"]','',1074471204,1000000000,1.79890470492296457296e+09,26,1.79890470492296457296e+09,'0x7579abfb61cac8f327a3e1867e7a705d14c8d15dc4b6fee167f8be41cb15540a',1,27,155264012111152,'0x2631fa3b5c02b242e490b28711cc0757ef8d37b7564842dc94bfb75029f3e5b7');
INSERT INTO "pot_transactions" VALUES(9,9,'{"function": "deposit", "keys": [["0x4CCeBa2d7D2B4fdcE4304d3e09a1fea9fbEb1528", "0xb0b19656aea42a65c70c2cbf0bff250421c5635fccd87ff35d377ce6585e2274"]], "gas": 400000, "amounts": [], "game_id": "0x0000000000000000000000000000000000000000000000000000000000000000", "transcript_hash": "0x0000000000000000000000000000000000000000000000000000000000000000", "url": "", "valid_before": 1798991110, "signature": "0xe9572c5641ac6ae4dc86a0372d80929b2c88ee18f2c9635fa7318e005c2714281ac1f075aba59b2e68e0d7ed7f356842c8c1e9dcf41ce9c3c87cc7584e4afc681c", "transfer": null, "stray": null}',NULL,'seated1@seated1.test','0x4CCeBa2d7D2B4fdcE4304d3e09a1fea9fbEb1528',1.79890471192296457292e+09,'final','["0x48a8d5517c5ae563a50d07ffa4fc808c56bd35a08fc128af6bc624d02b311bbe"]','',1049995692,1000000000,1.79890471192296457292e+09,29,1.79890471192296457292e+09,'0x48a8d5517c5ae563a50d07ffa4fc808c56bd35a08fc128af6bc624d02b311bbe',1,30,153641324376480,'0xb0b19656aea42a65c70c2cbf0bff250421c5635fccd87ff35d377ce6585e2274');
INSERT INTO "pot_transactions" VALUES(10,10,'{"function": "deposit", "keys": [["0x3DA8D322CB2435dA26E9C9fEE670f9fB7Fe74E49", "0x29df64b61ba8be06061efd1b4ec43ff51de9c141adadcd0eb5ea2acd46305cc5"]], "gas": 400000, "amounts": [], "game_id": "0x0000000000000000000000000000000000000000000000000000000000000000", "transcript_hash": "0x0000000000000000000000000000000000000000000000000000000000000000", "url": "", "valid_before": 1798991117, "signature": "0xa318e2710c08212649adf013f749e91bf48ba4cc068ca43b41c9fbdda4cc38850fa9f7053d1353d1e27bcf81277b710c444aab38bb4b66dee19a0b6bae5df7a21c", "transfer": null, "stray": null}',NULL,'seated2@seated2.test','0x3DA8D322CB2435dA26E9C9fEE670f9fB7Fe74E49',1.79890471892296457297e+09,'final','["0xdaaa1a8be6da6410f0c3e9b3865c0d1f396d31305af32eb59caffb84fa4f3347"]','',1033564236,1000000000,1.79890471892296457297e+09,32,1.79890471892296457297e+09,'0xdaaa1a8be6da6410f0c3e9b3865c0d1f396d31305af32eb59caffb84fa4f3347',1,33,152572439823924,'0x29df64b61ba8be06061efd1b4ec43ff51de9c141adadcd0eb5ea2acd46305cc5');
INSERT INTO "pot_transactions" VALUES(11,11,'{"function": "deposit", "keys": [["0xDbc23AE43a150ff8884B02Cea117b22D1c3b9796", "0x48f038b968857f4766b8e02bbcdd16449a761c66fd49f20ed7e493836092dcc0"]], "gas": 400000, "amounts": [], "game_id": "0x0000000000000000000000000000000000000000000000000000000000000000", "transcript_hash": "0x0000000000000000000000000000000000000000000000000000000000000000", "url": "", "valid_before": 1798991128, "signature": "0x5a864eadb96d07824447d9448f98b36fee6cc7cbe20d02bd6924e2e067b2dbb7665aed551633292cf32c3e6ad5ada5970eb007c23fd90fc7ca117967c911d5541b", "transfer": null, "stray": null}',NULL,'decided0@decided0.test','0xDbc23AE43a150ff8884B02Cea117b22D1c3b9796',1.7989047299229645729e+09,'final','["0x8fc8c0850c28d5c3fc2f30e2d442aa8a36230a0f5a0b9688b24854adce6aec9e"]','',1022533106,1000000000,1.7989047299229645729e+09,35,1.7989047299229645729e+09,'0x8fc8c0850c28d5c3fc2f30e2d442aa8a36230a0f5a0b9688b24854adce6aec9e',1,36,151846620014984,'0x48f038b968857f4766b8e02bbcdd16449a761c66fd49f20ed7e493836092dcc0');
INSERT INTO "pot_transactions" VALUES(12,12,'{"function": "deposit", "keys": [["0x68E527780872cda0216Ba0d8fBD58b67a5D5e351", "0xc4bc0941f75f303f30f78c9bb71cd2fbd6b051622e179709edbcf94f6c6d5911"]], "gas": 400000, "amounts": [], "game_id": "0x0000000000000000000000000000000000000000000000000000000000000000", "transcript_hash": "0x0000000000000000000000000000000000000000000000000000000000000000", "url": "", "valid_before": 1798991135, "signature": "0x33af204f1a7d0f020b027b0608c685b943f70085770c64f908f0c49deecdec051091e8d2e44214bf01a295b7b3116aa39c8829ff55811a4b78f18eb6d4bd7a9f1b", "transfer": null, "stray": null}',NULL,'decided1@decided1.test','0x68E527780872cda0216Ba0d8fBD58b67a5D5e351',1.7989047369229645729e+09,'final','["0xea9b9372d3c140ea5a6373e45fa17ddd3f7a38fbf13af06a042d0fb11004625f"]','',1015127436,1000000000,1.7989047369229645729e+09,38,1.7989047369229645729e+09,'0xea9b9372d3c140ea5a6373e45fa17ddd3f7a38fbf13af06a042d0fb11004625f',1,39,151347266641104,'0xc4bc0941f75f303f30f78c9bb71cd2fbd6b051622e179709edbcf94f6c6d5911');
INSERT INTO "pot_transactions" VALUES(13,13,'{"function": "deposit", "keys": [["0x5A83529ff76Ac5723A87008c4D9B436AD4CA7d28", "0x22891a877ee7ae44b3affaf576e6a9c740e7f1898e0a808e8e5e46c0d7b1c137"]], "gas": 400000, "amounts": [], "game_id": "0x0000000000000000000000000000000000000000000000000000000000000000", "transcript_hash": "0x0000000000000000000000000000000000000000000000000000000000000000", "url": "", "valid_before": 1798991142, "signature": "0xd685a427a1e0022b4fbe22728b4487ae3848a883ce3e9fb73e49e0fc0dbbf133088a803ed0d5f6ad14b820053af6f16c6f65d1d2bd561acc500c252c69f379221b", "transfer": null, "stray": null}',NULL,'decided2@decided2.test','0x5A83529ff76Ac5723A87008c4D9B436AD4CA7d28',1.79890474392296457291e+09,'final','["0xcf3819832698e9db6facf209b89087f519f812ed3fb120b4dd9e949baf15bb9b"]','',1010155692,1000000000,1.79890474392296457291e+09,41,1.79890474392296457291e+09,'0xcf3819832698e9db6facf209b89087f519f812ed3fb120b4dd9e949baf15bb9b',1,42,151020164889408,'0x22891a877ee7ae44b3affaf576e6a9c740e7f1898e0a808e8e5e46c0d7b1c137');
INSERT INTO "pot_transactions" VALUES(14,14,'{"function": "deposit", "keys": [["0x8735015837bD10e05d9cf5EA43A2486Bf4Be156F", "0xcfd887426496c0f625664184aa6d7071d714d91e8af04366888807d96b5200a0"]], "gas": 400000, "amounts": [], "game_id": "0x0000000000000000000000000000000000000000000000000000000000000000", "transcript_hash": "0x0000000000000000000000000000000000000000000000000000000000000000", "url": "", "valid_before": 1798991153, "signature": "0x98cb1473bb22fa7e8402da847490bd105840bbeb5c7eced07cccede87010c46b34315d59d334616b452956b76c10031cb3504555bc48a5af9be5bddb41e8553d1b", "transfer": null, "stray": null}',NULL,'pooled@pooled.test','0x8735015837bD10e05d9cf5EA43A2486Bf4Be156F',1.79890475492296457284e+09,'final','["0x716e62fe46e7cb27a2209a0a4c3b23a4bbaeae9243fe1515ee718505db77247b"]','',1006817950,1000000000,1.79890475492296457284e+09,44,1.79890475492296457284e+09,'0x716e62fe46e7cb27a2209a0a4c3b23a4bbaeae9243fe1515ee718505db77247b',1,45,150800567674400,'0xcfd887426496c0f625664184aa6d7071d714d91e8af04366888807d96b5200a0');
INSERT INTO "pot_transactions" VALUES(15,15,'{"function": "deposit", "keys": [["0x79196B90D1E952C5A43d4847CAA08d50b967c34A", "0xebf791fb62b4c0c3fd5188b0cd5e3292deabaf83f58e31495b193cd198a2f66c"]], "gas": 400000, "amounts": [], "game_id": "0x0000000000000000000000000000000000000000000000000000000000000000", "transcript_hash": "0x0000000000000000000000000000000000000000000000000000000000000000", "url": "", "valid_before": 1798991166, "signature": "0x85d0f0ce6bfafcfbe1e4339aa96aa36171f757f712c9252a5e65edf29051d3055b9622b77f1af37e77decacb707c3848c6b4c598cd403158fc551558f36a0c681c", "transfer": null, "stray": null}',NULL,'leaving@leaving.test','0x79196B90D1E952C5A43d4847CAA08d50b967c34A',1.79890476792296457285e+09,'final','["0xf1d9fbbcdf407ab4a45dddc4ab47e249f3ab00347b943f16690b015ba9bb11ad"]','',1002352122,1000000000,1.79890476792296457285e+09,52,1.79890476792296457285e+09,'0xf1d9fbbcdf407ab4a45dddc4ab47e249f3ab00347b943f16690b015ba9bb11ad',1,53,150518763650640,'0xebf791fb62b4c0c3fd5188b0cd5e3292deabaf83f58e31495b193cd198a2f66c');
INSERT INTO "pot_transactions" VALUES(16,16,'{"function": "settle", "keys": [["0x5A83529ff76Ac5723A87008c4D9B436AD4CA7d28", "0x22891a877ee7ae44b3affaf576e6a9c740e7f1898e0a808e8e5e46c0d7b1c137"], ["0xDbc23AE43a150ff8884B02Cea117b22D1c3b9796", "0x48f038b968857f4766b8e02bbcdd16449a761c66fd49f20ed7e493836092dcc0"], ["0x68E527780872cda0216Ba0d8fBD58b67a5D5e351", "0xc4bc0941f75f303f30f78c9bb71cd2fbd6b051622e179709edbcf94f6c6d5911"]], "gas": 900000, "amounts": [1500000, 0, 1500000], "game_id": "0x74c9f874c75004cb7612d7eada70f942e0629d7d6a8a87146f750b080d071d3b", "transcript_hash": "0xa5071fc47cb1a7a3a1621f2b447c1b22b3c002c8d1c64c4fb26c2b4f21696e4a", "url": "", "valid_before": 0, "signature": "0x", "transfer": null, "stray": null}','0x74c9f874c75004cb7612d7eada70f942e0629d7d6a8a87146f750b080d071d3b',NULL,NULL,1.79890477792296457288e+09,'pending','["0xb84a6aeebbf18412f5ad706a4f20b54406f4da7cbf1cfa2c88907d75f7e60626"]','0x02f90293827a6910843b9aca00843ba8f218830dbba094153b84f377c6c7a7d93bd9a717e48097ca6cfd1180b90224771c467c74c9f874c75004cb7612d7eada70f942e0629d7d6a8a87146f750b080d071d3ba5071fc47cb1a7a3a1621f2b447c1b22b3c002c8d1c64c4fb26c2b4f21696e4a00000000000000000000000000000000000000000000000000000000000000a000000000000000000000000000000000000000000000000000000000000000c000000000000000000000000000000000000000000000000000000000000001a0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000030000000000000000000000005a83529ff76ac5723a87008c4d9b436ad4ca7d2822891a877ee7ae44b3affaf576e6a9c740e7f1898e0a808e8e5e46c0d7b1c137000000000000000000000000dbc23ae43a150ff8884b02cea117b22d1c3b979648f038b968857f4766b8e02bbcdd16449a761c66fd49f20ed7e493836092dcc000000000000000000000000068e527780872cda0216ba0d8fbd58b67a5d5e351c4bc0941f75f303f30f78c9bb71cd2fbd6b051622e179709edbcf94f6c6d59110000000000000000000000000000000000000000000000000000000000000003000000000000000000000000000000000000000000000000000000000016e3600000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000016e360c080a033d03e451fbcb2a61cae27088d1bd16880aed3dea64549f77896353376ba1761a0569a54b4059453524051470e081d4eefb9d2f220acea6208f72aa413b26c256d',1000927768,1000000000,1.79890477792296457288e+09,59,NULL,NULL,0,0,NULL,NULL);
INSERT INTO "pot_transactions" VALUES(17,17,'{"function": "cancel", "keys": [["0x79196B90D1E952C5A43d4847CAA08d50b967c34A", "0xebf791fb62b4c0c3fd5188b0cd5e3292deabaf83f58e31495b193cd198a2f66c"]], "gas": 400000, "amounts": [], "game_id": "0x0000000000000000000000000000000000000000000000000000000000000000", "transcript_hash": "0x0000000000000000000000000000000000000000000000000000000000000000", "url": "", "valid_before": 0, "signature": "0x", "transfer": null, "stray": null}',NULL,NULL,NULL,1.79890477792296457288e+09,'pending','["0x9c10a90a0787a52aebcf564b8db9f5684c1cd1940fc2c2edb78184e8f420939d"]','0x02f901b3827a6911843b9aca00843ba8f21883061a8094153b84f377c6c7a7d93bd9a717e48097ca6cfd1180b901448dac286e0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000c000000000000000000000000000000000000000000000000000000000000000e0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000100000000000000000000000079196b90d1e952c5a43d4847caa08d50b967c34aebf791fb62b4c0c3fd5188b0cd5e3292deabaf83f58e31495b193cd198a2f66cc001a0fbddaf9815487948032a501a5b9f3d311a2b9edb06639a1f4165c1683d287d8aa05dfd4fd5eecbec867307818ced0f5afc7c4df42b2ed2425316eb834e78bf49a7',1000927768,1000000000,1.79890477792296457288e+09,59,NULL,NULL,0,0,NULL,NULL);
INSERT INTO "pot_transactions" VALUES(18,18,'{"function": "deposit", "keys": [["0x811da72aCA31e56F770Fc33DF0e45fD08720E157", "0x7c0f11b9675abfc73af2ccae66c5a1221dbdc8ed474e6956630584393eab348a"]], "gas": 400000, "amounts": [], "game_id": "0x0000000000000000000000000000000000000000000000000000000000000000", "transcript_hash": "0x0000000000000000000000000000000000000000000000000000000000000000", "url": "", "valid_before": 1798991176, "signature": "0xa173dcd426351493ec1ea7f20ee639f5f9887680ee84bbbea9295d4009698d4d10f5b128aaa2653ae6fbc00ccf6abdafb201d6d2e3d67c8032ffa8b1eecbac1a1c", "transfer": null, "stray": null}',NULL,'arriving@arriving.test','0x811da72aCA31e56F770Fc33DF0e45fD08720E157',1.79890477792296457288e+09,'pending','["0x776459311b6b7d3d829edccb16e91eed7af82c35a89d16f53fb0d8d571e19c32"]','0x02f90173827a6912843b9aca00843ba8f21883061a8094153b84f377c6c7a7d93bd9a717e48097ca6cfd1180b90104bc7f760a000000000000000000000000811da72aca31e56f770fc33df0e45fd08720e1577c0f11b9675abfc73af2ccae66c5a1221dbdc8ed474e6956630584393eab348a000000000000000000000000000000000000000000000000000000006b3a6d4800000000000000000000000000000000000000000000000000000000000000800000000000000000000000000000000000000000000000000000000000000041a173dcd426351493ec1ea7f20ee639f5f9887680ee84bbbea9295d4009698d4d10f5b128aaa2653ae6fbc00ccf6abdafb201d6d2e3d67c8032ffa8b1eecbac1a1c00000000000000000000000000000000000000000000000000000000000000c001a016a06f55cde12aa5491db222f45b5352f5050bf9447fdaa83b501247fe072ef6a00dc1b6ccfa4c724b05a61136a61b383edf162c30c33b5ca2c70255bec39734d0',1000927768,1000000000,1.79890477792296457288e+09,59,NULL,NULL,0,0,NULL,'0x7c0f11b9675abfc73af2ccae66c5a1221dbdc8ed474e6956630584393eab348a');
INSERT INTO "pot_transactions" VALUES(19,19,'{"function": "cancel", "keys": [["0x4bd1280852Cadb002734647305AFC1db7ddD6Acb", "0xe780d546e9a7d21e0a21c63d2255b9ebf55923026ed29bb6fbdc7038654834ce"]], "gas": 400000, "amounts": [], "game_id": "0x0000000000000000000000000000000000000000000000000000000000000000", "transcript_hash": "0x0000000000000000000000000000000000000000000000000000000000000000", "url": "", "valid_before": 0, "signature": "0x", "transfer": null, "stray": null}',NULL,NULL,NULL,1.79890484792296457289e+09,'pending','["0x990244ef89e7244d808060fcece9d0d63359251651681f2daeeac3cb4d5773a5"]','0x02f901b3827a6913843b9aca00843ba8f21883061a8094153b84f377c6c7a7d93bd9a717e48097ca6cfd1180b901448dac286e0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000c000000000000000000000000000000000000000000000000000000000000000e000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000010000000000000000000000004bd1280852cadb002734647305afc1db7ddd6acbe780d546e9a7d21e0a21c63d2255b9ebf55923026ed29bb6fbdc7038654834cec001a08d670595b950721c80382b3d328c194a74a60fdefca18d6e23b2f90b6d7f618ea0129ac02208a6defbc3be5cf336a985000345b3087dee2d46d330914f6f4c241f',1000927768,1000000000,1.79890484792296457289e+09,59,NULL,NULL,0,0,NULL,NULL);
CREATE TABLE pot_walkaways (
    ref    TEXT PRIMARY KEY,
    payer  TEXT NOT NULL,
    wallet TEXT NOT NULL,
    weight INTEGER NOT NULL,
    at     REAL NOT NULL
) WITHOUT ROWID;
INSERT INTO "pot_walkaways" VALUES('0x5daae089375a18c9ecf7134532f1a4fd9e2586ae72b82472065cda67327d623e','left@left.test','0xE57bFE9F44b819898F47BF37E5AF72a0783e1141',2,1.79890461592296457297e+09);
INSERT INTO "pot_walkaways" VALUES('0xebf791fb62b4c0c3fd5188b0cd5e3292deabaf83f58e31495b193cd198a2f66c','leaving@leaving.test','0x79196B90D1E952C5A43d4847CAA08d50b967c34A',2,1.79890477792296457288e+09);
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
INSERT INTO "prepaid" VALUES('0x36fcc1f9441c76af62ecf3376a935a291877eb623692e2ef9f2c42de53e99305','short.test',4,7,1.79890476192296457288e+09);
INSERT INTO "prepaid" VALUES('0x5daae089375a18c9ecf7134532f1a4fd9e2586ae72b82472065cda67327d623e','left.test',1,7,1.79890461692296457288e+09);
INSERT INTO "prepaid" VALUES('0x7c0f11b9675abfc73af2ccae66c5a1221dbdc8ed474e6956630584393eab348a','arriving.test',4,7,1.79890477692296457288e+09);
INSERT INTO "prepaid" VALUES('0xa1cd4544c6fdfc589bf73d18e5e648d62480bfd3700bcc684e4777586614a6eb','closed.test',3,7,1.79890462092296457294e+09);
INSERT INTO "prepaid" VALUES('0xb69d487416c3486222c7ea1bbb77de6d77a2589f28738517d7020c5c25d7bf07','swept.test',2,7,1.79890469992296457286e+09);
INSERT INTO "prepaid" VALUES('0xcfd887426496c0f625664184aa6d7071d714d91e8af04366888807d96b5200a0','pooled.test',2,7,1.7989047589229645729e+09);
INSERT INTO "prepaid" VALUES('0xd09ffe71404a0bd16a3a1974c1e3486868154b12716a2d81f3fd1f5450a9ad74','invited.test',4,7,1.79890476092296457285e+09);
INSERT INTO "prepaid" VALUES('0xe780d546e9a7d21e0a21c63d2255b9ebf55923026ed29bb6fbdc7038654834ce','late.test',3,7,1.79890477292296457291e+09);
INSERT INTO "prepaid" VALUES('0xebf791fb62b4c0c3fd5188b0cd5e3292deabaf83f58e31495b193cd198a2f66c','leaving.test',2,7,1.79890477792296457288e+09);
CREATE TABLE recently_sent (at REAL NOT NULL, for_game INTEGER NOT NULL);
INSERT INTO "recently_sent" VALUES(1.79890457992296457293e+09,0);
INSERT INTO "recently_sent" VALUES(1.79890458192296457283e+09,0);
INSERT INTO "recently_sent" VALUES(1.7989045849229645729e+09,0);
INSERT INTO "recently_sent" VALUES(1.79890458692296457293e+09,0);
INSERT INTO "recently_sent" VALUES(1.79890458892296457287e+09,0);
INSERT INTO "recently_sent" VALUES(1.7989045919229645729e+09,0);
INSERT INTO "recently_sent" VALUES(1.79890459392296457293e+09,0);
INSERT INTO "recently_sent" VALUES(1.79890459592296457283e+09,0);
INSERT INTO "recently_sent" VALUES(1.7989045989229645729e+09,1);
INSERT INTO "recently_sent" VALUES(1.7989045989229645729e+09,1);
INSERT INTO "recently_sent" VALUES(1.7989045989229645729e+09,1);
INSERT INTO "recently_sent" VALUES(1.7989045989229645729e+09,1);
INSERT INTO "recently_sent" VALUES(1.79890460492296457286e+09,1);
INSERT INTO "recently_sent" VALUES(1.79890460492296457286e+09,1);
INSERT INTO "recently_sent" VALUES(1.79890460492296457286e+09,1);
INSERT INTO "recently_sent" VALUES(1.7989046059229645729e+09,1);
INSERT INTO "recently_sent" VALUES(1.7989046059229645729e+09,1);
INSERT INTO "recently_sent" VALUES(1.79890461092296457287e+09,0);
INSERT INTO "recently_sent" VALUES(1.7989046129229645729e+09,0);
INSERT INTO "recently_sent" VALUES(1.79890461592296457297e+09,0);
INSERT INTO "recently_sent" VALUES(1.79890461692296457288e+09,0);
INSERT INTO "recently_sent" VALUES(1.7989046199229645729e+09,0);
INSERT INTO "recently_sent" VALUES(1.79890462092296457294e+09,0);
INSERT INTO "recently_sent" VALUES(1.79890462492296457287e+09,0);
INSERT INTO "recently_sent" VALUES(1.79890462592296457291e+09,0);
INSERT INTO "recently_sent" VALUES(1.79890469992296457286e+09,0);
INSERT INTO "recently_sent" VALUES(1.79890470392296457293e+09,0);
INSERT INTO "recently_sent" VALUES(1.79890470592296457287e+09,0);
INSERT INTO "recently_sent" VALUES(1.7989047089229645729e+09,0);
INSERT INTO "recently_sent" VALUES(1.79890471092296457293e+09,0);
INSERT INTO "recently_sent" VALUES(1.79890471292296457283e+09,0);
INSERT INTO "recently_sent" VALUES(1.7989047159229645729e+09,0);
INSERT INTO "recently_sent" VALUES(1.79890471792296457293e+09,0);
INSERT INTO "recently_sent" VALUES(1.79890471992296457287e+09,0);
INSERT INTO "recently_sent" VALUES(1.7989047229229645729e+09,1);
INSERT INTO "recently_sent" VALUES(1.7989047229229645729e+09,1);
INSERT INTO "recently_sent" VALUES(1.7989047229229645729e+09,1);
INSERT INTO "recently_sent" VALUES(1.7989047229229645729e+09,1);
INSERT INTO "recently_sent" VALUES(1.79890472892296457291e+09,0);
INSERT INTO "recently_sent" VALUES(1.7989047309229645729e+09,0);
INSERT INTO "recently_sent" VALUES(1.79890473392296457288e+09,0);
INSERT INTO "recently_sent" VALUES(1.79890473592296457287e+09,0);
INSERT INTO "recently_sent" VALUES(1.79890473792296457294e+09,0);
INSERT INTO "recently_sent" VALUES(1.79890474092296457284e+09,0);
INSERT INTO "recently_sent" VALUES(1.79890474292296457291e+09,0);
INSERT INTO "recently_sent" VALUES(1.7989047449229645729e+09,0);
INSERT INTO "recently_sent" VALUES(1.79890474792296457288e+09,1);
INSERT INTO "recently_sent" VALUES(1.79890474792296457288e+09,1);
INSERT INTO "recently_sent" VALUES(1.79890474792296457288e+09,1);
INSERT INTO "recently_sent" VALUES(1.79890474792296457288e+09,1);
INSERT INTO "recently_sent" VALUES(1.79890475392296457293e+09,0);
INSERT INTO "recently_sent" VALUES(1.79890475592296457288e+09,0);
INSERT INTO "recently_sent" VALUES(1.7989047589229645729e+09,0);
INSERT INTO "recently_sent" VALUES(1.79890476092296457285e+09,0);
INSERT INTO "recently_sent" VALUES(1.79890476192296457288e+09,0);
INSERT INTO "recently_sent" VALUES(1.79890476292296457288e+09,0);
INSERT INTO "recently_sent" VALUES(1.79890476692296457294e+09,0);
INSERT INTO "recently_sent" VALUES(1.79890476892296457284e+09,0);
INSERT INTO "recently_sent" VALUES(1.79890477192296457291e+09,0);
INSERT INTO "recently_sent" VALUES(1.79890477292296457291e+09,0);
INSERT INTO "recently_sent" VALUES(1.79890477692296457288e+09,0);
INSERT INTO "recently_sent" VALUES(1.79890477792296457288e+09,1);
INSERT INTO "recently_sent" VALUES(1.79890477792296457288e+09,1);
INSERT INTO "recently_sent" VALUES(1.79890477792296457288e+09,1);
INSERT INTO "recently_sent" VALUES(1.79890477792296457288e+09,0);
CREATE TABLE regulars (person TEXT PRIMARY KEY) WITHOUT ROWID;
INSERT INTO "regulars" VALUES('decided0@decided0.test');
INSERT INTO "regulars" VALUES('decided1@decided1.test');
INSERT INTO "regulars" VALUES('decided2@decided2.test');
INSERT INTO "regulars" VALUES('paid0@paid0.test');
INSERT INTO "regulars" VALUES('paid1@paid1.test');
INSERT INTO "regulars" VALUES('paid2@paid2.test');
CREATE TABLE seen (mark TEXT PRIMARY KEY, dated REAL, received REAL NOT NULL DEFAULT 0) WITHOUT ROWID;
INSERT INTO "seen" VALUES('01ab3053aa5b99709ee70dc92bde1ebfc4b3ac7340f2f2da0a168771e77727e7',1798904610.0,1.79890461092296457287e+09);
INSERT INTO "seen" VALUES('07bcf85aaa9c6127c808b2807982f2ad61f4115d50b66143b0c715e9a65e76dd',1798904776.0,1.79890477692296457288e+09);
INSERT INTO "seen" VALUES('0ac9c4a047e213d0728bff6ea208ccebb54b59297a700b6b5efd3822ce639b7a',1798904624.0,1.79890462492296457287e+09);
INSERT INTO "seen" VALUES('0c73cd56ab981f80f14178d4091bf01c749808f0ecb5ffee97928dfc15314bae',1798904703.0,1.79890470392296457293e+09);
INSERT INTO "seen" VALUES('1ac0c7ee84f86830266e3aac3506b040fcb0ab3fa63e35f0d37b1aefec585081',1798904623.0,1.79890462392296457284e+09);
INSERT INTO "seen" VALUES('217e11b14fbbf040ea161c266789f1e0ce1ac11d2813c70d0d86d928e7173ac0',1798904765.0,1.79890476592296457295e+09);
INSERT INTO "seen" VALUES('2855c0b62b83356fbb4927f43c7c1b8a0e9b3650da1cd3c2f60a47e958ee5769',1798904603.0,1.79890460392296457287e+09);
INSERT INTO "seen" VALUES('2a35873208e8c154d8c52a94efb1b46fdc4d1e4572b67123cd9b24ac1d527089',1798904702.0,1.79890470292296457289e+09);
INSERT INTO "seen" VALUES('346e28b530c59b6dac753b9ccee35b810ea450ab1d1dc76b3ea6404ee1ab5ebc',1798904753.0,1.79890475392296457293e+09);
INSERT INTO "seen" VALUES('38a2a50d287cbd099d354774b4dc00817ff38d3c40c5817319734b552c040beb',1798904597.0,1.7989045979229645729e+09);
INSERT INTO "seen" VALUES('40733550c813345d98596a2f1d78fc24e4ecb9807821824f253beb39c80b6dc8',1798904590.0,1.79890459092296457286e+09);
INSERT INTO "seen" VALUES('48153795d6970e9c56b80ef58a6e7565c38e7670c34f695f0c1bc776f292db8a',1798904746.0,1.79890474692296457297e+09);
INSERT INTO "seen" VALUES('51b567f0bc5266ea52f449b7f3f6d90d313360b5e363fa22079ebe957f3f5bb6',1798904741.0,1.79890474192296457287e+09);
INSERT INTO "seen" VALUES('5313dfe2839d75c84455eda9d238a0cf5e8aacb2e020ca5993609b3d74a33ea3',1798904716.0,1.79890471692296457289e+09);
INSERT INTO "seen" VALUES('5fd7ec9bc22665a14ab86b9634ac32a185a46c064e8fbe8127812f6fd8565a12',1798904752.0,1.79890475292296457294e+09);
INSERT INTO "seen" VALUES('62b791f892b7888536bff71828cca6992192ee66f1f5dfb615b14503d03c1500',1798904776.0,1.79890477692296457288e+09);
INSERT INTO "seen" VALUES('66df6e1faa3f385ef6dc30d18afd82cdba4c333f50d35aa7c498a0452ba0bc1e',1798904585.0,1.79890458592296457289e+09);
INSERT INTO "seen" VALUES('67be58a58cc4bb1db2f2944fd27c6b5a850fffd966092899c00f56b63593cf8e',1798904732.0,1.79890473292296457297e+09);
INSERT INTO "seen" VALUES('694d0af121e22da0ad1c29af527a079f7522dbb75d2aa7f99bcbcf2290cdcb2d',1798904734.0,1.79890473492296457287e+09);
INSERT INTO "seen" VALUES('6e4f8dd8f34b02facd09b4849489ddfd62c118fa6c7651dfe39ece74f9741f65',1798904776.0,1.79890477692296457288e+09);
INSERT INTO "seen" VALUES('6f8a141ea8481ecb1940e8e2fc5e02cf9b2dbdacc9d911cb42c8a5485dcc8650',1798904776.0,1.79890477692296457288e+09);
INSERT INTO "seen" VALUES('709cff101df8cd82259364f2d8ee304376348228a79d53d67169cb7d97303950',1798904728.0,1.79890472892296457291e+09);
INSERT INTO "seen" VALUES('758bbf97fc1f9420c6d3bdf3eddba0252f769de932ff1dda8039a197ac6b4d6f',1798904759.0,1.79890475992296457294e+09);
INSERT INTO "seen" VALUES('794306f085daa1a054f2a027e7ea3548a7171f74a8a1e740221e3e735142b84e',1798904766.0,1.79890476692296457294e+09);
INSERT INTO "seen" VALUES('7a08e5073b9566fd78b5a203b5792d8b397d2861512420231f5707e98e168b08',1798904775.0,1.79890477592296457289e+09);
INSERT INTO "seen" VALUES('7b5c5c7c83c18a9d69bcf1b7395822094d43caa89d768d886a31cd6bc43a2870',1798904592.0,1.79890459292296457293e+09);
INSERT INTO "seen" VALUES('83e0abe98853aab593e8e9831f1cf09fdb5ac0a69277b2592373372011cdd08d',1798904586.0,1.79890458692296457293e+09);
INSERT INTO "seen" VALUES('8947ba6c67f579791c617d2eb6fa7be1992c471b44446e4d78e2452710107106',1798904757.0,1.79890475792296457291e+09);
INSERT INTO "seen" VALUES('8bb7ab4b019bf2f7324f3e73588d9b4737c38ce5aab55b806322ff0deaabca3b',1798904707.0,1.79890470792296457286e+09);
INSERT INTO "seen" VALUES('92cbab2441220dc1c4efd718e92afbd746eace96305d5d1082d44ad6e7b8c726',1798904614.0,1.79890461492296457293e+09);
INSERT INTO "seen" VALUES('95c19bf624ea9999ef2370130812c85687a30d26c9cb7a81f12926691817908f',1798904776.0,1.79890477692296457288e+09);
INSERT INTO "seen" VALUES('9672701e83556d6ea2e105f0a8c4171064805a72f4c0cad1e9a9a25b2070bf30',1798904578.0,1.79890457892296457293e+09);
INSERT INTO "seen" VALUES('988ca5718b973d18e3c4897ba150b591d31b5b014d75a4ce20b712aacdcdaa7c',1798904714.0,1.7989047149229645729e+09);
INSERT INTO "seen" VALUES('9df380ff1ace55f960fe6b9cf47f13d20bc6121ee0a60ab623c50adcbc95a549',1798904742.0,1.79890474292296457291e+09);
INSERT INTO "seen" VALUES('a16de4e9730882555ba3f122e851b4e18a1a9a8ff8880257aa86eeda638dc0d1',1798904609.0,1.79890460992296457283e+09);
INSERT INTO "seen" VALUES('a1d73f942c7b9fef94fedd89a53f086920e4acc42f1556b4081aa980214e2080',1798904727.0,1.79890472792296457287e+09);
INSERT INTO "seen" VALUES('a2427f9735b57613e38dc651a9b3b2a435a52cd38eb771034fd1e6656191c69e',1798904770.0,1.79890477092296457292e+09);
INSERT INTO "seen" VALUES('b2c2ef109974b22d0e04e6d871b522237f91fc154a8d9f3afc36ebc12dbd99dd',1798904603.0,1.79890460392296457287e+09);
INSERT INTO "seen" VALUES('b495d17318c2a6c091180d944f78c581c8adaa21e63e1ecedf2a869a6c771722',1798904579.0,1.79890457992296457293e+09);
INSERT INTO "seen" VALUES('b8d4a50735bdf83d42a4701328cd4de77bd41e0057faeff7bea6e8838bc25d19',1798904593.0,1.79890459392296457293e+09);
INSERT INTO "seen" VALUES('ba679955b5cf89132aa371a7846a71e9ebc2091044b96fc351e469c2db13fd14',1798904761.0,1.79890476192296457288e+09);
INSERT INTO "seen" VALUES('bcbed4948c17ec4e0f0c58a95fd9a90c2c8eacd3e473b33be69fa6cc6b17b2db',1798904739.0,1.79890473992296457293e+09);
INSERT INTO "seen" VALUES('bd8891ca9d24de0eb37d58defc5a6195b4ce195c9a94970eeb3c32d1e35c6e65',1798904771.0,1.79890477192296457291e+09);
INSERT INTO "seen" VALUES('bdf09b99793c18c5afbc19033e2288de4283dd6369e1a53ea02b63fae9d490f7',1798904717.0,1.79890471792296457293e+09);
INSERT INTO "seen" VALUES('c532441ad8d32584c18af7ccb4b0806cc27dcf67fb5094ef53baeea5aba9384c',1798904721.0,1.79890472192296457286e+09);
INSERT INTO "seen" VALUES('c8717a07b22fac8968067b54492227406894213bbe347965b1ec62aa06fab3d9',1798904760.0,1.79890476092296457285e+09);
INSERT INTO "seen" VALUES('ca10711f9a8609fa8d983b40ce8d4428e9f69d9941d81eef41061e43cb585857',1798904619.0,1.7989046199229645729e+09);
INSERT INTO "seen" VALUES('d25fb2adbe9b9dccd564edb4694efe1540df99a0928a85c0bd7b2e2137cd015a',1798904583.0,1.7989045839229645729e+09);
INSERT INTO "seen" VALUES('d7805ef0eef279ec251be6ea6f151209773e57d98ed22d8d769d06955ab483c7',1798904709.0,1.79890470992296457293e+09);
INSERT INTO "seen" VALUES('e7bb8a13fc9b85012fd8c821a2b6818604672bed02f6046e4162311135753f95',1798904618.0,1.79890461892296457287e+09);
INSERT INTO "seen" VALUES('f0025911be20f078bccf45148833c1a85c29250d76891415245710be3db038c8',1798904710.0,1.79890471092296457293e+09);
INSERT INTO "seen" VALUES('f1c449d0bde3ba96ffcc8696a177de08fa3f9b705226fd569df3ab3952dbb258',1798904727.0,1.79890472792296457287e+09);
INSERT INTO "seen" VALUES('f382efaf1b210c02421a1a267ce428e5a0f8f8668dc3d7f36b0347922b37d112',1798904735.0,1.79890473592296457287e+09);
INSERT INTO "seen" VALUES('fed9712c0fc41688b88153ce2419f209d4e53b81db3c290c36ef118004d51fcc',1798904603.0,1.79890460392296457287e+09);
INSERT INTO "seen" VALUES('id 1798904577983157060.e4c2652d71df.eml',1.79890457892296457293e+09,0.0);
INSERT INTO "seen" VALUES('id 1798904578056239269.7c90d9e6bc81.eml',1.79890457992296457293e+09,0.0);
INSERT INTO "seen" VALUES('id 1798904578090515048.c119de277062.eml',1.7989045839229645729e+09,0.0);
INSERT INTO "seen" VALUES('id 1798904578114433534.734c9fbfaacf.eml',1.79890458592296457289e+09,0.0);
INSERT INTO "seen" VALUES('id 1798904578128040165.b3ec39411656.eml',1.79890458692296457293e+09,0.0);
INSERT INTO "seen" VALUES('id 1798904578157503382.fb543496a9c3.eml',1.79890459092296457286e+09,0.0);
INSERT INTO "seen" VALUES('id 1798904578178936358.4f3055474005.eml',1.79890459292296457293e+09,0.0);
INSERT INTO "seen" VALUES('id 1798904578191880634.bbba024d1d4c.eml',1.79890459392296457293e+09,0.0);
INSERT INTO "seen" VALUES('id 1798904578222521799.a8ff41cf82f2.eml',1.7989045979229645729e+09,0.0);
INSERT INTO "seen" VALUES('id 1798904578245636258.edaa0bcf6648.eml',1.79890460392296457287e+09,0.0);
INSERT INTO "seen" VALUES('id 1798904578246186454.bd9219aede83.eml',1.79890460392296457287e+09,0.0);
INSERT INTO "seen" VALUES('id 1798904578247205293.728929b49d07.eml',1.79890460392296457287e+09,0.0);
INSERT INTO "seen" VALUES('id 1798904578306104266.71c7dee319c3.eml',1.79890460992296457283e+09,0.0);
INSERT INTO "seen" VALUES('id 1798904578320612720.4af3c5478b4e.eml',1.79890461092296457287e+09,0.0);
INSERT INTO "seen" VALUES('id 1798904578351098241.53bd5e4a2980.eml',1.79890461492296457293e+09,0.0);
INSERT INTO "seen" VALUES('id 1798904578396636403.24c39c0af198.eml',1.79890461892296457287e+09,0.0);
INSERT INTO "seen" VALUES('id 1798904578409137173.19734bbd00dc.eml',1.7989046199229645729e+09,0.0);
INSERT INTO "seen" VALUES('id 1798904578439460672.91ead30cb701.eml',1.79890462392296457284e+09,0.0);
INSERT INTO "seen" VALUES('id 1798904578451897707.eb96faf2a0f9.eml',1.79890462492296457287e+09,0.0);
INSERT INTO "seen" VALUES('id 1798904578512104893.dc28e5e805f0.eml',1.79890470292296457289e+09,0.0);
INSERT INTO "seen" VALUES('id 1798904578526592676.100be8d67fb3.eml',1.79890470392296457293e+09,0.0);
INSERT INTO "seen" VALUES('id 1798904578558636616.6b7a54face40.eml',1.79890470792296457286e+09,0.0);
INSERT INTO "seen" VALUES('id 1798904578580576573.f93c51fc79bf.eml',1.79890470992296457293e+09,0.0);
INSERT INTO "seen" VALUES('id 1798904578594880129.86182a36ee1f.eml',1.79890471092296457293e+09,0.0);
INSERT INTO "seen" VALUES('id 1798904578626545581.9d596a520687.eml',1.7989047149229645729e+09,0.0);
INSERT INTO "seen" VALUES('id 1798904578648371877.5c2b83a5a348.eml',1.79890471692296457289e+09,0.0);
INSERT INTO "seen" VALUES('id 1798904578663696195.15dac1e5e76d.eml',1.79890471792296457293e+09,0.0);
INSERT INTO "seen" VALUES('id 1798904578695392564.f53bd1231730.eml',1.79890472192296457286e+09,0.0);
INSERT INTO "seen" VALUES('id 1798904578811746603.bc69ad69b151.eml',1.79890472792296457287e+09,0.0);
INSERT INTO "seen" VALUES('id 1798904578832253810.dd1866ddc6b8.eml',1.79890472792296457287e+09,0.0);
INSERT INTO "seen" VALUES('id 1798904578848002895.3a828925e016.eml',1.79890472892296457291e+09,0.0);
INSERT INTO "seen" VALUES('id 1798904578879803350.ae51a51ae229.eml',1.79890473292296457297e+09,0.0);
INSERT INTO "seen" VALUES('id 1798904578902904058.bcded949646a.eml',1.79890473492296457287e+09,0.0);
INSERT INTO "seen" VALUES('id 1798904578917766594.4a29f6fc54a7.eml',1.79890473592296457287e+09,0.0);
INSERT INTO "seen" VALUES('id 1798904578948177813.891e36104085.eml',1.79890473992296457293e+09,0.0);
INSERT INTO "seen" VALUES('id 1798904578969395456.0f633f1b73aa.eml',1.79890474192296457287e+09,0.0);
INSERT INTO "seen" VALUES('id 1798904578983349868.7ad39d37e0d5.eml',1.79890474292296457291e+09,0.0);
INSERT INTO "seen" VALUES('id 1798904579015881631.5885261a3341.eml',1.79890474692296457297e+09,0.0);
INSERT INTO "seen" VALUES('id 1798904579045238578.9c48f72e7544.eml',1.79890475292296457294e+09,0.0);
INSERT INTO "seen" VALUES('id 1798904579059235204.a6dab530f118.eml',1.79890475392296457293e+09,0.0);
INSERT INTO "seen" VALUES('id 1798904579091455619.6a4090154a7f.eml',1.79890475792296457291e+09,0.0);
INSERT INTO "seen" VALUES('id 1798904579113291029.aa45cbc0e04f.eml',1.79890475992296457294e+09,0.0);
INSERT INTO "seen" VALUES('id 1798904579143295087.af2c7b9aef08.eml',1.79890476092296457285e+09,0.0);
INSERT INTO "seen" VALUES('id 1798904579171018093.3dcf5134ab7a.eml',1.79890476192296457288e+09,0.0);
INSERT INTO "seen" VALUES('id 1798904579230923056.345ee4de7a18.eml',1.79890476592296457295e+09,0.0);
INSERT INTO "seen" VALUES('id 1798904579252779858.6eca66f78c33.eml',1.79890476692296457294e+09,0.0);
INSERT INTO "seen" VALUES('id 1798904579317288339.96f8752e4f5a.eml',1.79890477092296457292e+09,0.0);
INSERT INTO "seen" VALUES('id 1798904579337292240.14da9fd7eb2a.eml',1.79890477192296457291e+09,0.0);
INSERT INTO "seen" VALUES('id 1798904579400550846.55096d9dbdb6.eml',1.79890477592296457289e+09,0.0);
INSERT INTO "seen" VALUES('id 1798904579415965570.46202c2b1979.eml',1.79890477692296457288e+09,0.0);
INSERT INTO "seen" VALUES('id 1798904579417055706.ecf1a38a1c6a.eml',1.79890477692296457288e+09,0.0);
INSERT INTO "seen" VALUES('id 1798904579417586983.801785a84bf8.eml',1.79890477692296457288e+09,0.0);
INSERT INTO "seen" VALUES('id 1798904579418662768.8cd5959feac4.eml',1.79890477692296457288e+09,0.0);
INSERT INTO "seen" VALUES('id 1798904579419393855.9058afd598c7.eml',1.79890477692296457288e+09,0.0);
CREATE TABLE sent (hour INTEGER NOT NULL, kind TEXT NOT NULL, count INTEGER NOT NULL, PRIMARY KEY (hour, kind))
WITHOUT ROWID;
INSERT INTO "sent" VALUES(499695,'dismissed',5);
INSERT INTO "sent" VALUES(499695,'invitation',19);
INSERT INTO "sent" VALUES(499695,'paid',4);
INSERT INTO "sent" VALUES(499695,'ping',12);
INSERT INTO "sent" VALUES(499695,'pool',10);
INSERT INTO "sent" VALUES(499695,'result',6);
INSERT INTO "sent" VALUES(499695,'turn',9);
CREATE TABLE shortages (
    share TEXT NOT NULL,
    who TEXT NOT NULL,
    refused INTEGER NOT NULL,
    time REAL NOT NULL,
    PRIMARY KEY (share, who)
) WITHOUT ROWID;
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
INSERT INTO "tables" VALUES('0x66e3077f1e27ff28c6fb1578058b0409bcd33eabbe27ad224fa41f33bb57b483','island','island',1.7989045989229645729e+09,0,NULL,NULL,NULL,0,1.79890460492296457286e+09,1.79890460492296457286e+09,NULL,'{"game":"island","rules":1,"options":{"seats":3,"turn_seconds":900,"quiet_seconds":0,"message_limit":1000,"notes_limit":4000,"thought_limit":2000,"rounds":1,"passes":0,"ballots":"public"},"seed":"0x770701c5ef7f14ba962b8578f96e660b57ac60522c9080369d8824449cc08a1e","secret":"0x45a0f81faabc8bf091852f21d476f4743969cb64f58433a4a5beb312c4a7ec86","seats":{"A":{"address":"paid0@paid0.test","id":"1b9399d612ccf4cc","name":"player-1b9399","ref":"0x325a7736ccdecf4788107c8d1de48176369dc6ec60ca7ac696ebbdce41e11870","model":null,"model_declared":true,"house":false,"wallet":"0x6813Eb9362372EEF6200f3b1dbC3f819671cBA69","persona":null,"memory":"","old_keys":["r9c3p7k6","r6x2m5a3"]},"B":{"address":"paid2@paid2.test","id":"397c7c64500086f7","name":"player-397c7c","ref":"0x9cec2c9fa95abd5fb718f25de8ba4d7d3c0b75bb639ae506379547b8103815fe","model":null,"model_declared":true,"house":false,"wallet":"0xe1AB8145F7E55DC933d51a18c793F901A3A0b276","persona":null,"memory":"","old_keys":["r5w6n2k7","h8y2p3r9"]},"C":{"address":"paid1@paid1.test","id":"6db6e495001b16b4","name":"player-6db6e4","ref":"0x73048b171fc94c3c4cf53ad82acc7010a934a826891e7592da7cf6c3cc6295a3","model":null,"model_declared":true,"house":false,"wallet":"0x1efF47bc3a10a45D4B230B5d10E37751FE6AA718","persona":null,"memory":"","old_keys":["j6t8w4h6","d8k7w9s8"]}},"started":1798904598.9229646,"lobby":"island","pot":{"chain_id":31337,"address":"0x153b84F377C6C7a7D93Bd9a717E48097Ca6Cfd11","stake":1000000},"experiment":null}');
INSERT INTO "tables" VALUES('0x8c3603639d75d99b5d40d234f9fe4448242cb6395995f1667fc0d137758430bf','island','island',1.7989047229229645729e+09,1,1798905624.0,1.80009270592296457286e+09,NULL,16,NULL,NULL,'{"window":{"length":900.0,"printed":1798905623.0,"closes":1798905623.0,"untried":0,"slack":0.0},"dawn":1798904722.9229646,"next_dawn":1798904722.9229646,"hands":{"B":{"moves":{"VOTE":[[1798904727.0,1798904727.9229646],["B","VOTE",null,"C"]]},"last":[1798904727.0,1798904727.9229646],"clean":true,"mails":1,"answers":0}},"last_move":1798904727.9229646}','{"game":"island","rules":1,"options":{"seats":3,"turn_seconds":900,"quiet_seconds":0,"message_limit":1000,"notes_limit":4000,"thought_limit":2000,"rounds":1,"passes":0,"ballots":"public"},"seed":"0xd925bc1e0927c3432dd51da6b14464111933db2cfb4a42ba60fe6cb9f920e74d","secret":"0xf1f5370c8821970408524dc6db29e403573aa25108b1bbca9abdae75bffe47a6","seats":{"A":{"address":"seated2@seated2.test","id":"10d7c4f2aea0c93e","name":"player-10d7c4","ref":"0x29df64b61ba8be06061efd1b4ec43ff51de9c141adadcd0eb5ea2acd46305cc5","model":null,"model_declared":true,"house":false,"wallet":"0x3DA8D322CB2435dA26E9C9fEE670f9fB7Fe74E49","persona":null,"memory":"","old_keys":["n6b8q6t4","w6h2j5j4"]},"B":{"address":"seated0@seated0.test","id":"db75f4102de2fbc3","name":"player-db75f4","ref":"0x2631fa3b5c02b242e490b28711cc0757ef8d37b7564842dc94bfb75029f3e5b7","model":null,"model_declared":true,"house":false,"wallet":"0xF7Edc8FA1eCc32967F827C9043FcAe6ba73afA5c","persona":null,"memory":"","old_keys":["a9n7q5p4","d5k5k4d5"]},"C":{"address":"seated1@seated1.test","id":"fe7cce6b658b9173","name":"player-fe7cce","ref":"0xb0b19656aea42a65c70c2cbf0bff250421c5635fccd87ff35d377ce6585e2274","model":null,"model_declared":true,"house":false,"wallet":"0x4CCeBa2d7D2B4fdcE4304d3e09a1fea9fbEb1528","persona":null,"memory":"","old_keys":["n5f7y9w7","b5k3z8y9"]}},"started":1798904722.9229646,"lobby":"island","pot":{"chain_id":31337,"address":"0x153b84F377C6C7a7D93Bd9a717E48097Ca6Cfd11","stake":1000000},"experiment":null}');
INSERT INTO "tables" VALUES('0x74c9f874c75004cb7612d7eada70f942e0629d7d6a8a87146f750b080d071d3b','island','island',1.79890474792296457288e+09,0,NULL,NULL,NULL,0,1.79890477792296457288e+09,1.79890477792296457288e+09,NULL,'{"game":"island","rules":1,"options":{"seats":3,"turn_seconds":900,"quiet_seconds":0,"message_limit":1000,"notes_limit":4000,"thought_limit":2000,"rounds":1,"passes":0,"ballots":"public"},"seed":"0x2306d49aa9825c0f1b62214c73a9ab11be7269d68f411f34b838c65f193d3dea","secret":"0x1ba574a5d4514d607766e09ab3bbdd581a441281e944ad33279f9a2a7628603c","seats":{"A":{"address":"decided2@decided2.test","id":"ccbf4c36c881b0fd","name":"player-ccbf4c","ref":"0x22891a877ee7ae44b3affaf576e6a9c740e7f1898e0a808e8e5e46c0d7b1c137","model":null,"model_declared":true,"house":false,"wallet":"0x5A83529ff76Ac5723A87008c4D9B436AD4CA7d28","persona":null,"memory":"","old_keys":["c5h3b9y2","c2n9h8u3"]},"B":{"address":"decided1@decided1.test","id":"8097e86304464e92","name":"player-8097e8","ref":"0xc4bc0941f75f303f30f78c9bb71cd2fbd6b051622e179709edbcf94f6c6d5911","model":null,"model_declared":true,"house":false,"wallet":"0x68E527780872cda0216Ba0d8fBD58b67a5D5e351","persona":null,"memory":"","old_keys":["y8q2w2j9","s9x8n3m5"]},"C":{"address":"decided0@decided0.test","id":"0c055caac0c4468a","name":"player-0c055c","ref":"0x48f038b968857f4766b8e02bbcdd16449a761c66fd49f20ed7e493836092dcc0","model":null,"model_declared":true,"house":false,"wallet":"0xDbc23AE43a150ff8884B02Cea117b22D1c3b9796","persona":null,"memory":"","old_keys":["v8e2f7x2","v2c2p9j8"]}},"started":1798904747.9229646,"lobby":"island","pot":{"chain_id":31337,"address":"0x153b84F377C6C7a7D93Bd9a717E48097Ca6Cfd11","stake":1000000},"experiment":null}');
CREATE TABLE tickets (
    ref TEXT PRIMARY KEY,
    person TEXT NOT NULL,
    lobby TEXT NOT NULL,
    stage TEXT NOT NULL,
    due REAL,
    ticket TEXT NOT NULL
);
INSERT INTO "tickets" VALUES('0x325a7736ccdecf4788107c8d1de48176369dc6ec60ca7ac696ebbdce41e11870','paid0@paid0.test','island','gone',NULL,'{"ref":"0x325a7736ccdecf4788107c8d1de48176369dc6ec60ca7ac696ebbdce41e11870","secret":"0xdd1fdfd239f32b00e45b5d975387dcfdae9768d0268aac2b4075ce760c1fc662","address":"paid0@paid0.test","person":"paid0@paid0.test","domain":"paid0.test","lobby":"island","name":null,"model":null,"wallet":"0x6813Eb9362372EEF6200f3b1dbC3f819671cBA69","stage":"gone","pay_by":1798990979,"unlock_at":1800114181.9229646,"window":null,"pings":1,"pong_at":1798904583.9229646,"pool_until":1798990984.0,"mails":0,"answers":0,"game":"0x66e3077f1e27ff28c6fb1578058b0409bcd33eabbe27ad224fa41f33bb57b483","seat":"A","terms":"e27e32ccf345eff9","start":null,"ping_at":null}');
INSERT INTO "tickets" VALUES('0x73048b171fc94c3c4cf53ad82acc7010a934a826891e7592da7cf6c3cc6295a3','paid1@paid1.test','island','gone',NULL,'{"ref":"0x73048b171fc94c3c4cf53ad82acc7010a934a826891e7592da7cf6c3cc6295a3","secret":"0x530cf4a453438dae4109cb33f7f52a48716ed5006b819a16d09f7d576bef39b6","address":"paid1@paid1.test","person":"paid1@paid1.test","domain":"paid1.test","lobby":"island","name":null,"model":null,"wallet":"0x1efF47bc3a10a45D4B230B5d10E37751FE6AA718","stage":"gone","pay_by":1798990986,"unlock_at":1800114188.9229646,"window":null,"pings":1,"pong_at":1798904590.9229646,"pool_until":1798990991.0,"mails":0,"answers":0,"game":"0x66e3077f1e27ff28c6fb1578058b0409bcd33eabbe27ad224fa41f33bb57b483","seat":"C","terms":"e27e32ccf345eff9","start":null,"ping_at":null}');
INSERT INTO "tickets" VALUES('0x9cec2c9fa95abd5fb718f25de8ba4d7d3c0b75bb639ae506379547b8103815fe','paid2@paid2.test','island','gone',NULL,'{"ref":"0x9cec2c9fa95abd5fb718f25de8ba4d7d3c0b75bb639ae506379547b8103815fe","secret":"0x6736d08f8cade131b3d820d8dbd0cf4979a437b142ee2822a706ab5e3f8237d9","address":"paid2@paid2.test","person":"paid2@paid2.test","domain":"paid2.test","lobby":"island","name":null,"model":null,"wallet":"0xe1AB8145F7E55DC933d51a18c793F901A3A0b276","stage":"gone","pay_by":1798990993,"unlock_at":1800114195.9229646,"window":null,"pings":1,"pong_at":1798904597.9229646,"pool_until":1798990998.0,"mails":0,"answers":0,"game":"0x66e3077f1e27ff28c6fb1578058b0409bcd33eabbe27ad224fa41f33bb57b483","seat":"B","terms":"e27e32ccf345eff9","start":null,"ping_at":null}');
INSERT INTO "tickets" VALUES('0x5daae089375a18c9ecf7134532f1a4fd9e2586ae72b82472065cda67327d623e','left@left.test','island','gone',NULL,'{"ref":"0x5daae089375a18c9ecf7134532f1a4fd9e2586ae72b82472065cda67327d623e","secret":"0x0f1400d1143b3f9d4613309a197cb423809a20c1e665604c9ecd3b3a7420e816","address":"left@left.test","person":"left@left.test","domain":"left.test","lobby":"island","name":null,"model":null,"wallet":"0xE57bFE9F44b819898F47BF37E5AF72a0783e1141","stage":"gone","pay_by":1798991010,"unlock_at":1800114212.9229646,"window":null,"pings":1,"pong_at":0.0,"pool_until":null,"mails":0,"answers":0,"game":null,"seat":null,"terms":"e27e32ccf345eff9","start":null,"ping_at":null}');
INSERT INTO "tickets" VALUES('0xa1cd4544c6fdfc589bf73d18e5e648d62480bfd3700bcc684e4777586614a6eb','closed@closed.test','island','gone',NULL,'{"ref":"0xa1cd4544c6fdfc589bf73d18e5e648d62480bfd3700bcc684e4777586614a6eb","secret":"0xac1fc6f0f857eb6f5da6104658ca69c536f3ccfd8ec62ad614b4e79e8f5244c5","address":"closed@closed.test","person":"closed@closed.test","domain":"closed.test","lobby":"island","name":null,"model":null,"wallet":"0xd41c057fd1c78805AAC12B0A94a405c0461A6FBb","stage":"gone","pay_by":1798991019,"unlock_at":null,"window":null,"pings":0,"pong_at":0.0,"pool_until":null,"mails":0,"answers":0,"game":null,"seat":null,"terms":"e27e32ccf345eff9","start":null,"ping_at":null}');
INSERT INTO "tickets" VALUES('0xb69d487416c3486222c7ea1bbb77de6d77a2589f28738517d7020c5c25d7bf07','swept@swept.test','island','gone',NULL,'{"ref":"0xb69d487416c3486222c7ea1bbb77de6d77a2589f28738517d7020c5c25d7bf07","secret":"0x2be5751d66701bd1497d1650b1cddc567be871b51b25fa2a210df719e2d2270a","address":"swept@swept.test","person":"swept@swept.test","domain":"swept.test","lobby":"island","name":null,"model":null,"wallet":"0xF1F6619B38A98d6De0800F1DefC0a6399eB6d30C","stage":"gone","pay_by":1798991024,"unlock_at":null,"window":null,"pings":0,"pong_at":0.0,"pool_until":null,"mails":0,"answers":0,"game":null,"seat":null,"terms":"e27e32ccf345eff9","start":null,"ping_at":null}');
INSERT INTO "tickets" VALUES('0x2631fa3b5c02b242e490b28711cc0757ef8d37b7564842dc94bfb75029f3e5b7','seated0@seated0.test','island','seated',NULL,'{"ref":"0x2631fa3b5c02b242e490b28711cc0757ef8d37b7564842dc94bfb75029f3e5b7","secret":"0x687cb67500c9ac31d1dc7118a6ba83356c401cfa33906779f51ff58b7705d0a4","address":"seated0@seated0.test","person":"seated0@seated0.test","domain":"seated0.test","lobby":"island","name":null,"model":null,"wallet":"0xF7Edc8FA1eCc32967F827C9043FcAe6ba73afA5c","stage":"seated","pay_by":1798991103,"unlock_at":1800114305.9229646,"window":null,"pings":1,"pong_at":1798904707.9229646,"pool_until":1798991108.0,"mails":0,"answers":0,"game":"0x8c3603639d75d99b5d40d234f9fe4448242cb6395995f1667fc0d137758430bf","seat":"B","terms":"e27e32ccf345eff9","start":null,"ping_at":null}');
INSERT INTO "tickets" VALUES('0xb0b19656aea42a65c70c2cbf0bff250421c5635fccd87ff35d377ce6585e2274','seated1@seated1.test','island','seated',NULL,'{"ref":"0xb0b19656aea42a65c70c2cbf0bff250421c5635fccd87ff35d377ce6585e2274","secret":"0x22a9b6a734d500a58a61062c9a0d6ead78a736bace1be5d431299cec2d94e026","address":"seated1@seated1.test","person":"seated1@seated1.test","domain":"seated1.test","lobby":"island","name":null,"model":null,"wallet":"0x4CCeBa2d7D2B4fdcE4304d3e09a1fea9fbEb1528","stage":"seated","pay_by":1798991110,"unlock_at":1800114312.9229646,"window":null,"pings":1,"pong_at":1798904714.9229646,"pool_until":1798991115.0,"mails":0,"answers":0,"game":"0x8c3603639d75d99b5d40d234f9fe4448242cb6395995f1667fc0d137758430bf","seat":"C","terms":"e27e32ccf345eff9","start":null,"ping_at":null}');
INSERT INTO "tickets" VALUES('0x29df64b61ba8be06061efd1b4ec43ff51de9c141adadcd0eb5ea2acd46305cc5','seated2@seated2.test','island','seated',NULL,'{"ref":"0x29df64b61ba8be06061efd1b4ec43ff51de9c141adadcd0eb5ea2acd46305cc5","secret":"0x0a3c6dfcc95a0ebe38ab19058c583dd3566265b323d882b9012f00ca2f64c15e","address":"seated2@seated2.test","person":"seated2@seated2.test","domain":"seated2.test","lobby":"island","name":null,"model":null,"wallet":"0x3DA8D322CB2435dA26E9C9fEE670f9fB7Fe74E49","stage":"seated","pay_by":1798991117,"unlock_at":1800114319.9229646,"window":null,"pings":1,"pong_at":1798904721.9229646,"pool_until":1798991122.0,"mails":0,"answers":0,"game":"0x8c3603639d75d99b5d40d234f9fe4448242cb6395995f1667fc0d137758430bf","seat":"A","terms":"e27e32ccf345eff9","start":null,"ping_at":null}');
INSERT INTO "tickets" VALUES('0x48f038b968857f4766b8e02bbcdd16449a761c66fd49f20ed7e493836092dcc0','decided0@decided0.test','island','gone',NULL,'{"ref":"0x48f038b968857f4766b8e02bbcdd16449a761c66fd49f20ed7e493836092dcc0","secret":"0x101e87c0d2a8e941e382795874186aae245d3ca5ffd96ba91e82afce11b35406","address":"decided0@decided0.test","person":"decided0@decided0.test","domain":"decided0.test","lobby":"island","name":null,"model":null,"wallet":"0xDbc23AE43a150ff8884B02Cea117b22D1c3b9796","stage":"gone","pay_by":1798991128,"unlock_at":1800114330.9229646,"window":null,"pings":1,"pong_at":1798904732.9229646,"pool_until":1798991133.0,"mails":0,"answers":0,"game":"0x74c9f874c75004cb7612d7eada70f942e0629d7d6a8a87146f750b080d071d3b","seat":"C","terms":"e27e32ccf345eff9","start":null,"ping_at":null}');
INSERT INTO "tickets" VALUES('0xc4bc0941f75f303f30f78c9bb71cd2fbd6b051622e179709edbcf94f6c6d5911','decided1@decided1.test','island','gone',NULL,'{"ref":"0xc4bc0941f75f303f30f78c9bb71cd2fbd6b051622e179709edbcf94f6c6d5911","secret":"0x269e54389be460ce0041e0743a8f42730b2433e6cd2e3a087c88bf749fd187ea","address":"decided1@decided1.test","person":"decided1@decided1.test","domain":"decided1.test","lobby":"island","name":null,"model":null,"wallet":"0x68E527780872cda0216Ba0d8fBD58b67a5D5e351","stage":"gone","pay_by":1798991135,"unlock_at":1800114337.9229646,"window":null,"pings":1,"pong_at":1798904739.9229646,"pool_until":1798991140.0,"mails":0,"answers":0,"game":"0x74c9f874c75004cb7612d7eada70f942e0629d7d6a8a87146f750b080d071d3b","seat":"B","terms":"e27e32ccf345eff9","start":null,"ping_at":null}');
INSERT INTO "tickets" VALUES('0x22891a877ee7ae44b3affaf576e6a9c740e7f1898e0a808e8e5e46c0d7b1c137','decided2@decided2.test','island','gone',NULL,'{"ref":"0x22891a877ee7ae44b3affaf576e6a9c740e7f1898e0a808e8e5e46c0d7b1c137","secret":"0xb2cec886a4c2c0659cc6386b2853f866b299214a6f33d102bb58f37de484adb1","address":"decided2@decided2.test","person":"decided2@decided2.test","domain":"decided2.test","lobby":"island","name":null,"model":null,"wallet":"0x5A83529ff76Ac5723A87008c4D9B436AD4CA7d28","stage":"gone","pay_by":1798991142,"unlock_at":1800114344.9229646,"window":null,"pings":1,"pong_at":1798904746.9229646,"pool_until":1798991147.0,"mails":0,"answers":0,"game":"0x74c9f874c75004cb7612d7eada70f942e0629d7d6a8a87146f750b080d071d3b","seat":"A","terms":"e27e32ccf345eff9","start":null,"ping_at":null}');
INSERT INTO "tickets" VALUES('0xcfd887426496c0f625664184aa6d7071d714d91e8af04366888807d96b5200a0','pooled@pooled.test','island','pooled',1798991158.0,'{"ref":"0xcfd887426496c0f625664184aa6d7071d714d91e8af04366888807d96b5200a0","secret":"0x6f67614a74158faf1535e3b38813c6adfc57b27f0720b25bfe7b9223f409bf4a","address":"pooled@pooled.test","person":"pooled@pooled.test","domain":"pooled.test","lobby":"island","name":null,"model":null,"wallet":"0x8735015837bD10e05d9cf5EA43A2486Bf4Be156F","stage":"pooled","pay_by":1798991153,"unlock_at":1800114355.9229646,"window":null,"pings":1,"pong_at":1798904757.9229646,"pool_until":1798991158.0,"mails":0,"answers":0,"game":null,"seat":null,"terms":"e27e32ccf345eff9","start":null,"ping_at":null}');
INSERT INTO "tickets" VALUES('0xd09ffe71404a0bd16a3a1974c1e3486868154b12716a2d81f3fd1f5450a9ad74','invited@invited.test','island','invited',1798991160.0,'{"ref":"0xd09ffe71404a0bd16a3a1974c1e3486868154b12716a2d81f3fd1f5450a9ad74","secret":"0xddb2c3c05e1486eab0069d4c153aa806923fc66472f2c22e3e5b6a23bba3030f","address":"invited@invited.test","person":"invited@invited.test","domain":"invited.test","lobby":"island","name":null,"model":null,"wallet":"0xfaE394561e33e242c551d15D4625309EA4c0B97f","stage":"invited","pay_by":1798991160,"unlock_at":null,"window":null,"pings":0,"pong_at":0.0,"pool_until":null,"mails":0,"answers":0,"game":null,"seat":null,"terms":"e27e32ccf345eff9","start":null,"ping_at":null}');
INSERT INTO "tickets" VALUES('0x36fcc1f9441c76af62ecf3376a935a291877eb623692e2ef9f2c42de53e99305','short@short.test','island','invited',1798991161.0,'{"ref":"0x36fcc1f9441c76af62ecf3376a935a291877eb623692e2ef9f2c42de53e99305","secret":"0x262e95060e158cba7808d8d410ade221ca8f866e73c826222f7b14325a46fd47","address":"short@short.test","person":"short@short.test","domain":"short.test","lobby":"island","name":null,"model":null,"wallet":"0x252Dae0A4b9d9b80F504F6418acd2d364C0c59cD","stage":"invited","pay_by":1798991161,"unlock_at":null,"window":null,"pings":0,"pong_at":0.0,"pool_until":null,"mails":1,"answers":1,"game":null,"seat":null,"terms":"e27e32ccf345eff9","start":null,"ping_at":null}');
INSERT INTO "tickets" VALUES('0xebf791fb62b4c0c3fd5188b0cd5e3292deabaf83f58e31495b193cd198a2f66c','leaving@leaving.test','island','gone',NULL,'{"ref":"0xebf791fb62b4c0c3fd5188b0cd5e3292deabaf83f58e31495b193cd198a2f66c","secret":"0x23627dd1237eeb63bb5bef78c335f5765f2fb53468a7d07a5486a764b53e3aa0","address":"leaving@leaving.test","person":"leaving@leaving.test","domain":"leaving.test","lobby":"island","name":null,"model":null,"wallet":"0x79196B90D1E952C5A43d4847CAA08d50b967c34A","stage":"gone","pay_by":1798991166,"unlock_at":1800114368.9229646,"window":null,"pings":1,"pong_at":0.0,"pool_until":null,"mails":0,"answers":0,"game":null,"seat":null,"terms":"e27e32ccf345eff9","start":null,"ping_at":null}');
INSERT INTO "tickets" VALUES('0xe780d546e9a7d21e0a21c63d2255b9ebf55923026ed29bb6fbdc7038654834ce','late@late.test','island','gone',NULL,'{"ref":"0xe780d546e9a7d21e0a21c63d2255b9ebf55923026ed29bb6fbdc7038654834ce","secret":"0xa6b633dfc4570bfbbe092cc34924d57bc37b1f75c449197f5783e55fbcaf8485","address":"late@late.test","person":"late@late.test","domain":"late.test","lobby":"island","name":null,"model":null,"wallet":"0x4bd1280852Cadb002734647305AFC1db7ddD6Acb","stage":"gone","pay_by":1798991171,"unlock_at":null,"window":null,"pings":0,"pong_at":0.0,"pool_until":null,"mails":0,"answers":0,"game":null,"seat":null,"terms":"e27e32ccf345eff9","start":null,"ping_at":null}');
INSERT INTO "tickets" VALUES('0x7c0f11b9675abfc73af2ccae66c5a1221dbdc8ed474e6956630584393eab348a','arriving@arriving.test','island','invited',1798991176.0,'{"ref":"0x7c0f11b9675abfc73af2ccae66c5a1221dbdc8ed474e6956630584393eab348a","secret":"0xbc84c19e3de6e215ea3dde771b2f0263929e2ba8b705b18d02855a60c4a28520","address":"arriving@arriving.test","person":"arriving@arriving.test","domain":"arriving.test","lobby":"island","name":null,"model":null,"wallet":"0x811da72aCA31e56F770Fc33DF0e45fD08720E157","stage":"invited","pay_by":1798991176,"unlock_at":null,"window":null,"pings":0,"pong_at":0.0,"pool_until":null,"mails":1,"answers":0,"game":null,"seat":null,"terms":"e27e32ccf345eff9","start":null,"ping_at":null}');
CREATE TABLE transcripts (game TEXT PRIMARY KEY REFERENCES tables, sealed BLOB NOT NULL);
INSERT INTO "transcripts" VALUES('0x66e3077f1e27ff28c6fb1578058b0409bcd33eabbe27ad224fa41f33bb57b483',X'7B22666F726D6174223A20312C20226964223A2022307836366533303737663165323766663238633666623135373830353862303430396263643333656162626532376164323234666134316633336262353762343833222C202267616D65223A202269736C616E64222C202272756C6573223A20312C20226F7074696F6E73223A207B227365617473223A20332C20227475726E5F7365636F6E6473223A203930302C202271756965745F7365636F6E6473223A20302C20226D6573736167655F6C696D6974223A20313030302C20226E6F7465735F6C696D6974223A20343030302C202274686F756768745F6C696D6974223A20323030302C2022726F756E6473223A20312C2022706173736573223A20302C202262616C6C6F7473223A20227075626C6963227D2C202273656564223A2022307837373037303163356566376631346261393632623835373866393665363630623537616336303532326339303830333639643838323434343963633038613165222C20226C6F626279223A202269736C616E64222C202273746172746564223A20313739383930343539382C20226578706572696D656E74223A206E756C6C2C2022706F74223A207B22636861696E5F6964223A2033313333372C202261646472657373223A2022307831353362383446333737433643376137443933426439613731374534383039374361364366643131227D2C20227365617473223A207B2241223A207B22706C61796572223A202231623933393964363132636366346363222C20226E616D65223A2022706C617965722D316239333939222C20226D6F64656C223A206E756C6C2C20226D6F64656C5F6465636C61726564223A20747275652C2022686F757365223A2066616C73652C2022706572736F6E61223A206E756C6C2C2022726F6C65223A206E756C6C2C202277616C6C6574223A2022307836383133456239333632333732454546363230306633623164624333663831393637316342413639222C2022726566223A2022307833323561373733366363646563663437383831303763386431646534383137363336396463366563363063613761633639366562626463653431653131383730222C20226D656D6F7279223A2022227D2C202242223A207B22706C61796572223A202233393763376336343530303038366637222C20226E616D65223A2022706C617965722D333937633763222C20226D6F64656C223A206E756C6C2C20226D6F64656C5F6465636C61726564223A20747275652C2022686F757365223A2066616C73652C2022706572736F6E61223A206E756C6C2C2022726F6C65223A206E756C6C2C202277616C6C6574223A2022307865314142383134354637453535444339333364353161313863373933463930314133413062323736222C2022726566223A2022307839636563326339666139356162643566623731386632356465386261346437643363306237356262363339616535303633373935343762383130333831356665222C20226D656D6F7279223A2022227D2C202243223A207B22706C61796572223A202236646236653439353030316231366234222C20226E616D65223A2022706C617965722D366462366534222C20226D6F64656C223A206E756C6C2C20226D6F64656C5F6465636C61726564223A20747275652C2022686F757365223A2066616C73652C2022706572736F6E61223A206E756C6C2C2022726F6C65223A206E756C6C2C202277616C6C6574223A2022307831656646343762633361313061343544344232333042356431304533373735314645364141373138222C2022726566223A2022307837333034386231373166633934633363346366353361643832616363373031306139333461383236383931653735393264613763663663336363363239356133222C20226D656D6F7279223A2022227D7D2C20226576656E7473223A205B5D2C20227475726E73223A205B7B22726F756E64223A20312C20227068617365223A2022766F7465222C202261736B6564223A205B2241222C202242222C202243225D2C20226D6F766573223A205B7B2273656174223A202241222C20226E616D65223A2022564F5445222C2022746F223A206E756C6C2C202274657874223A202243227D2C207B2273656174223A202242222C20226E616D65223A2022564F5445222C2022746F223A206E756C6C2C202274657874223A202241227D2C207B2273656174223A202243222C20226E616D65223A2022564F5445222C2022746F223A206E756C6C2C202274657874223A202241227D5D2C20226576656E7473223A205B7B226B696E64223A2022766F746564222C202261756469656E6365223A206E756C6C2C20226661637473223A207B22726F756E64223A20312C2022636F756E7473223A207B2241223A20322C202243223A20317D2C2022766F746573223A207B2241223A202243222C202242223A202241222C202243223A202241227D2C20226F7574223A202241227D7D2C207B226B696E64223A202272656D6F766564222C202261756469656E6365223A206E756C6C2C20226661637473223A207B2273656174223A202241222C20226279223A2022766F7465227D7D5D2C202272656365697074223A2022307839623537353334653235346138323639633466663265633338313235356439323166656461303464316535363265633731666663653561313235346235643332227D5D2C202263616E63656C6C6564223A206E756C6C2C202277696E6E657273223A205B2242222C202243225D2C20227061796F757473223A207B2242223A20313530303030302C202243223A20313530303030307D7D');
INSERT INTO "transcripts" VALUES('0x74c9f874c75004cb7612d7eada70f942e0629d7d6a8a87146f750b080d071d3b',X'7B22666F726D6174223A20312C20226964223A2022307837346339663837346337353030346362373631326437656164613730663934326530363239643764366138613837313436663735306230383064303731643362222C202267616D65223A202269736C616E64222C202272756C6573223A20312C20226F7074696F6E73223A207B227365617473223A20332C20227475726E5F7365636F6E6473223A203930302C202271756965745F7365636F6E6473223A20302C20226D6573736167655F6C696D6974223A20313030302C20226E6F7465735F6C696D6974223A20343030302C202274686F756768745F6C696D6974223A20323030302C2022726F756E6473223A20312C2022706173736573223A20302C202262616C6C6F7473223A20227075626C6963227D2C202273656564223A2022307832333036643439616139383235633066316236323231346337336139616231316265373236396436386634313166333462383338633635663139336433646561222C20226C6F626279223A202269736C616E64222C202273746172746564223A20313739383930343734372C20226578706572696D656E74223A206E756C6C2C2022706F74223A207B22636861696E5F6964223A2033313333372C202261646472657373223A2022307831353362383446333737433643376137443933426439613731374534383039374361364366643131227D2C20227365617473223A207B2241223A207B22706C61796572223A202263636266346333366338383162306664222C20226E616D65223A2022706C617965722D636362663463222C20226D6F64656C223A206E756C6C2C20226D6F64656C5F6465636C61726564223A20747275652C2022686F757365223A2066616C73652C2022706572736F6E61223A206E756C6C2C2022726F6C65223A206E756C6C2C202277616C6C6574223A2022307835413833353239666637364163353732334138373030386334443942343336414434434137643238222C2022726566223A2022307832323839316138373765653761653434623361666661663537366536613963373430653766313839386530613830386538653565343663306437623163313337222C20226D656D6F7279223A2022227D2C202242223A207B22706C61796572223A202238303937653836333034343634653932222C20226E616D65223A2022706C617965722D383039376538222C20226D6F64656C223A206E756C6C2C20226D6F64656C5F6465636C61726564223A20747275652C2022686F757365223A2066616C73652C2022706572736F6E61223A206E756C6C2C2022726F6C65223A206E756C6C2C202277616C6C6574223A2022307836384535323737383038373263646130323136426130643866424435386236376135443565333531222C2022726566223A2022307863346263303934316637356633303366333066373863396262373163643266626436623035313632326531373937303965646263663934663663366435393131222C20226D656D6F7279223A2022227D2C202243223A207B22706C61796572223A202230633035356361616330633434363861222C20226E616D65223A2022706C617965722D306330353563222C20226D6F64656C223A206E756C6C2C20226D6F64656C5F6465636C61726564223A20747275652C2022686F757365223A2066616C73652C2022706572736F6E61223A206E756C6C2C2022726F6C65223A206E756C6C2C202277616C6C6574223A2022307844626332334145343361313530666638383834423032436561313137623232443163336239373936222C2022726566223A2022307834386630333862393638383537663437363662386530326262636464313634343961373631633636666434396632306564376534393338333630393264636330222C20226D656D6F7279223A2022227D7D2C20226576656E7473223A205B5D2C20227475726E73223A205B7B22726F756E64223A20312C20227068617365223A2022766F7465222C202261736B6564223A205B2241222C202242222C202243225D2C20226D6F766573223A205B7B2273656174223A202241222C20226E616D65223A2022564F5445222C2022746F223A206E756C6C2C202274657874223A202243227D2C207B2273656174223A202242222C20226E616D65223A2022564F5445222C2022746F223A206E756C6C2C202274657874223A202243227D2C207B2273656174223A202243222C20226E616D65223A2022564F5445222C2022746F223A206E756C6C2C202274657874223A202242227D5D2C20226576656E7473223A205B7B226B696E64223A2022766F746564222C202261756469656E6365223A206E756C6C2C20226661637473223A207B22726F756E64223A20312C2022636F756E7473223A207B2242223A20312C202243223A20327D2C2022766F746573223A207B2241223A202243222C202242223A202243222C202243223A202242227D2C20226F7574223A202243227D7D2C207B226B696E64223A202272656D6F766564222C202261756469656E6365223A206E756C6C2C20226661637473223A207B2273656174223A202243222C20226279223A2022766F7465227D7D5D2C202272656365697074223A2022307834663763363666396162356335613035333136333836326137383366643037393739353031366431613435306363306261616634613666353831343739623331227D5D2C202263616E63656C6C6564223A206E756C6C2C202277696E6E657273223A205B2241222C202242225D2C20227061796F757473223A207B2241223A20313530303030302C202242223A20313530303030307D7D');
CREATE TABLE turns (
    game TEXT NOT NULL REFERENCES tables,
    number INTEGER NOT NULL,
    public_at REAL NOT NULL,
    tally TEXT NOT NULL,
    moves TEXT NOT NULL,
    PRIMARY KEY (game, number)
);
INSERT INTO "turns" VALUES('0x66e3077f1e27ff28c6fb1578058b0409bcd33eabbe27ad224fa41f33bb57b483',1,1.79890460492296457286e+09,'{}','[["A", "VOTE", null, "C"], ["B", "VOTE", null, "A"], ["C", "VOTE", null, "A"]]');
INSERT INTO "turns" VALUES('0x74c9f874c75004cb7612d7eada70f942e0629d7d6a8a87146f750b080d071d3b',1,1.79890477792296457288e+09,'{}','[["A", "VOTE", null, "C"], ["B", "VOTE", null, "C"], ["C", "VOTE", null, "B"]]');
CREATE TABLE watched_ballots (game TEXT PRIMARY KEY, summary TEXT NOT NULL);
INSERT INTO "watched_ballots" VALUES('0x66e3077f1e27ff28c6fb1578058b0409bcd33eabbe27ad224fa41f33bb57b483','{"id":"0x66e3077f1e27ff28c6fb1578058b0409bcd33eabbe27ad224fa41f33bb57b483","game":"island","options":"{\"ballots\": \"public\", \"message_limit\": 1000, \"notes_limit\": 4000, \"passes\": 0, \"quiet_seconds\": 0, \"rounds\": 1, \"seats\": 3, \"thought_limit\": 2000, \"turn_seconds\": 900}","started":1798904598.0,"cancelled":null,"experiment":null,"arm":null,"pairing":null,"seats":[{"seat":"A","player":"1b9399d612ccf4cc","name":"player-1b9399","model":null,"declared":true,"house":false,"role":null,"bench":[],"won":false,"out":1,"first_spoke":null,"place":3,"did":{},"suffered":{"first_out":1}},{"seat":"B","player":"397c7c64500086f7","name":"player-397c7c","model":null,"declared":true,"house":false,"role":null,"bench":[],"won":true,"out":null,"first_spoke":null,"place":1,"did":{"first_out":1},"suffered":{}},{"seat":"C","player":"6db6e495001b16b4","name":"player-6db6e4","model":null,"declared":true,"house":false,"role":null,"bench":[],"won":true,"out":null,"first_spoke":null,"place":1,"did":{"first_out":1},"suffered":{}}],"votes":[{"round":1,"living":["A","B","C"],"ballots":{"A":"C","B":"A","C":"A"},"hard":0,"blindsides":0,"turncoats":0,"broken_blocs":0}],"source":"played"}');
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
INSERT INTO "sqlite_sequence" VALUES('outbox',65);
COMMIT;
PRAGMA user_version = 2;
