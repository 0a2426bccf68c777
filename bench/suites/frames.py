"""The Python package beside Polars and pyarrow, each timed inside its process."""

from bench.data import ORDERS, polars, riffle_python
from bench.harness import Job
from bench.suites.excel import BOOK, ROWS, TYPED, holds_the_orders


def timed(statement: str, before: str = "") -> str:
    return (
        f"import time\n{before}\nstart = time.perf_counter()\n{statement}\n"
        "open('$OUT/seconds', 'w').write(str(time.perf_counter() - start))"
    )


def beside_polars(code: str) -> str:
    return riffle_python("import polars as pl, riffle\n" + code)


def reads_as_polars_does(path: str, text: str) -> str:
    return beside_polars(
        "from polars.testing import assert_frame_equal\n"
        f"frame = pl.DataFrame(riffle.read('{path}'))\n"
        f"assert_frame_equal(frame, pl.read_csv('{text}', schema=frame.schema))"
    )


JOBS = [
    Job(
        "CSV to a Polars frame",
        [ORDERS],
        beside_polars(timed(f"frame = pl.DataFrame(riffle.read('{ORDERS}'))")),
        {
            "Polars": polars(timed(f"frame = pl.read_csv('{ORDERS}')")),
            "pyarrow": riffle_python(
                timed(f"table = csv.read_csv('{ORDERS}')", "from pyarrow import csv")
            ),
        },
        reads_as_polars_does(ORDERS, ORDERS),
        speedup=1.2,
    ),
    Job(
        "a workbook to a Polars frame",
        [BOOK, ROWS],
        beside_polars(timed(f"frame = pl.DataFrame(riffle.read('{BOOK}'))")),
        {"Polars": polars(timed(f"frame = pl.read_excel('{BOOK}')"))},
        reads_as_polars_does(BOOK, ROWS),
        speedup=8,
    ),
    Job(
        "a Polars frame to a workbook",
        [ROWS],
        beside_polars(timed("riffle.convert(frame, output='$OUT/o.xlsx')", f"frame = {TYPED}")),
        {"Polars": polars(timed("frame.write_excel('$OUT/o.xlsx')", f"frame = {TYPED}"))},
        holds_the_orders("pl.read_excel('$OUT/o.xlsx')"),
        speedup=50,
    ),
    Job(
        "import riffle",
        [],
        riffle_python(timed("import riffle")),
        {},
        "test -s $OUT/seconds",
        floors={"the limit": "echo 0.02 > $OUT/seconds"},
        near_floor=1,
    ),
]
