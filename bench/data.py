"""Data sets. Each is a file or folder that a bash recipe makes at $NEW, in the data folder."""

import os
import shlex
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[1]
BUILD = Path(shutil.which("riffle") or ROOT / "build/riffle").parent
WITHOUT_AVX512 = {
    "LD_PRELOAD": str(BUILD / "libwithout_avx512.so"),
    "SIMDJSON_FORCE_IMPLEMENTATION": "haswell",
}

# The fastest program for each codec, on all cores, at the level whose files are of riffle's size.
ENCODERS = {
    "gz": "igzip -3 -T $(nproc) -c",
    "zst": "zstd -1 -T0 -c",
    "bz2": "lbzip2 -5 -c",
    "xz": "xz -1 -T0 --block-size=512KiB -c",
    "zip": "zip -2 -q",
}


@dataclass(frozen=True)
class Recipe:
    command: str
    needs: tuple[str, ...]


RECIPES: dict[str, Recipe] = {}


def recipe(name: str, command: str, *needs: str) -> str:
    RECIPES[name] = Recipe(command, needs)
    return name


def ensure(name: str, folder: Path) -> None:
    if (folder / name).exists():
        return
    for need in RECIPES[name].needs:
        ensure(need, folder)
    print(f"making {name}", file=sys.stderr)
    new = folder / f"new-{name}"
    shutil.rmtree(new, ignore_errors=True)
    subprocess.run(
        ["bash", "-euo", "pipefail", "-c", RECIPES[name].command],
        cwd=folder,
        env={**os.environ, "NEW": str(new), "LC_ALL": "C"},
        check=True,
    )
    new.rename(folder / name)
    os.sync()  # or the disk would be busy while the first job is timed


def duckdb(sql: str) -> str:
    """A command for the SQL, in which $OUT and $NEW stand for those variables."""
    return "duckdb -c " + quoted(sql)


def python(code: str) -> str:
    return "python -c " + quoted(code)


def polars(code: str) -> str:
    return python("import polars as pl\n" + code)


def riffle_python(code: str) -> str:
    """A command for the build's own interpreter, which has the riffle package."""
    return "riffle-python -c " + quoted(code)


def program(command: str) -> str:
    return command.split()[0]


def quoted(text: str) -> str:
    """One word of bash, in which only $OUT and $NEW are expanded."""
    return shlex.quote(text).replace("$OUT", "'\"$OUT\"'").replace("$NEW", "'\"$NEW\"'")


def pick(seed: int, count: int) -> str:
    """SQL for a number below `count` that depends only on the row, i, and the seed."""
    return f"(md5_number_lower(i || '/{seed}') % {count})::bigint"


def one_of(seed: int, *values: str) -> str:
    return f"{list(values)}[{pick(seed, len(values))} + 1]"


def generated(name: str, rows: int, columns: str) -> str:
    return recipe(name, duckdb(f"COPY (SELECT {columns} FROM range({rows}) t(i)) TO '$NEW'"))


NOTES = [
    "none",
    "rush",
    "left at door",
    "call, then ring",
    "fragile",
    "gate 4",
    "by noon",
    '12" pipe',
]
ORDER_COLUMNS = f"""
    {pick(1, 1_000_000_000)} AS id,
    'customers/emea/acct-' || lpad({pick(2, 2_000_000)}::text, 7, '0') AS account,
    'R' || lpad({pick(3, 200)}::text, 3, '0') AS region,
    DATE '2015-01-01' + {pick(4, 3650)}::int AS day,
    ({pick(5, 1_000_000)} / 100)::decimal(9, 2) AS amount,
    {pick(6, 500)} AS quantity,
    {one_of(7, "open", "shipped", "returned", "paid")} AS status,
    {one_of(8, "true", "false")} AS gift,
    {one_of(9, *NOTES)} AS note
"""

# Nine mixed columns with some quoting: 450 MB, and 1 MB.
ORDERS = generated("orders.csv", 5_000_000, ORDER_COLUMNS)
SMALL_ORDERS = generated("orders-small.csv", 11_000, ORDER_COLUMNS)
TENFOLD = recipe(
    "orders-tenfold.csv",
    f"{{ cat {ORDERS}; for i in {{1..9}}; do tail -n +2 {ORDERS}; done; }} > $NEW",
    ORDERS,
)
