"""DuckDB reads the folders that Tailgate writes."""

from datetime import date
from decimal import Decimal

import duckdb
import pytest

from connections import pyhive_cursor, query
from harness import servers

KEYS = ["plain", "a/b=c", "50% off: #1?", "two words+", "é日😀", 'it\'s "so"', "back\\slash", None]
NOTES = ["x", "a,b", 'say "hi"', "two\nlines", "é", " padded ", "back\\slash", None]
COLUMNS = "columns = {'id': 'INT', 'note': 'VARCHAR', 'price': 'DECIMAL(5, 2)'}"

# How the table is stored, and DuckDB's function and options for that.
FORMATS = {
    "parquet": ("USING parquet", "read_parquet", ""),
    "json": ("USING json", "read_json", COLUMNS),
    "json.gz": ("USING json OPTIONS (compression 'gzip')", "read_json", COLUMNS),
    "csv": ("USING csv OPTIONS (header true, multiLine true, escape '\"')", "read_csv", f"header = true, {COLUMNS}"),
    "text": ("STORED AS TEXTFILE", "read_csv", f"header = false, sep = '\x01', quote = '', nullstr = '\\N', {COLUMNS}"),
}


@pytest.mark.parametrize("name", FORMATS)
def test_a_partitioned_table_after_an_overwrite(tmp_path, name):
    storage, function, options = FORMATS[name]
    # Hive's text cannot hold a newline, and Spark's CSV writer trims.
    notes = [note for note in NOTES if (name, note) not in [("text", "two\nlines"), ("csv", " padded ")]]
    rows = [(at, notes[at % len(notes)], Decimal("1.50"), key, date(2024, 2, 29)) for at, key in enumerate(KEYS)]
    with servers.tailgate("--writable", tmp_path) as server, pyhive_cursor(server) as cursor:
        cursor.execute(
            f"CREATE TABLE t (id INT, note STRING, price DECIMAL(5, 2)) {storage} "
            f"PARTITIONED BY (key STRING, day DATE) LOCATION '{tmp_path}'"
        )
        cursor.execute("INSERT INTO t VALUES (99, 'old', 0, NULL, DATE '2024-02-29')")
        values = ", ".join(["(%s, %s, 1.5, %s, DATE '2024-02-29')"] * len(rows))
        cursor.execute(f"INSERT OVERWRITE t VALUES {values}", [it for row in rows for it in (*row[:2], row[3])])
        cursor.execute("ALTER TABLE t ADD PARTITION (key = 'empty', day = '2024-03-01')")
        assert query(cursor, "SELECT count(*) FROM t") == [(len(rows),)]

        with duckdb.connect(config={"autoinstall_known_extensions": False}) as reader:
            source = f"{function}('{tmp_path}/*/*/part-*', hive_partitioning = true{options and ', '}{options})"
            assert reader.sql(f"SELECT id, note, price, key, day FROM {source} ORDER BY id").fetchall() == rows
