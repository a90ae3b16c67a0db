"""Parquet files as other programs write them give the rows that DuckDB finds in them."""

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from harness import servers
from harness.rest import Rest

ROWS = """
SELECT id, if(hash(id) % 7 = 0, NULL, id % 50)::INT few, (hash(id) >> 1)::BIGINT many, NULL::INT nothing,
  if(id % 3 = 0, NULL, hash(id) % 2 = 0) flag, ((id % 999 - 500) / 100)::DECIMAL(5, 2) cents,
  (-id * 1234567.891)::DECIMAL(30, 3) wide, if(id > 9000, 'kind ' || id % 13, NULL) word, md5(id::TEXT) "text",
  TIMESTAMP '1960-01-01' + to_microseconds(id * 987654321987 % 3000000000000000) moment
FROM range(30000) t(id)
"""
WRITERS = {
    "duckdb": lambda rows, path: rows.write_parquet(str(path), row_group_size=12288),
    "pyarrow": lambda rows, path: pq.write_table(rows.to_arrow_table(), path),
    "small_pages": lambda rows, path: pq.write_table(
        rows.to_arrow_table(), path, data_page_size=900, dictionary_pagesize_limit=5000, write_page_index=True
    ),
    "second_version": lambda rows, path: pq.write_table(
        rows.to_arrow_table(), path, data_page_version="2.0", compression="zstd", store_decimal_as_integer=True
    ),
    "int96": lambda rows, path: pq.write_table(rows.to_arrow_table(), path, flavor="spark", compression="gzip"),
}
CONDITIONS = ["true", "few = 7 AND flag", "word IS NULL AND cents < -4.5", "id BETWEEN 20000 AND 20100 AND wide < 0"]


@pytest.mark.parametrize("writer", WRITERS)
def test_the_rows_are_duckdbs(tmp_path, writer):
    WRITERS[writer](duckdb.sql(ROWS), tmp_path / "t.parquet")
    with servers.tailgate("--data", tmp_path) as server:
        rest = Rest(server)
        for condition in CONDITIONS:
            sql = f"SELECT * FROM t WHERE {condition} ORDER BY id"
            expected = duckdb.sql(f"WITH t AS ({ROWS}) {sql}").to_arrow_table()
            found = pa.ipc.open_stream(rest.request("POST", "arrow", json={"statement": sql}).content).read_all()
            assert found.num_rows > 0
            assert found.cast(expected.schema).equals(expected), condition
        assert "conditions=[" in rest.query(rest.open_session(), "EXPLAIN SELECT * FROM t")[0][0]
