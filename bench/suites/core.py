"""Sort, merge, concat and split on delimited files."""

from bench.data import ORDERS, SMALL_ORDERS, duckdb, generated, one_of, pick, polars, recipe
from bench.harness import Job

NUMBERS = generated(
    "numbers.csv", 10_000_000, f"{pick(1, 10**9)} AS id, {pick(2, 1000)} AS x, {pick(3, 10)} AS y"
)
WIDE = generated(
    "wide.csv",
    100_000,
    f"{pick(1, 10**9)} AS id, "
    + ", ".join(f"'w' || hash(i, {n}) % 99999 AS c{n}" for n in range(299)),
)
QUOTED = generated(
    "quoted.csv",
    2_000_000,
    f"""{pick(1, 10**9)} AS id, 'Park, ' || {pick(2, 9999)} AS who,
    'said "' || {one_of(3, "yes", "no", "maybe, later")} || '"' AS answer,
    'first line' || chr(10) || 'second, line ' || {pick(4, 10**9)} || chr(10) || 'end' AS memo""",
)
LONG = generated(
    "long.csv", 10_000, f"{pick(1, 10**9)} AS id, repeat('long text ', {pick(2, 4000)} + 1) AS body"
)


def dealt(files: int, body: str) -> str:
    """A recipe that deals the lines of `body` out to files with the orders' header."""
    return f"""mkdir $NEW; {body} | split -n r/{files} -d -a 3 --additional-suffix .csv \
        --filter '{{ head -n 1 {ORDERS}; cat; }} > $FILE' - $NEW/"""


HUNDRED = recipe("hundred", dealt(100, f"tail -n +2 {ORDERS}"), ORDERS)
SIXTEEN = recipe("sixteen", dealt(16, f"tail -n +2 {ORDERS} | sort -s -t, -k1,1n"), ORDERS)
DIFFERING = recipe(
    "differing",
    f"""mkdir $NEW; n=0; orders=(1-9 9-1 1-6,9 5,1-4,7-9)
    for f in {HUNDRED}/*; do qsv select ${{orders[n++ % 4]}} $f > $NEW/${{f##*/}}; done""",
    HUNDRED,
)
FIVE = ["id", "account", "region", "day", "amount"]


def text_table(path: str, options: str = "") -> str:
    return f"read_csv('{path}', all_varchar = true, header = true{options})"


def same_as(query: str) -> str:
    """A check that riffle's o.csv is, byte for byte, DuckDB's result."""
    return duckdb(f"COPY ({query}) TO '$OUT/expected.csv'") + "; cmp $OUT/o.csv $OUT/expected.csv"


def stably(table: str, order: str) -> str:
    numbered = f"SELECT *, row_number() OVER () AS place FROM {table}"
    return f"SELECT * EXCLUDE (place) FROM ({numbered}) ORDER BY {order}, place"


def copy(path: str) -> dict[str, str]:
    return {"cp": f"cp -r {path} $OUT/"}


def sort_job(
    name: str, path: str, keys: str, sql: str, by: str, more_peers: dict[str, str], **targets: int
) -> Job:
    return Job(
        name,
        [path],
        f"riffle sort {path} -k {keys} -o $OUT/o.csv",
        {
            "DuckDB": duckdb(f"COPY (FROM {text_table(path)} ORDER BY {sql}) TO '$OUT/o.csv'"),
            "Polars": polars(
                f"pl.scan_csv('{path}', infer_schema=False).sort({by}).sink_csv('$OUT/o.csv')"
            ),
            **more_peers,
        },
        same_as(stably(text_table(path), sql)),
        targets.get("speedup"),
        targets.get("memory"),
        copy(path),
    )


def sort_by_id(name: str, path: str, more_peers: dict[str, str], **targets: int) -> Job:
    by = "pl.col('id').cast(pl.Int64)"
    return sort_job(name, path, "id", "id::bigint", by, more_peers, **targets)


def gnu_sort(path: str, options: str) -> dict[str, str]:
    return {"GNU sort": f"sort -s -t, {options} {path} -o $OUT/o.csv"}


def small_peers(path: str) -> dict[str, str]:
    return {
        **gnu_sort(path, "-k1,1n"),
        "qsv": f"qsv sort -N -s id {path} -o $OUT/o.csv",
        "csvtk": f"csvtk sort -k id:n {path} -o $OUT/o.csv",
        "Miller": f"mlr --csv sort -nf id {path} > $OUT/o.csv",
    }


JOBS = [
    sort_by_id("sort by an integer", ORDERS, gnu_sort(ORDERS, "-k1,1n"), speedup=10, memory=675),
    sort_job(
        "sort by text with long shared prefixes",
        ORDERS,
        "account",
        "account",
        "'account'",
        gnu_sort(ORDERS, "-k2,2"),
        speedup=12,
        memory=675,
    ),
    sort_job(
        "sort by text, date descending, decimal",
        ORDERS,
        "region,day:desc,amount",
        "region, day::date DESC, amount::decimal(9, 2)",
        "'region', 'day', pl.col('amount').cast(pl.Float64), descending=[False, True, False]",
        {},
        speedup=12,
        memory=675,
    ),
    Job(
        "sort with `--memory 64M`",
        [ORDERS],
        f"riffle sort {ORDERS} -k id --memory 64M -o $OUT/o.csv",
        gnu_sort(ORDERS, "-k1,1n -S 64M"),
        same_as(stably(text_table(ORDERS), "id::bigint")),
        11,
        64,
        copy(ORDERS),
    ),
    Job(
        "merge 16 sorted files",
        [SIXTEEN],
        f"riffle merge {SIXTEEN} -k id -o $OUT/o.csv",
        gnu_sort(f"{SIXTEEN}/*", "-m -k1,1n"),
        same_as(stably(text_table(f"{SIXTEEN}/*"), "id::bigint")),
        6,
        100,
        copy(SIXTEEN),
    ),
    Job(
        "concat 100 files",
        [HUNDRED],
        f"riffle concat {HUNDRED} -o $OUT/o.csv",
        {
            "qsv": f"qsv cat rows {HUNDRED}/* -o $OUT/o.csv",
            "Polars": polars(
                f"pl.scan_csv('{HUNDRED}/*', infer_schema=False).sink_csv('$OUT/o.csv')"
            ),
        },
        f"{{ head -n 1 {HUNDRED}/000.csv; tail -q -n +2 {HUNDRED}/*; }} | cmp - $OUT/o.csv",
        4,
        100,
        copy(HUNDRED),
    ),
    Job(
        "concat 100 differing files, 5 columns selected",
        [DIFFERING],
        f"riffle concat {DIFFERING} --select {','.join(FIVE)} -o $OUT/o.csv",
        {
            "Polars": polars(
                "import glob\n"
                f"pl.concat([pl.scan_csv(f, infer_schema=False).select({FIVE}) "
                f"for f in sorted(glob.glob('{DIFFERING}/*'))]).sink_csv('$OUT/o.csv')"
            ),
        },
        same_as(
            f"SELECT {', '.join(FIVE)} FROM "
            + text_table(f"{DIFFERING}/*", ", union_by_name = true")
        ),
        3.5,
        100,
        copy(DIFFERING),
    ),
    Job(
        "split by a column, 200 groups",
        [ORDERS],
        f"riffle split {ORDERS} --by region -o $OUT/",
        {
            "qsv": f"qsv partition region $OUT {ORDERS}",
            "DuckDB": duckdb(
                f"COPY (FROM {text_table(ORDERS)}) TO '$OUT' "
                "(FORMAT csv, PARTITION_BY region, WRITE_PARTITION_COLUMNS)"
            ),
        },
        f"tail -n +2 {ORDERS} | sort -s -t, -k3,3 | cmp - <(tail -q -n +2 $OUT/R???.csv)",
        12,
        100,
        copy(ORDERS),
    ),
    Job(
        "split by rows",
        [ORDERS],
        f"riffle split {ORDERS} --rows 100000 -o $OUT/",
        {
            "Polars": polars(
                f"pl.scan_csv('{ORDERS}', infer_schema=False)"
                ".sink_csv(pl.PartitionBy('$OUT', max_rows_per_file=100000))"
            ),
            "qsv": f"qsv split --size 100000 $OUT {ORDERS}",
        },
        f"tail -n +2 {ORDERS} | cmp - <(tail -q -n +2 $OUT/*)",
        4,
        100,
        copy(ORDERS),
    ),
    sort_by_id("sort 1 MB", SMALL_ORDERS, small_peers(SMALL_ORDERS)),
    sort_by_id("sort narrow numbers", NUMBERS, {}),
    sort_by_id("sort 300 columns", WIDE, gnu_sort(WIDE, "-k1,1n")),
    sort_by_id("sort quoted, multi-line records", QUOTED, {}),
    sort_by_id("sort long records", LONG, gnu_sort(LONG, "-k1,1n")),
]
