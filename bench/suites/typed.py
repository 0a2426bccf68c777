"""Schemas, and JSON Lines in and out."""

from bench.data import ORDERS, duckdb, polars, recipe
from bench.harness import Job

ORDERS_JSONL = recipe(
    "orders.jsonl", duckdb(f"COPY (FROM '{ORDERS}') TO '$NEW' (FORMAT json)"), ORDERS
)
TYPES = 'int string string date "decimal(6,2)" int string boolean string'


def same_rows(first: str, second: str) -> str:
    """A check that two tables have the same values, in the same order."""
    digest = "SELECT sum(hash(n, t)) FROM (SELECT row_number() OVER () AS n, t FROM {} t)"
    return duckdb(
        f"SELECT if(({digest.format(first)}) = ({digest.format(second)}), 1, error('they differ'))"
    )


JOBS = [
    Job(
        "schema from every row",
        [ORDERS],
        f"riffle schema {ORDERS} -o $OUT/o.csv",
        {
            "DuckDB": duckdb(f"DESCRIBE FROM read_csv('{ORDERS}', sample_size = -1)"),
            "Polars": polars(f"pl.scan_csv('{ORDERS}', infer_schema_length=None).collect_schema()"),
            "qsv": f"qsv stats --typesonly --infer-dates --cache-threshold 0 < {ORDERS}",
        },
        f"""test "$(sed '1d; s/^[^,]*,//; s/,[^,]*$//' $OUT/o.csv | paste -sd ' ')" = '{TYPES}'""",
        speedup=5,
        memory=100,
    ),
    Job(
        "CSV to typed JSON Lines",
        [ORDERS],
        f"riffle convert {ORDERS} -o $OUT/o.jsonl",
        {
            "Polars": polars(f"pl.scan_csv('{ORDERS}').sink_ndjson('$OUT/o.jsonl')"),
            "DuckDB": duckdb(f"COPY (FROM '{ORDERS}') TO '$OUT/o.jsonl' (FORMAT json)"),
        },
        same_rows("read_json('$OUT/o.jsonl')", f"read_csv('{ORDERS}')"),
        speedup=5,
        memory=100,
    ),
    Job(
        "JSON Lines to CSV",
        [ORDERS_JSONL],
        f"riffle convert {ORDERS_JSONL} -o $OUT/o.csv",
        {
            "Polars": polars(f"pl.scan_ndjson('{ORDERS_JSONL}').sink_csv('$OUT/o.csv')"),
            "DuckDB": duckdb(f"COPY (FROM read_json('{ORDERS_JSONL}')) TO '$OUT/o.csv'"),
        },
        same_rows("read_csv('$OUT/o.csv')", f"read_csv('{ORDERS}')"),
        speedup=6,
        memory=100,
    ),
]
