"""The table in each format, as other programs write it, and how the peers read it."""

import shlex
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from bench.data import ROOT, polars, program, recipe
from bench.matrix.trips import FULL_XLS, SIZES, SMALL, TINY, Trips

PROGRAMS = ROOT / "bench/programs"
Options = dict[str, str | bool]  # riffle's, by their names in Python


@dataclass(frozen=True)
class Input:
    """In `sql` and `frame`, TYPES stands for the options that say how much to infer."""

    path: str
    sql: str | None  # DuckDB's table
    frame: str | None  # Polars's lazy frame
    rows: str  # a CSV file with the same rows, for checks
    options: Options = field(default_factory=dict)
    feed: str = ""  # a command that decodes the file to the peers' standard input, as CSV
    feeder: str = ""  # its name
    feed_is_peer: bool = False  # it parses the table, so it is no mere codec
    floors: dict[str, str] = field(default_factory=dict)
    needs: tuple[str, ...] = ()
    keeps_order: bool = True


def text(path: str, rows: str = "", sql: str = "", frame: str = "") -> Input:
    """`sql` and `frame` are further options of the peers' readers."""
    return Input(
        path,
        f"read_csv('{path}', TYPES{sql})",
        f"pl.scan_csv('{path}', TYPES{frame})",
        rows or path,
    )


def fed(path: str, trips: Trips, feed: str, feeder: str = "") -> Input:
    frame = "pl.scan_csv(open(0, 'rb').read(), TYPES)"
    table = "read_csv('/dev/stdin', TYPES)"
    return Input(path, table, frame, trips.csv, feed=feed, feeder=feeder or program(feed))


def compressed(extension: str, encoder: str, decoder: str, trips: Trips) -> Input:
    path = recipe(f"{trips.csv}.{extension}", f"{encoder} < {trips.csv} > $NEW", trips.csv)
    decode = f"{decoder} {path}"
    source = text(path, trips.csv) if extension in ("gz", "zst") else fed(path, trips, decode)
    return replace(source, floors={program(decoder): f"{decode} > /dev/null"})


def jsonl(trips: Trips) -> Input:
    path = trips.derived(".jsonl", "FROM trips", "FORMAT json")
    return Input(path, f"read_json('{path}')", f"pl.scan_ndjson('{path}')", trips.csv)


def json(trips: Trips) -> Input:
    path = trips.derived(".json", "FROM trips", "FORMAT json, ARRAY true")
    return Input(path, f"read_json('{path}')", f"pl.read_json('{path}').lazy()", trips.csv)


def nested(trips: Trips) -> Input:
    columns = "id, struct_pack(started, zone, vehicle) AS trip, struct_pack(fare, riders) AS pay"
    path = trips.derived("-nested.jsonl", f"SELECT {columns}, memo FROM trips", "FORMAT json")
    fields = ["trip.started", "trip.zone", "trip.vehicle", "pay.fare", "pay.riders"]
    return Input(
        path,
        f"(SELECT id, trip.*, pay.*, memo FROM read_json('{path}'))",
        f"pl.scan_ndjson('{path}').unnest('trip', 'pay')",
        trips.csv,
        {"flatten": True, "rename": ",".join(f"{name}={name.split('.')[1]}" for name in fields)},
    )


def parquet(trips: Trips) -> Input:
    path = trips.derived(".parquet", "FROM trips", "FORMAT parquet")
    return Input(path, f"read_parquet('{path}')", f"pl.scan_parquet('{path}')", trips.csv)


def lake(trips: Trips) -> Input:
    path = trips.derived("-parquet-lake", "FROM trips", "FORMAT parquet, PARTITION_BY zone")
    table = f"read_parquet('{path}/*/*.parquet')"
    return Input(path, table, f"pl.scan_parquet('{path}/')", trips.csv, keeps_order=False)


def workbook(extension: str, trips: Trips) -> Input:
    write = f"python {shlex.quote(str(ROOT / 'bench/workbooks.py'))} {trips.csv} {extension} $NEW"
    if extension == "xlsx":
        write = polars(f"pl.read_csv('{trips.csv}', try_parse_dates=True).write_excel('$NEW')")
    path = recipe(f"trip{trips.rows}.{extension}", write, trips.csv)
    by_qsv = fed(path, trips, f"qsv excel --quiet {path}")
    return replace(by_qsv, frame=f"pl.read_excel('{path}').lazy()", feed_is_peer=True)


def zipped(trips: Trips) -> Input:
    path = recipe(f"trip{trips.rows}.zip", f"zip -q - {trips.csv} > $NEW", trips.csv)
    return fed(path, trips, f"unzip -p {path}")


def dump(trips: Trips) -> Input:
    path = trips.derived("-dump.tsv", "FROM trips", r"DELIMITER '\t', QUOTE '', NULL '\N'")
    sql = r", delim = '\t', quote = '', nullstr = '\N'"
    frame = r", separator='\t', quote_char=None, null_values=r'\N'"
    return replace(text(path, trips.csv, sql, frame), options={"dialect": "postgres"})


def long_delimiter(trips: Trips) -> Input:
    double = f"qsv fmt -t '|' {trips.csv} | sed 's/|/||/g' > $NEW"
    path = recipe(f"trip{trips.rows}-pipes.dat", double, trips.csv)
    return replace(text(path, trips.csv, ", delim = '||'"), frame=None)


def mainframe(trips: Trips) -> Input:
    programs = shlex.quote(str(PROGRAMS))
    make = f"python {programs}/make_trips.py {trips.csv} $NEW"
    path = recipe(f"trip{trips.rows}-ebcdic.dat", make, trips.csv)
    cobol = recipe("trips-to-csv", f"cobc -x -O2 -I {programs} -o $NEW {programs}/trips_to_csv.cbl")
    return replace(
        fed(path, trips, f"TRIPS={path} ./{cobol}", "GnuCOBOL"),
        feed_is_peer=True,
        options={"layout": str(PROGRAMS / "trips.cpy"), "encoding": "cp037"},
        needs=(cobol,),
    )


@dataclass(frozen=True)
class InputFormat:
    of: Callable[[Trips], Input]
    sizes: tuple[Trips, ...] = SIZES


# A sheet cannot hold the large table, and bzip2 and xz would take minutes over it.
NOT_LARGE = (TINY, SMALL)
INPUTS = {
    "csv": InputFormat(lambda trips: text(trips.csv)),
    "csv.gz": InputFormat(lambda trips: compressed("gz", "gzip", "igzip -dc", trips)),
    "csv.zst": InputFormat(lambda trips: compressed("zst", "zstd", "zstd -dc", trips)),
    "jsonl": InputFormat(jsonl),
    "parquet": InputFormat(parquet),
    "xlsx": InputFormat(lambda trips: workbook("xlsx", trips), NOT_LARGE),
    "json": InputFormat(json),
    "nested": InputFormat(nested),
    "xls": InputFormat(lambda trips: workbook("xls", trips), (TINY, FULL_XLS)),
    "xlsb": InputFormat(lambda trips: workbook("xlsb", trips), NOT_LARGE),
    "ods": InputFormat(lambda trips: workbook("ods", trips), NOT_LARGE),
    "zip": InputFormat(zipped),
    "csv.bz2": InputFormat(
        lambda trips: compressed("bz2", "bzip2", "lbzip2 -dc", trips), NOT_LARGE
    ),
    "csv.xz": InputFormat(lambda trips: compressed("xz", "xz", "xz -T0 -dc", trips), NOT_LARGE),
    "mainframe": InputFormat(mainframe),
    "lake": InputFormat(lake),
    "dump": InputFormat(dump),
    "long delimiter": InputFormat(long_delimiter),
}
