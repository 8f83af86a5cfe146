"""The store's tables. A released migration is never edited: a change is a new one at the end."""

APPLICATION_ID = int.from_bytes(b"KSUT")

_OWNER = "player TEXT NOT NULL REFERENCES players ON DELETE CASCADE"

MIGRATIONS = (
    (
        "CREATE TABLE players (id TEXT PRIMARY KEY, name TEXT NOT NULL, key TEXT NOT NULL UNIQUE)",
        f"CREATE TABLE identities (id TEXT PRIMARY KEY, {_OWNER})",
        f"""CREATE TABLE high_scores (
            {_OWNER}, score INTEGER NOT NULL, played TEXT NOT NULL, steering TEXT NOT NULL,
            simulated INTEGER NOT NULL
        )""",
        # Each player has copies of their own, since an exercise may have been recorded from them.
        f"""CREATE TABLE snapshots (
            {_OWNER}, hash TEXT NOT NULL, packed BLOB NOT NULL, PRIMARY KEY (player, hash)
        )""",
        f"""CREATE TABLE programmes (
            {_OWNER}, id TEXT NOT NULL, issued REAL NOT NULL, data TEXT NOT NULL, PRIMARY KEY (player, id)
        )""",
        f"""CREATE TABLE attempts (
            number INTEGER PRIMARY KEY, {_OWNER}, id TEXT NOT NULL, time REAL NOT NULL, day TEXT NOT NULL,
            exercise TEXT NOT NULL, lesson TEXT NOT NULL, data TEXT NOT NULL, UNIQUE (player, id)
        )""",
        f"CREATE TABLE histories ({_OWNER} UNIQUE, exported TEXT NOT NULL)",
        "CREATE INDEX attempts_by_time ON attempts (player, time)",
        """CREATE TABLE motions (
            attempt INTEGER PRIMARY KEY REFERENCES attempts ON DELETE CASCADE, packed BLOB NOT NULL
        )""",
    ),
    (
        f"""CREATE TABLE lessons (
            {_OWNER}, id TEXT NOT NULL, time REAL NOT NULL, day TEXT NOT NULL, edition INTEGER NOT NULL,
            data TEXT NOT NULL, PRIMARY KEY (player, id)
        )""",
    ),
)
