"""Parquet, in and out."""

from dataclasses import replace

from bench.data import ORDERS, duckdb, polars, recipe
from bench.harness import Job


def polars_parquet(source: str, target: str) -> str:
    return polars(f"pl.scan_csv('{source}').sink_parquet('{target}', compression='snappy')")


def same_rows(parquet: str, table: str) -> str:
    """A check that a Parquet file and a table of SQL hold the same rows, in the same order."""
    return duckdb(
        f"""SELECT if(bool_and(a IS NOT DISTINCT FROM b), 'same', error('the rows differ'))
        FROM '{parquet}' a POSITIONAL JOIN {table} b"""
    )


# Made by another program, with the types that a database would have.
TYPED = f"read_csv('{ORDERS}', types = {{amount: 'decimal(9, 2)'}})"
PARQUET = recipe("orders-duckdb.parquet", duckdb(f"COPY (FROM {TYPED}) TO '$NEW'"), ORDERS)
UNCOMPRESSED = recipe(
    "orders-uncompressed.parquet",
    duckdb(f"COPY (FROM '{PARQUET}') TO '$NEW' (COMPRESSION uncompressed)"),
    PARQUET,
)
BY_POLARS = recipe("orders-polars.parquet", polars_parquet(ORDERS, "$NEW"), ORDERS)
PARTS = recipe(
    "orders-parquet-parts",
    "mkdir $NEW; "
    + duckdb(
        ";".join(
            f"COPY (FROM '{PARQUET}' LIMIT 250000 OFFSET {n * 250_000}) TO '$NEW/{n:02}.parquet'"
            for n in range(20)
        )
    ),
    PARQUET,
)
FEW = "amount > 7500 and status = 'paid'"


def to_parquet(
    name: str,
    source: str,
    riffle: str,
    query: str,
    frame: str,
    speedup: float,
    memory: int = 256,
    expected: str | None = None,
) -> Job:
    """A job that writes the rows of `expected`, or else of `query`, in their order."""
    return Job(
        name,
        [source],
        f"{riffle} -o $OUT/o.parquet",
        {
            "DuckDB": duckdb(f"COPY ({query}) TO '$OUT/o.parquet'"),
            "Polars": polars(f"{frame}.sink_parquet('$OUT/o.parquet', compression='snappy')"),
        },
        same_rows("$OUT/o.parquet", f"({expected or query})"),
        speedup=speedup,
        memory=memory,
    )


def with_codec(job: Job, inflates: bool = True, compresses: bool = False) -> Job:
    """Adds the floor of Snappy alone, on the same table's pages."""
    steps = [f"page_codec inflate {PARQUET}"] * inflates
    steps += [f"page_codec compress {UNCOMPRESSED}"] * compresses
    floors = {"Snappy": "; ".join(steps)}
    return replace(job, inputs=[*job.inputs, UNCOMPRESSED], floors=floors, near_floor=1.3)


TEN_TIMES = " ".join([PARQUET] * 10)
JOBS = [
    # What justifies a decoder of riffle's own.
    Job(
        "inflate Snappy's pages ten times",
        [PARQUET],
        f"page_codec inflate {TEN_TIMES}",
        {"the library": f"page_codec inflate-library {TEN_TIMES}"},
        f"page_codec compare {PARQUET}",
        speedup=2.5,
    ),
    with_codec(
        Job(
            "CSV to Parquet",
            [ORDERS, BY_POLARS],
            f"riffle convert {ORDERS} -o $OUT/o.parquet",
            {
                "Polars": polars_parquet(ORDERS, "$OUT/o.parquet"),
                "DuckDB": duckdb(f"COPY (FROM '{ORDERS}') TO '$OUT/o.parquet'"),
            },
            same_rows("$OUT/o.parquet", TYPED)
            + f"; (( $(stat -c %s $OUT/o.parquet) * 10 <= $(stat -c %s {BY_POLARS}) * 11 ))",
            speedup=2.5,
            memory=256,
        ),
        inflates=False,
        compresses=True,
    ),
    with_codec(
        Job(
            "Parquet to CSV",
            [PARQUET],
            f"riffle convert {PARQUET} -o $OUT/o.csv",
            {
                "Polars": polars(f"pl.scan_parquet('{PARQUET}').sink_csv('$OUT/o.csv')"),
                "DuckDB": duckdb(f"COPY (FROM '{PARQUET}') TO '$OUT/o.csv'"),
            },
            f"cmp $OUT/o.csv {ORDERS}",
            speedup=2.5,
            memory=256,
        )
    ),
    to_parquet(
        "concat 20 Parquet files",
        PARTS,
        f"riffle concat {PARTS}",
        f"FROM '{PARTS}/*.parquet'",
        f"pl.scan_parquet('{PARTS}/*.parquet')",
        speedup=5,
    ),
    with_codec(
        to_parquet(
            "sort Parquet to Parquet",
            PARQUET,
            f"riffle sort {PARQUET} -k id",
            f"FROM '{PARQUET}' ORDER BY id",
            f"pl.scan_parquet('{PARQUET}').sort('id', maintain_order=True)",
            speedup=2,
            memory=900,
            expected=f"""SELECT * EXCLUDE file_row_number
            FROM read_parquet('{PARQUET}', file_row_number = true) ORDER BY id, file_row_number""",
        ),
        compresses=True,
    ),
    with_codec(
        to_parquet(
            "filter Parquet to Parquet, keeping 6%",
            PARQUET,
            f'riffle convert {PARQUET} --where "{FEW}"',
            f"FROM '{PARQUET}' WHERE {FEW}",
            f"pl.scan_parquet('{PARQUET}')"
            ".filter((pl.col('amount') > 7500) & (pl.col('status') == 'paid'))",
            speedup=1.5,
        )
    ),
]
