"""gzip, zstd, bzip2, xz and zips, in and out."""

from bench.data import ENCODERS, ORDERS, duckdb, polars, program, recipe
from bench.harness import Job

TOOLS = {"gz": "gzip", "zst": "zstd"}
PACKED = {
    extension: recipe(f"orders.csv.{extension}", f"{tool} -c {ORDERS} > $NEW", ORDERS)
    for extension, tool in TOOLS.items()
}
DECODERS = {"gz": "igzip", "zst": "zstd", "bz2": "lbzip2", "xz": "xz -T0"}


def peers(source: str, target: str) -> dict[str, str]:
    return {
        "Polars": polars(f"pl.scan_csv('{source}', infer_schema=False).sink_csv('{target}')"),
        "DuckDB": duckdb(f"COPY (FROM read_csv('{source}', all_varchar = true)) TO '{target}'"),
    }


def reading(extension: str, speedup: float | None) -> Job:
    path, decoder = PACKED[extension], DECODERS[extension]
    return Job(
        f".csv.{extension} to CSV",
        [path],
        f"riffle convert {path} -o $OUT/o.csv",
        peers(path, "$OUT/o.csv"),
        f"cmp $OUT/o.csv {ORDERS}",
        speedup=speedup,
        memory=100,
        floors={decoder: f"{decoder} -dc {path} > $OUT/o.csv"},
    )


def is_packed(extension: str, csv: str) -> str:
    """A check of the text, and that the file is at most 5% larger than the peers' encoder makes."""
    out = f"$OUT/o.csv.{extension}"
    return f"""{DECODERS[extension]} -dc {out} | cmp - {csv}
    percent=$(( $(stat -c %s {out}) * 100 / $({ENCODERS[extension]} < {csv} | wc -c) ))
    echo "remark: $percent% of the peer's size"; (( percent <= 105 ))"""


def writing(extension: str) -> Job:
    """The peers' own codecs are slower at this level, so they write to the encoder."""
    out, encoder = f"$OUT/o.csv.{extension}", ENCODERS[extension]
    return Job(
        f"CSV to .csv.{extension}",
        [ORDERS],
        f"riffle convert {ORDERS} -o {out}",
        {
            f"{name} and {program(encoder)}": f"{command} | {encoder} > {out}"
            for name, command in peers(ORDERS, "/dev/stdout").items()
        },
        is_packed(extension, ORDERS),
        speedup=2,
        memory=100,
        floors={program(encoder): f"{encoder} < {ORDERS} > {out}"},
        near_floor=1.5,
    )


# bzip2 and xz are so slow that a tenth of the rows will do.
TENTH = recipe("orders-tenth.csv", f"head -n 500001 {ORDERS} > $NEW", ORDERS)


def slow_codec(extension: str, usual_tool: str) -> list[Job]:
    """Here the peer is the codec alone, which parses nothing."""
    packed = recipe(f"{TENTH}.{extension}", f"{usual_tool} -c {TENTH} > $NEW", TENTH)
    out, decoder, encoder = f"$OUT/o.csv.{extension}", DECODERS[extension], ENCODERS[extension]
    return [
        Job(
            f".csv.{extension} to CSV",
            [packed],
            f"riffle convert {packed} -o $OUT/o.csv",
            {program(decoder): f"{decoder} -dc {packed} > $OUT/o.csv"},
            f"cmp $OUT/o.csv {TENTH}",
            memory=100,
        ),
        Job(
            f"CSV to .csv.{extension}",
            [TENTH],
            f"riffle convert {TENTH} -o {out}",
            {program(encoder): f"{encoder} < {TENTH} > {out}"},
            is_packed(extension, TENTH),
            memory=100,
        ),
    ]


ZIP = recipe(
    "hundred.zip",
    f"""mkdir $NEW.d; tail -n +2 {ORDERS} |
    split -l 50000 -d --filter='{{ head -n 1 {ORDERS}; cat; }} > $FILE.csv' - $NEW.d/
    python -m zipfile -c $NEW $NEW.d/*; rm -r $NEW.d""",
    ORDERS,
)

JOBS = [
    Job(
        "a zip of 100 CSV files into one",
        [ZIP],
        f"riffle concat {ZIP} -o $OUT/o.csv",
        {"unzip": f"unzip -p {ZIP} > $OUT/o.csv"},
        f"cmp $OUT/o.csv {ORDERS}",
        speedup=4,
        memory=100,
    ),
    *slow_codec("bz2", "bzip2"),
    *slow_codec("xz", "xz -T0"),
    reading("gz", 3.5),
    reading("zst", None),  # bound by the one thread that decompresses
    writing("gz"),
    writing("zst"),
]
