"""Reading, writing, merging and splitting workbooks."""

from bench.data import ORDER_COLUMNS, generated, polars, recipe
from bench.harness import Job

ROWS = generated("orders-500k.csv", 500_000, ORDER_COLUMNS)
TYPED = f"pl.read_csv('{ROWS}', try_parse_dates=True)"

# XlsxWriter makes these, with shared strings and a reference on every cell, as Excel does.
WRITE = f"""
import xlsxwriter
def write(table, path):
    with xlsxwriter.Workbook(path, {{'default_date_format': 'yyyy-mm-dd'}}) as book:
        sheet = book.add_worksheet('Orders')
        for number, row in enumerate([table.columns, *table.rows()]):
            sheet.write_row(number, 0, row)
table = {TYPED}
"""
BOOK = recipe("orders.xlsx", polars(WRITE + "write(table, '$NEW')"), ROWS)
HUNDRED = recipe(
    "hundred-books",
    "mkdir $NEW; "
    + polars(
        WRITE + "for n in range(100): write(table.slice(n * 5000, 5000), f'$NEW/{n:03}.xlsx')"
    ),
    ROWS,
)


def holds_the_orders(table: str, order: str = "") -> str:
    """A check that a Polars expression gives the rows of the CSV file."""
    return polars(
        "import glob\n"
        "from polars.testing import assert_frame_equal\n"
        f"assert_frame_equal({table}, {TYPED}{order})"
    )


JOBS = [
    Job(
        "xlsx to CSV",
        [BOOK],
        f"riffle convert {BOOK} -o $OUT/o.csv",
        {
            "qsv": f"qsv excel {BOOK} -o $OUT/o.csv",
            "Polars": polars(f"pl.read_excel('{BOOK}').write_csv('$OUT/o.csv')"),
        },
        holds_the_orders("pl.read_csv('$OUT/o.csv', try_parse_dates=True)"),
        speedup=12,
        memory=160,
    ),
    Job(
        "CSV to xlsx",
        [ROWS],
        f"riffle convert {ROWS} -o $OUT/o.xlsx",
        {"qsv": f"qsv to xlsx $OUT/o.xlsx {ROWS}"},
        holds_the_orders("pl.read_excel('$OUT/o.xlsx')")
        + f"; qsv to xlsx $OUT/qsv.xlsx {ROWS}"
        + "; (( 2 * $(stat -c %s $OUT/o.xlsx) <= 3 * $(stat -c %s $OUT/qsv.xlsx) ))",
        speedup=8,
        memory=100,
    ),
    Job(
        "100 workbooks into one",
        [HUNDRED],
        f"riffle concat {HUNDRED} -o $OUT/o.xlsx",
        {
            "Polars": polars(
                "import glob\n"
                f"tables = [pl.read_excel(path) for path in sorted(glob.glob('{HUNDRED}/*'))]\n"
                "pl.concat(tables).write_excel('$OUT/o.xlsx')"
            )
        },
        holds_the_orders("pl.read_excel('$OUT/o.xlsx')"),
        speedup=30,
        memory=160,
    ),
    Job(
        "one workbook into 200",
        [BOOK],
        f"riffle split {BOOK} --by region -o $OUT/'{{region}}.xlsx'",
        {
            "Polars": polars(
                f"for (region,), part in pl.read_excel('{BOOK}').group_by('region'):\n"
                "    part.write_excel(f'$OUT/{region}.xlsx')"
            )
        },
        holds_the_orders(
            "pl.concat(pl.read_excel(path) for path in sorted(glob.glob('$OUT/*.xlsx')))",
            ".sort('region', maintain_order=True)",
        ),
        speedup=20,
        memory=160,
    ),
]
