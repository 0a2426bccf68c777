"""Every command by format, size, route and shape, on data that nothing else is tuned on."""

from collections.abc import Iterator

from bench.harness import Cell, Job
from bench.matrix import commands, operations
from bench.matrix.cells import job, with_peers
from bench.matrix.inputs import INPUTS, text
from bench.matrix.operations import CONVERT, GROUP, OPTIONS, SORT
from bench.matrix.outputs import OUTPUTS
from bench.matrix.shapes import shape_jobs
from bench.matrix.trips import SIZES, TINY

CSV = OUTPUTS["csv"]
MAIN_INPUTS = ["csv", "csv.gz", "csv.zst", "jsonl", "parquet", "xlsx"]
MAIN_OUTPUTS = ["csv", "jsonl", "parquet", "xlsx"]
ROUTES = ["pipe", "C++", "Python"]
OPERATIONS = {
    "sort": SORT,
    "join": operations.JOIN,
    "diff": operations.DIFF,
    "dedupe": operations.DEDUPE,
    "group": GROUP,
    "stats": operations.STATS,
    "`--set`": operations.SET,
    "sort `--limit`": operations.TOP,
}
# What qsv does with a CSV file. It is the quickest peer to start.
QSV = {
    "to csv": "qsv fmt {} -o $OUT/o.csv",
    "to xlsx": "qsv to xlsx $OUT/o.xlsx {}",
    "sort": "qsv sort -N -s id {} -o $OUT/o.csv",
}


def with_qsv(made: Job, task: str, path: str) -> Job:
    knows = task in QSV and path.endswith(".csv")
    return with_peers(made, {"qsv": QSV[task].format(path)}) if knows else made


def main_formats() -> Iterator[Job]:
    """Sort and split write the input's format."""
    for name in MAIN_INPUTS:
        for trips in INPUTS[name].sizes:
            source, place = INPUTS[name].of(trips), ("Input", f"{name}, {trips.size}")
            tasks = {f"to {to}": (CONVERT, OUTPUTS[to]) for to in MAIN_OUTPUTS}
            for task, (operation, output) in (tasks | {"sort": (SORT, OUTPUTS[name])}).items():
                if trips in output.sizes:
                    made = job(Cell(*place, task), trips, source, operation, output)
                    yield with_qsv(made, task, source.path)
            yield commands.split(Cell(*place, "split"), trips, source, OUTPUTS[name])
            yield commands.count(Cell(*place, "check"), source)


def commands_by_route() -> Iterator[Job]:
    """Each writes CSV. The second table of a join or a diff is CSV."""
    for name, operation in OPERATIONS.items():
        for trips in SIZES:
            place = ("Command", f"{name}, {trips.size}")
            for route in ["file", *ROUTES]:
                made = job(Cell(*place, route), trips, text(trips.csv), operation, CSV, route)
                yield made if route == "Python" else with_qsv(made, name, trips.csv)
            source = INPUTS["parquet"].of(trips)
            yield job(Cell(*place, "from parquet"), trips, source, operation, CSV)


def other_inputs() -> Iterator[Job]:
    for name in (name for name in INPUTS if name not in MAIN_INPUTS):
        for trips in INPUTS[name].sizes:
            source, place = INPUTS[name].of(trips), ("Input, to CSV", f"{name}, {trips.size}")
            for route in ["file", *ROUTES]:
                if (name, route) != ("lake", "pipe"):
                    yield job(Cell(*place, route), trips, source, CONVERT, CSV, route)
            yield job(Cell(*place, "group"), trips, source, GROUP, CSV)


def other_outputs() -> Iterator[Job]:
    for name in (name for name in OUTPUTS if name not in MAIN_OUTPUTS):
        for trips in OUTPUTS[name].sizes:
            for route in ["file", *ROUTES]:
                place = Cell("Output, from CSV", f"to {name}, {trips.size}", route)
                yield job(place, trips, text(trips.csv), CONVERT, OUTPUTS[name], route)
    for trips in SIZES:
        place = Cell("Output, from CSV", f"to a lake, {trips.size}", "file")
        yield commands.split(place, trips, text(trips.csv), OUTPUTS["parquet"], as_lake=True)


def other_jobs() -> Iterator[Job]:
    grid = "Job, on CSV"
    for trips in SIZES:
        source, size = text(trips.csv), trips.size
        yield commands.merge(Cell(grid, "merge", size), trips)
        yield commands.concat(Cell(grid, "concat", size), trips, commands.sorted_halves(trips))
        yield commands.schema(Cell(grid, "schema", size), trips)
        yield commands.append(Cell(grid, "`--append`", size), trips)
        for to in ("csv", "jsonl", "parquet"):
            place = Cell(grid, f"a pipe to {to}", size)
            yield job(place, trips, source, CONVERT, OUTPUTS[to], "pipe")
        for name, operation in OPTIONS.items():
            yield job(Cell(grid, name, size), trips, source, operation, CSV)


def start_up() -> Job:
    loop = "for i in {{1..100}}; do {} -o $OUT/$i.csv; done"
    return Job(
        "start-up: sort 100 rows 100 times",
        [TINY.csv],
        loop.format(f"riffle sort {TINY.csv} -k id"),
        {"csvtk": loop.format(f"csvtk sort {TINY.csv} -k id:n")},
        f"tail -n +2 {TINY.csv} | sort -t, -k1,1n | cmp - <(tail -n +2 $OUT/100.csv)",
        speedup=2,
    )


JOBS = [
    start_up(),
    *main_formats(),
    *commands_by_route(),
    *other_inputs(),
    *other_outputs(),
    *other_jobs(),
    *shape_jobs(),
]
