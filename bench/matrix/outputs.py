"""How the peers write each format, and how a check reads it back."""

import io
import re
import subprocess
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import polars as pl

from bench.data import ENCODERS
from bench.matrix.inputs import NOT_LARGE, Options
from bench.matrix.trips import NAMES, SIZES, Trips

# pl.read_excel() gives this about its own code.
warnings.filterwarnings("ignore", "from_arrow", FutureWarning)


def read_csv(source: Path | bytes) -> pl.DataFrame:
    return pl.read_csv(source, infer_schema=False)


@dataclass(frozen=True)
class Output:
    """In `sink`, PATH stands for the file."""

    extension: str
    copy: str | None  # the options of DuckDB's COPY
    sink: str | None  # Polars's method
    read: Callable[[Path], pl.DataFrame] = read_csv
    types: str = "text"  # how much the peers must infer for it: text, numbers or dates
    options: Options = field(default_factory=dict)
    encoder: str = ""  # a command that compresses what the peers write
    sizes: tuple[Trips, ...] = SIZES


def compressed(extension: str, decoder: str, sizes: tuple[Trips, ...] = SIZES) -> Output:
    def read(path: Path) -> pl.DataFrame:
        return read_csv(subprocess.check_output([*decoder.split(), path]))

    return Output(
        f"csv.{extension}",
        "FORMAT csv",
        "sink_csv('PATH')",
        read,
        encoder=ENCODERS[extension],
        sizes=sizes,
    )


def read_rows(text: bytes, separator: str, quote: str | None, null: str) -> pl.DataFrame:
    return pl.read_csv(
        io.BytesIO(text),
        has_header=False,
        schema=dict.fromkeys(NAMES, pl.String),
        separator=separator,
        quote_char=quote,
        null_values=null,
    )


def read_script(path: Path) -> pl.DataFrame:
    """The rows of a COPY, of INSERT statements, or of a peer's plain file."""
    text = path.read_bytes()
    if b"INSERT" not in text:
        return read_rows(text, "\t", None, "")
    if start := re.search(rb" FROM STDIN;\n", text):
        return read_rows(text[start.end() : text.rindex(b"\\.\n")], "\t", None, "\\N")
    lines = pl.read_lines(text).to_series().str.extract(r"^\((.*)\)[,;]$").drop_nulls()
    return read_rows(lines.str.join("\n").item().encode(), ",", "'", "NULL")


def script(database: str) -> Output:
    """The peers have less to do: they write only the typed rows, with tabs between the values."""
    return Output(
        "sql",
        r"FORMAT csv, DELIMITER '\t', HEADER false",
        r"sink_csv('PATH', separator='\t', include_header=False)",
        read_script,
        "numbers",
        {"to": database, "table_name": "trips"},
    )


OUTPUTS = {
    "csv": Output("csv", "FORMAT csv", "sink_csv('PATH')"),
    "jsonl": Output("jsonl", "FORMAT json", "sink_ndjson('PATH')", pl.read_ndjson, "numbers"),
    "parquet": Output(
        "parquet",
        "FORMAT parquet",
        "sink_parquet('PATH', compression='snappy')",
        pl.read_parquet,
        "dates",
    ),
    "xlsx": Output(
        "xlsx", None, "collect().write_excel('PATH')", pl.read_excel, "dates", sizes=NOT_LARGE
    ),
    "csv.gz": compressed("gz", "igzip -dc"),
    "csv.zst": compressed("zst", "zstd -dc"),
    "csv.bz2": compressed("bz2", "lbzip2 -dc", NOT_LARGE),
    "csv.xz": compressed("xz", "xz -T0 -dc", NOT_LARGE),
    "zip": compressed("zip", "unzip -p"),
    "json": Output(
        "json", "FORMAT json, ARRAY true", "collect().write_json('PATH')", pl.read_json, "numbers"
    ),
    "postgres": script("postgres"),
    "mysql": script("mysql"),
    "sqlite": script("sqlite"),
    "long delimiter": Output(  # which neither peer can write, so they write tabs
        "dat",
        r"FORMAT csv, DELIMITER '\t'",
        r"sink_csv('PATH', separator='\t')",
        lambda path: pl.read_csv(
            path.read_bytes().replace(b"||", b"\t"), separator="\t", infer_schema=False
        ),
        options={"out_delimiter": "||"},
    ),
}
