"""Makes a job of an input, an operation, an output, and a way to call riffle."""

import shlex
from dataclasses import replace
from pathlib import Path

from bench.data import BUILD, duckdb, polars, program, python, quoted, riffle_python
from bench.harness import Cell, Check, Job
from bench.matrix.checks import assert_same, assert_stats, evaluated
from bench.matrix.inputs import Input, Options, text
from bench.matrix.operations import CONVERT, STATS, Operation
from bench.matrix.outputs import Output
from bench.matrix.trips import LARGE, TINY, Trips

TYPES = {  # from the least work to the most, in DuckDB and in Polars
    "text": ("all_varchar = true", "infer_schema=False"),
    "numbers": ("all_varchar = false", "infer_schema=True"),
    "dates": ("all_varchar = false", "try_parse_dates=True"),
}
LOAD_ARROW = f"LD_PRELOAD={shlex.quote(str(BUILD / 'libriffle_parquet.so'))} /bin/true"


def cell(place: Cell, source: Input, riffle: str, peers: dict[str, str], check: Check) -> Job:
    """A job with the matrix's target and floors."""
    return Job(
        f"{place.row}, {place.column}",
        [source.path, source.rows, *source.needs],
        riffle,
        peers,
        check,
        speedup=2,
        floors={"cp": f"cp -r {source.path} $OUT/"} | source.floors,
        near_floor=1.5,
        overheads={"loading Arrow": LOAD_ARROW} if "parquet" in riffle else {},
        give_up_at=10,
        cell=place,
    )


def arguments(options: Options) -> str:
    return " ".join(
        f"--{name.replace('_', '-')}" + (f" {quoted(value)}" if isinstance(value, str) else "")
        for name, value in options.items()
    )


def riffle_command(route: str, command: str, paths: list[str], options: Options) -> str:
    first, *others = paths
    if route == "pipe":
        return f"cat {first} | riffle {shlex.join([command, '-', *others])} {arguments(options)}"
    if route == "C++":
        return f"call_library {shlex.join([command, *paths])} {arguments(options)}"
    if route == "Python":
        keywords = "".join(f", {name}={value!r}" for name, value in options.items())
        return riffle_python(f"import riffle\nriffle.{command}({repr(paths)[1:-1]}{keywords})")
    return f"riffle {shlex.join([command, *paths])} {arguments(options)}"


def tables(source: Input, *types: str) -> tuple[str | None, str | None]:
    """DuckDB's table and Polars's frame, with no more inference than is needed."""
    for_sql, for_frame = TYPES[max(types, key=list(TYPES).index)]
    return (
        source.sql and source.sql.replace("TYPES", for_sql),
        source.frame and source.frame.replace("TYPES", for_frame),
    )


def with_feed(source: Input, commands: dict[str, str]) -> dict[str, str]:
    """Puts the input's decoder before each command that reads from it."""
    return dict(
        (f"{source.feeder} and {name}", f"{source.feed} | {command}")
        if "/dev/stdin" in command or "open(0" in command
        else (name, command)
        for name, command in commands.items()
    )


def peers(
    source: Input, right: str, operation: Operation, output: Output, from_python: bool
) -> dict[str, str]:
    types = [operation.types, output.types]
    if right and "TYPES" not in (source.frame or ""):
        types.append("dates")  # to meet a typed table
    (sql, frame), (right_sql, right_frame) = (tables(t, *types) for t in (source, text(right)))
    path = f"$OUT/o.{output.extension}"
    target = "/dev/stdout" if output.encoder else path
    if source.feed_is_peer and operation is CONVERT and output.extension == "csv":
        return {source.feeder: f"{source.feed} > {path}"}  # which nothing after it could speed up
    commands = {}
    if frame and right_frame and output.sink:
        rows = operation.frame.replace("LEFT_TABLE", frame).replace("RIGHT_TABLE", right_frame)
        commands["Polars"] = polars(f"{rows}.{output.sink.replace('PATH', target)}")
    # To write JSON, DuckDB opens its input twice, which a pipe does not allow.
    if sql and right_sql and output.copy and not (source.feed and "json" in output.copy):
        query = operation.sql.replace("LEFT_TABLE", sql).replace("RIGHT_TABLE", right_sql)
        any_order = ", PRESERVE_ORDER false" if operation.ordered_frame else ""
        copy = f"COPY ({query}) TO '{target}' ({output.copy}{any_order})"
        in_python = python(f'import duckdb\nduckdb.sql(r"""{copy}""")')
        commands["DuckDB"] = in_python if from_python else duckdb(copy)
    commands = with_feed(source, commands)
    if not output.encoder:
        return commands
    return {
        f"{name} and {program(output.encoder)}": f"{command} | {output.encoder} > {path}"
        for name, command in commands.items()
    }


def job(
    place: Cell, trips: Trips, source: Input, operation: Operation, output: Output, route: str = ""
) -> Job:
    """`route` is pipe, C++ or Python, or else the command is given a file."""
    name = f"o.{output.extension}"
    right = operation.right(trips) if operation.right else ""
    paths = [source.path, right] if right else [source.path]

    def check(out: Path, in_order: bool = source.keeps_order) -> None:
        if operation is STATS:
            return assert_stats(out / name, source.rows)
        expected = evaluated(operation.ordered_frame or operation.frame, source.rows, right)
        assert_same(output.read(out / name), expected, in_order)

    options = source.options | operation.options | output.options | {"output": f"$OUT/{name}"}
    # Against Python, DuckDB starts Python too, wherever that is a share of the time worth timing.
    made = cell(
        place,
        source,
        riffle_command(route, operation.command, paths, options),
        peers(
            source, right, operation, output, from_python=route == "Python" and trips is not LARGE
        ),
        check,
    )
    if output.encoder:
        encode = f"{output.encoder} < {source.rows} > $OUT/{name}"
        made = replace(made, floors=made.floors | {f"{program(output.encoder)}, writing": encode})
    # The peers' commands are the same at every size, so the smallest proves them.
    if trips is TINY and operation is not STATS:
        made = replace(made, peer_check=lambda out: check(out, in_order=False))
    return replace(made, inputs=[*made.inputs, *paths])


def with_peers(made: Job, more: dict[str, str]) -> Job:
    return replace(made, peers=made.peers | more)
