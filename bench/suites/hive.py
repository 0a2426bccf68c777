"""Preparing a Hive table: types from every record, and normalised text."""

from bench.data import ORDERS, duckdb
from bench.harness import Job
from bench.suites.core import QUOTED, WIDE, copy

# Hive's text, with the escapes undone. Backslashes are rare enough here to undo in any order.
UNESCAPED = r"replace(replace(COLUMNS(*), '\n', chr(10)), '\\', '\')"


def prepare(name: str, path: str, speedup: float | None = None) -> Job:
    ours = rf"""SELECT {UNESCAPED} FROM read_csv('$OUT/t.hive', delim = e'\x01', quote = '',
        header = false, nullstr = '\N', all_varchar = true)"""
    theirs = f"FROM read_csv('{path}', all_varchar = true)"
    differences = f"(({ours}) EXCEPT ALL ({theirs})) UNION ALL (({theirs}) EXCEPT ALL ({ours}))"
    return Job(
        name,
        [path],
        f"riffle hive {path} --table-name t -o $OUT",
        {"DuckDB": duckdb(f"COPY (FROM read_csv('{path}')) TO '$OUT/o.csv'")},
        duckdb(f"SELECT error('the rows differ') FROM ({differences})"),
        speedup,
        memory=100,
        floors=copy(path),
    )


JOBS = [
    prepare("prepare a table", ORDERS, speedup=7),
    prepare("prepare quoted fields with line ends", QUOTED),
    prepare("prepare 300 columns", WIDE),
]
