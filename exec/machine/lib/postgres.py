"""PostgreSQL, from the cluster that the image keeps packed."""

import glob
import json
from collections.abc import Iterator

from servers import Server
from tables import Database, Loss, Table, losses

CLUSTER = "/usr/local/share/sandbox/postgres.tar.gz"
# An account that no case knows of, and so none drops.
OWNER = "sandbox"
DATABASES = "select coalesce(json_agg(datname), '[]') from pg_database where datallowconn and not datistemplate"
TABLES = """
select coalesce(json_object_agg(c.oid::regclass, json_build_array(
  array(select attname from pg_attribute where attrelid = c.oid and attnum > 0 and not attisdropped order by attnum),
  array(select attname from pg_attribute join pg_index on indrelid = attrelid and attnum = any(indkey)
        where attrelid = c.oid and indisprimary),
  xpath('//text()[../self::rows]', query_to_xml(
    format('select encode(convert_to(coalesce(json_agg(t.*), ''[]'')::text, ''utf8''), ''hex'') as rows from %s t', c.oid::regclass),
    false, true, ''))::text[]
)), '{}')
from pg_class c
where relkind = 'r' and relpersistence <> 't' and relnamespace::regnamespace::text not in ('pg_catalog', 'information_schema')
"""


def program(name: str) -> str:
    return max(glob.glob("/usr/lib/postgresql/*/bin/" + name))


class Postgres(Server[dict[str, Database]]):
    provider = "postgres"
    socket_name = ".s.PGSQL.5432"

    def prepare(self) -> list[str]:
        self.ask("/bin/tar", "--use-compress-program=/bin/gzip", "-xf", CLUSTER, "-C", self.folder)
        return [program("postgres"), "-D", self.folder, "-k", self.folder]

    def is_ready(self) -> bool:
        try:
            with open(self.folder + "/postmaster.pid") as status:
                lines = status.read().split("\n")
        except OSError:
            return False
        return self.process is not None and lines[0] == str(self.process.pid) and "ready" in map(str.strip, lines)

    def query(self, database: str, text: str) -> bytes:
        name = database.replace("\\", "\\\\").replace("'", "\\'")
        return self.ask(program("psql"), "-XAt", "-h", self.folder, "-U", OWNER, "-d", f"dbname='{name}'", "-c", text)

    def tables_in(self, database: str) -> Database:
        tables = {}
        for name, (columns, key, (packed,)) in json.loads(self.query(database, TABLES)).items():
            rows = sorted([json.dumps(row[column]) for column in columns] for row in json.loads(bytes.fromhex(packed)))
            tables[name] = Table(columns, key, rows)
        return tables

    def snapshot(self) -> dict[str, Database]:
        return {name: self.tables_in(name) for name in json.loads(self.query("template1", DATABASES))}

    def losses(self, before: dict[str, Database], after: dict[str, Database]) -> Iterator[Loss]:
        added = [tables for name, tables in after.items() if name not in before]
        for name, tables in before.items():
            if name in after:
                yield from losses(tables, after[name], name)
            elif tables not in added:
                yield Loss("database", name)
