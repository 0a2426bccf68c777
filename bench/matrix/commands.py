"""The cells of the commands that do not write one table from one input."""

from dataclasses import replace
from pathlib import Path

import polars as pl

from bench.data import duckdb, polars, recipe
from bench.harness import Cell, Job
from bench.matrix.cells import cell, job, tables, with_feed, with_peers
from bench.matrix.checks import assert_same, table
from bench.matrix.inputs import Input, text
from bench.matrix.operations import CONVERT, SORT
from bench.matrix.outputs import OUTPUTS, Output
from bench.matrix.trips import TINY, Trips

# A split's pieces cannot go through a pipe, so the peers compress them, at the nearest level.
PIECE_OPTIONS = {
    "csv.gz": (", COMPRESSION gzip", ", compression='gzip', compression_level=2"),
    "csv.zst": (", COMPRESSION zstd", ", compression='zstd', compression_level=1"),
}


def split(place: Cell, trips: Trips, source: Input, output: Output, as_lake: bool = False) -> Job:
    sql, frame = tables(source, output.types)
    for_copy, for_sink = PIECE_OPTIONS.get(output.extension, ("", ""))
    peers = {}
    if output.copy and output.sink:
        folders = f"pl.PartitionBy('$OUT', key='zone', include_key={not as_lake})"
        sink = output.sink.replace("'PATH'", folders + for_sink)
        peers["Polars"] = polars(f"{frame}.{sink}")
        query = f"FROM {sql}"
        options = f"{output.copy}{for_copy}, WRITE_PARTITION_COLUMNS {not as_lake}"
        if output.extension == "jsonl":  # which DuckDB partitions only as lines of text
            query = f"SELECT zone, to_json(t) FROM {sql} t"
            options = "FORMAT csv, HEADER false, QUOTE '', ESCAPE ''"
        peers["DuckDB"] = duckdb(f"COPY ({query}) TO '$OUT' ({options}, PARTITION_BY zone)")
    else:
        peers["Polars"] = polars(
            f"for (zone,), part in {frame}.collect().group_by('zone'):\n"
            "    part.write_excel(f'$OUT/{zone}.xlsx')"
        )
    if source.path.endswith(".csv") and not as_lake:
        peers["qsv"] = f"qsv partition zone $OUT {source.path}"

    def check(out: Path, by_riffle: bool = True) -> None:
        pieces = [output.read(path) for path in sorted(out.rglob("*.*"))]
        if as_lake:
            pieces = pl.read_parquet(out, hive_partitioning=True).partition_by("zone")
        expected = table(source.rows)
        assert [piece["zone"].n_unique() for piece in pieces] == [1] * expected["zone"].n_unique()
        found = pl.concat(sorted(pieces, key=lambda p: p["zone"][0]), how="vertical_relaxed")
        assert_same(found, expected.sort("zone", maintain_order=True), in_order=by_riffle)

    names = "'zone={zone}/part.parquet'" if as_lake else ""
    command = f"riffle split {source.path} --by zone -o $OUT/{names}"
    made = cell(place, source, command, with_feed(source, peers), check)
    return replace(made, peer_check=(lambda out: check(out, False)) if trips is TINY else None)


def count(place: Cell, source: Input) -> Job:
    """The peers must decode every value, as riffle does, and not answer from statistics."""
    sql, frame = tables(source, "text")
    peers = {
        "Polars": polars(f"{frame}.select(pl.all().max()).collect()"),
        "DuckDB": duckdb(f"SELECT last(COLUMNS(*)) FROM {sql}"),
    }
    if source.path.endswith(".csv"):
        peers = {"qsv": f"qsv validate {source.path}"} | peers

    def check(out: Path) -> None:
        assert int((out / "count").read_text()) == table(source.rows).height

    command = f"riffle check {source.path} > $OUT/count"
    return cell(place, source, command, with_feed(source, peers), check)


def schema(place: Cell, trips: Trips) -> Job:
    peers = {
        "DuckDB": duckdb(f"DESCRIBE FROM read_csv('{trips.csv}', sample_size = -1)"),
        "qsv": f"qsv stats --typesonly --infer-dates --cache-threshold 0 < {trips.csv}",
    }
    types = "type bigint timestamp string string .decimal(7 int string"
    check = f"cut -d, -f2 $OUT/o.csv | paste -sd ' ' | grep -x '{types}'"
    return cell(place, text(trips.csv), f"riffle schema {trips.csv} -o $OUT/o.csv", peers, check)


def sorted_halves(trips: Trips) -> str:
    return recipe(
        f"trip{trips.rows}-halves",
        f"""mkdir $NEW; tail -n +2 {trips.csv} | sort -s -t, -k1,1n | split -n r/2 \
        --additional-suffix .csv --filter '{{ head -n 1 {trips.csv}; cat; }} > $FILE' - $NEW/""",
        trips.csv,
    )


def merge(place: Cell, trips: Trips) -> Job:
    """GNU sort has less to do: it takes each header for a record, and verifies no order."""
    halves = sorted_halves(trips)
    peers = {"GNU sort": f"sort -m -s -t, -k1,1n {halves}/* -o $OUT/o.csv"}
    check = job(place, trips, text(trips.csv), SORT, OUTPUTS["csv"]).check
    command = f"riffle merge {halves} -k id -o $OUT/o.csv"
    return cell(place, text(halves, trips.csv), command, peers, check)


def concat(place: Cell, trips: Trips, folder: str) -> Job:
    every = job(place, trips, text(f"{folder}/*.csv"), CONVERT, OUTPUTS["csv"]).peers
    return cell(
        place,
        text(folder),
        f"riffle concat {folder} -o $OUT/o.csv",
        {"qsv": f"qsv cat rows {folder}/* -o $OUT/o.csv"} | every,
        f"tail -q -n +2 {folder}/* | cmp - <(tail -n +2 $OUT/o.csv)",
    )


def append(place: Cell, trips: Trips) -> Job:
    made = job(place, trips, text(trips.csv), CONVERT, OUTPUTS["csv"])
    start = f"head -n 1 {trips.csv} > $OUT/o.csv"
    made = replace(made, riffle=f"{start}; riffle concat {trips.csv} --append -o $OUT/o.csv")
    return with_peers(made, {"qsv": f"qsv fmt {trips.csv} -o $OUT/o.csv"})
