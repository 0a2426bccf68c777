"""Fixed-width files and logs."""

from bench.data import duckdb, polars, recipe
from bench.harness import Job

COLUMNS = [
    ("day", 10, "date"),
    ("first", 20, "string"),
    ("last", 20, "string"),
    ("id", 10, "numeric"),
    ("weight", 7, "numeric"),
    ("city", 12, "string"),
]
STARTS = [sum(length for _, length, _ in COLUMNS[:i]) for i in range(len(COLUMNS))]
LAYOUT = recipe(
    "people.layout",
    "printf '%s\\n' " + " ".join(",".join(map(str, column)) for column in COLUMNS) + " > $NEW",
)
PEOPLE = recipe(
    "people.txt",
    r"""awk 'BEGIN { srand(1); split("Ada Lee Maximilian Bo Zoe Noor Catherine", names)
    for (i = 0; i < 5000000; i++) printf "%d-%02d-%02d%-20s%-20s%10d%7.1f%-12s\n",
        1940 + rand() * 80, 1 + rand() * 12, 1 + rand() * 28, names[1 + int(rand() * 7)],
        names[1 + int(rand() * 7)] (rand() < 0.1 ? ", Jr" : "son"), rand() * 1e9, rand() * 150,
        "Town " int(rand() * 5000) }' > $NEW""",
)
ACCENTED = recipe("people-accented.txt", f"sed 's/Town/Töwn/; s/Zoe/Zoë/' {PEOPLE} > $NEW", PEOPLE)
HALF_BAD = recipe("people-half-bad.txt", f"sed '2~2s/-../-13/' {PEOPLE} > $NEW", PEOPLE)
LOG = recipe(
    "server.log",
    r"""awk 'BEGIN { srand(2); for (i = 0; i < 3600000; i++) {
    printf "[2024-01-01 %02d:%02d:%02d.%02d] INFO worker-%d served /api/orders/%d in %d ms\n",
        i / 360000, i / 6000 % 60, i / 100 % 60, i % 100, rand() * 64, rand() * 1e9, rand() * 900
    if (rand() < 0.1) for (n = 0; n < 7; n++)
        printf "    at org.example.orders.OrderService.lookUp(OrderService.java:%d)\n", rand() * 900
    } }' > $NEW""",
)
LOGS = recipe(
    "logs",
    rf"""mkdir $NEW
    awk -v to=$NEW '/^\[/ {{ file = to "/" n++ % 4 ".log" }} {{ print > file }}' {LOG}""",
    LOG,
)


def duckdb_conversion(path: str, output: str) -> str:
    spellings = {"date": "strftime(try_cast({} AS date), '%d/%m/%Y')", "numeric": "{}::decimal"}
    values, checks = [], []
    for (name, length, kind), start in zip(COLUMNS, STARTS, strict=True):
        value = f"trim(substr(line, {start + 1}, {length}))"
        values.append(f'{spellings[kind].format(value) if kind == "date" else value} AS "{name}"')
        checks += [f"{spellings[kind].format(value)} IS NOT NULL"] if kind in spellings else []
    lines = f"read_csv('{path}', columns = {{line: text}}, header = false, delim = '|', quote = '')"
    query = f"SELECT {', '.join(values)} FROM {lines} WHERE {' AND '.join(checks)}"
    return duckdb(f"COPY ({query}) TO '$OUT/{output}'")


def polars_conversion(path: str, sink: str = "csv('$OUT/o.csv', date_format='%d/%m/%Y')") -> str:
    slices = [(name, at, length) for (name, length, _), at in zip(COLUMNS, STARTS, strict=True)]
    return polars(f"""
lines = pl.scan_csv("{path}", has_header=False, separator="|", quote_char=None, new_columns=["l"])
lines.select(
    pl.col("l").str.slice(at, length).str.strip_chars().alias(name) for name, at, length in {slices}
).with_columns(
    pl.col("day").str.to_date("%Y-%m-%d"), pl.col("id").cast(int), pl.col("weight").cast(float)
).sink_{sink}""")


def conversion(name: str, path: str, peers: dict[str, str], speedup: int | None = None) -> Job:
    return Job(
        name,
        [path, LAYOUT],
        f"riffle convert {path} --layout {LAYOUT} -o $OUT/o.csv || test $? = 3",
        {"DuckDB": duckdb_conversion(path, "o.csv"), **peers},
        duckdb_conversion(path, "expected.csv") + "; cmp $OUT/o.csv $OUT/expected.csv",
        memory=100,
        speedup=speedup,
    )


PEOPLE_CSV = recipe("people-table.csv", polars_conversion(PEOPLE, "csv('$NEW')"), PEOPLE)
SORT_BY_ID = f"sort -s -t'|' -k1.51,1.60 {PEOPLE}"  # aligned numbers sort as text does

JOBS = [
    conversion("fixed width to CSV", PEOPLE, {"Polars": polars_conversion(PEOPLE)}, speedup=9),
    conversion("fixed width, non-ASCII", ACCENTED, {}),
    conversion("fixed width, half rejects", HALF_BAD, {}),
    Job(
        "fixed width to Parquet",
        [PEOPLE, LAYOUT],
        f"riffle convert {PEOPLE} --layout {LAYOUT} -o $OUT/o.parquet",
        {"Polars": polars_conversion(PEOPLE, "parquet('$OUT/o.parquet', compression='snappy')")},
        polars_conversion(PEOPLE, "parquet('$OUT/expected.parquet')")
        + "; "
        + polars(
            "ids = lambda path: pl.read_parquet(path)['id'].cast(int)\n"
            "assert ids('$OUT/o.parquet').equals(ids('$OUT/expected.parquet'))"
        ),
        speedup=2,
    ),
    Job(
        "fixed width, sort",
        [PEOPLE, LAYOUT],
        f"riffle sort {PEOPLE} --layout {LAYOUT} -k id -o $OUT/o.txt",
        {"GNU sort": f"{SORT_BY_ID} -o $OUT/o.txt"},
        f"{SORT_BY_ID} | cmp - $OUT/o.txt",
        speedup=2,
    ),
    Job(
        "CSV to fixed width",
        [PEOPLE_CSV, LAYOUT],
        f"riffle convert {PEOPLE_CSV} --out-layout {LAYOUT} -o $OUT/o.txt",
        {
            "DuckDB": duckdb(
                f"""COPY (SELECT printf('%-10s%-20s%-20s%10s%7s%-12s', *COLUMNS(*))
                FROM read_csv('{PEOPLE_CSV}', all_varchar = true))
                TO '$OUT/o.txt' (HEADER false, QUOTE '')"""
            )
        },
        f"cmp $OUT/o.txt {PEOPLE}",
        speedup=2,
    ),
    Job(
        "log split at a pattern",
        [LOG],
        rf"riffle split {LOG} --record-start '^\[' --rows 100000 -o $OUT/",
        {
            "mawk": r"""mawk -v to=$OUT '/^\[/ && n++ % 100000 == 0 { close(f); f = to "/" n }
            { print > f }' """
            + LOG
        },
        rf"cat $OUT/* | cmp - {LOG}; test $(grep -c '^\[' $OUT/server_0002.log) = 100000",
        speedup=7,
        memory=100,
    ),
    Job(
        "log split every 5,000 lines",
        [LOG],
        f"riffle split {LOG} --rows 5000 -o $OUT/",
        {"GNU split": f"split -l 5000 -a 4 {LOG} $OUT/"},
        f"cat $OUT/* | cmp - {LOG}; test $(wc -l < $OUT/server_0002.log) = 5000",
        speedup=1,
        memory=100,
    ),
    Job(
        "log merge by time",
        [LOGS],
        rf"riffle merge {LOGS} --record-start '^\[(?<time>[^]]+)\]' -k time -o $OUT/o.log",
        {},
        f"cmp $OUT/o.log {LOG}",
        memory=100,
    ),
]
