"""Tables of other shapes: narrow, wide, quoted, and in many small files."""

from collections.abc import Iterator
from dataclasses import replace

from bench.data import generated, pick, polars, recipe
from bench.harness import Cell, Job
from bench.matrix.cells import cell, job
from bench.matrix.commands import concat
from bench.matrix.inputs import text
from bench.matrix.operations import CONVERT, SORT
from bench.matrix.outputs import OUTPUTS
from bench.matrix.trips import LARGE, SMALL


def reshaped(name: str, column: str, options: str = "") -> str:
    query = f"SELECT * REPLACE ({column}) FROM trips LIMIT 1000000"
    return LARGE.derived(f"-{name}.csv", query, f"FORMAT csv{options}")


MANY = ", ".join(f"hash(i, {n}) % 9999 AS c{n}" for n in range(999))
SHAPES = {
    "narrow": generated("pairs.csv", 5_000_000, f"{pick(30, 10**6)} AS id, i % 7 AS n"),
    "1,000 columns": generated("thousand.csv", 20_000, f"{pick(30, 10**6)} AS id, {MANY}"),
    "all quoted": reshaped("quoted", "id AS id", ", FORCE_QUOTE *"),
    "multi-line": reshaped("multi-line", "replace(memo, 'a', chr(10) || '\"') AS memo"),
    "non-Latin": reshaped("non-latin", "translate(memo, 'abcdef012', 'жπ語한éщ漢字ع') AS memo"),
}


def european() -> Job:
    with_commas = "replace(fare::text, '.', ',') AS fare"
    path = reshaped("european", with_commas, r", DELIMITER ';', NEW_LINE '\r\n'")
    fare = "pl.col('fare').str.replace(',', '.').cast(float)"
    as_text = "separator=';', infer_schema=False"
    rows = f"pl.scan_csv('{path}', {as_text}).sort({fare}, maintain_order=True)"
    return cell(
        Cell("Shape", "CRLF, semicolons and decimal commas", "sort"),
        text(path),
        f"riffle sort {path} -k fare -o $OUT/o.csv",
        {"Polars": polars(f"{rows}.sink_csv('$OUT/o.csv', separator=';')")},
        polars(f"assert {rows}.collect().equals(pl.read_csv('$OUT/o.csv', {as_text}))"),
    )


def tiny_files() -> Job:
    folder = recipe(
        "trip-tiny-files",
        f"""mkdir $NEW; awk -v to=$NEW 'NR == 1 {{ header = $0; next }} NR > 100001 {{ exit }}
        NR % 10 == 2 {{ close(f); f = sprintf("%s/%05d.csv", to, NR / 10); print header > f }}
        {{ print > f }}' {SMALL.csv}""",
        SMALL.csv,
    )
    made = concat(Cell("Shape", "10,000 tiny files", "to csv"), SMALL, folder)
    return replace(made, floors={"cat": f"cat {folder}/* > $OUT/o.csv"})


def shape_jobs() -> Iterator[Job]:
    for shape, path in SHAPES.items():
        yield job(Cell("Shape", shape, "sort"), LARGE, text(path), SORT, OUTPUTS["csv"])
        for to in ("csv", "jsonl", "parquet"):
            yield job(Cell("Shape", shape, f"to {to}"), LARGE, text(path), CONVERT, OUTPUTS[to])
    yield european()
    yield tiny_files()
