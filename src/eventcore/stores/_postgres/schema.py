"""The tables, the one function that writes to them, and how their changes come into one order.

Writers commit side by side, so a number from a sequence will not do: 8 may be committed while 7 is not yet.
A change's position is therefore made from the id of its transaction, as (id + shift) * 2^20 + its place
in the transaction. A reader goes only up to the horizon, which is the oldest transaction that is still
writing lines. If 7 and 9 are committed and 8 is not, it is given 7, and 9 once 8 has ended.

The `shift` keeps positions growing where a dump is restored to a server whose transaction ids are lower.
"""

from eventcore.stores._database import LAST_POSITION

SCHEMA_1 = """
    CREATE TABLE eventcore_schema (version integer NOT NULL);
    INSERT INTO eventcore_schema VALUES (1);
    CREATE TABLE eventcore_lines (
        game text COLLATE "C" NOT NULL, n bigint NOT NULL, line text NOT NULL, PRIMARY KEY (game, n)
    );
    CREATE INDEX eventcore_games ON eventcore_lines (game) WHERE n = -1"""

# Whether some stored position could not have come from a transaction of this server.
_IS_AHEAD = f"""({LAST_POSITION} >> 20) >=
    txid_snapshot_xmax(txid_current_snapshot()) + (SELECT shift FROM eventcore_schema)"""
_SHIFT = f"UPDATE eventcore_schema SET shift = greatest(0, ({LAST_POSITION} >> 20) + 1 - txid_current())"

_INDEX = """
    CREATE FUNCTION eventcore_index(id text, new_summary text, new_tags text[]) RETURNS void AS $$
    DECLARE
        old_tags text[] := coalesce((SELECT tags FROM eventcore_summaries WHERE game = id), '{}');
        missing text[] := new_tags;
        one text;
    BEGIN
        IF new_tags = '{}' THEN
            DELETE FROM eventcore_summaries WHERE game = id;
        ELSE
            INSERT INTO eventcore_summaries VALUES (id, new_summary, new_tags)
                ON CONFLICT (game) DO UPDATE SET summary = new_summary, tags = new_tags;
        END IF;
        FOREACH one IN ARRAY old_tags LOOP
            IF array_position(new_tags, one) IS NULL THEN
                DELETE FROM eventcore_tags WHERE tag = one AND game = id;
            ELSE
                missing := array_remove(missing, one);
            END IF;
        END LOOP;
        FOREACH one IN ARRAY missing LOOP
            INSERT INTO eventcore_tags VALUES (one, id) ON CONFLICT DO NOTHING;
        END LOOP;
    END $$ LANGUAGE plpgsql"""

# One statement, so that a client which stalls never holds a lock. Both locks come before the transaction gets
# its id: the table's tells readers to wait for it, and the game's makes a game's positions grow.
_WRITE = f"""
    CREATE FUNCTION eventcore_write(
        id text, previous text, start bigint, lines text[], summary text, tags text[]
    ) RETURNS boolean AS $$
    DECLARE
        lines_table text := 'eventcore_lines'::regclass::oid;
        last_line text;
        shifted_by bigint;
        first bigint;
    BEGIN
        -- A restored dump shows at the first write of a session, or at its first to the new table.
        IF current_setting('eventcore.checked', true) IS DISTINCT FROM lines_table THEN
            IF {_IS_AHEAD} THEN
                LOCK eventcore_lines IN EXCLUSIVE MODE;
                {_SHIFT} WHERE {_IS_AHEAD};
            END IF;
            PERFORM set_config('eventcore.checked', lines_table, false);
        END IF;
        LOCK eventcore_lines IN ROW EXCLUSIVE MODE;
        PERFORM pg_advisory_xact_lock(hashtext('eventcore_lines'), hashtext(id));
        SELECT (SELECT line FROM eventcore_lines WHERE game = id ORDER BY n DESC LIMIT 1), shift
            INTO last_line, shifted_by FROM eventcore_schema;
        IF last_line IS DISTINCT FROM previous THEN
            RETURN false;
        END IF;
        first := (txid_current() + shifted_by) << 20;
        IF previous IS NOT NULL AND start = -1 THEN
            DELETE FROM eventcore_lines WHERE game = id;
            INSERT INTO eventcore_deletions VALUES (first, id);
        END IF;
        INSERT INTO eventcore_lines (game, n, line, position)
            SELECT id, start + k - 1, line, first + k FROM unnest(lines) WITH ORDINALITY AS new (line, k);
        PERFORM eventcore_index(id, summary, tags);
        RETURN true;
    END $$ LANGUAGE plpgsql"""

# Whoever could read or add lines can go on doing so. Adding now takes rights on the new tables too.
_GRANTS = """
    DO $$
    DECLARE
        held record;
    BEGIN
        FOR held IN
            SELECT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END AS role, privilege_type
            FROM pg_class, aclexplode(coalesce(relacl, acldefault('r', relowner)))
            WHERE oid = 'eventcore_lines'::regclass AND privilege_type IN ('SELECT', 'INSERT')
        LOOP
            EXECUTE format(
                'GRANT %s ON eventcore_deletions, eventcore_summaries, eventcore_tags TO %s',
                CASE held.privilege_type WHEN 'SELECT' THEN 'SELECT' ELSE 'INSERT, UPDATE, DELETE' END,
                held.role
            );
        END LOOP;
    END $$"""

BEGIN_SCHEMA_2 = f"""
    SELECT set_config('search_path', relnamespace::regnamespace::text, true)
        FROM pg_class WHERE oid = 'eventcore_lines'::regclass;
    ALTER TABLE eventcore_lines ADD position bigint NOT NULL DEFAULT 0;
    ALTER TABLE eventcore_lines ALTER position DROP DEFAULT;
    CREATE TABLE eventcore_deletions (position bigint PRIMARY KEY, game text COLLATE "C" NOT NULL);
    CREATE TABLE eventcore_summaries (
        game text COLLATE "C" PRIMARY KEY, summary text NOT NULL, tags text[] NOT NULL
    ) WITH (fillfactor = 80);
    CREATE TABLE eventcore_tags (tag text COLLATE "C", game text COLLATE "C", PRIMARY KEY (tag, game));
    {_GRANTS};
    {_INDEX}"""
FINISH_SCHEMA_2 = f"""
    CREATE INDEX eventcore_changes ON eventcore_lines (position) WHERE n >= 0;
    ALTER TABLE eventcore_schema ADD shift bigint NOT NULL DEFAULT 0, REPLICA IDENTITY FULL;
    {_SHIFT}, version = 2;
    {_WRITE}"""

# The running transactions that are seen to have no lock for writing lines. They hold no reader up.
_NOT_WRITING = """
    WITH locks AS (SELECT * FROM pg_locks)
    SELECT transactionid::text::bigint FROM locks
    WHERE locktype = 'transactionid' AND mode = 'ExclusiveLock' AND virtualtransaction NOT IN (
        SELECT virtualtransaction FROM locks
        WHERE relation = 'eventcore_lines'::regclass AND mode IN ('RowExclusiveLock', 'ExclusiveLock')
    )"""
# A replica cannot see the primary's locks, so there every transaction counts.
_OLDEST_WRITER = f"""
    CASE WHEN pg_is_in_recovery() THEN txid_snapshot_xmin(now) ELSE coalesce(
        (SELECT min(id) FROM txid_snapshot_xip(now) AS id WHERE id % 4294967296 NOT IN ({_NOT_WRITING})),
        txid_snapshot_xmax(now)
    ) END"""
HORIZON = f"""
    SELECT CASE WHEN {_IS_AHEAD} THEN {LAST_POSITION} + 1 ELSE ({_OLDEST_WRITER} + shift) << 20 END
    FROM eventcore_schema, txid_current_snapshot() AS now"""
