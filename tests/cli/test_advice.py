"""What a newcomer might try first is refused with the way to do it."""

import pytest

TABLE = "Day,Net\n2024-01-31,5\n"


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ("group --by 'month(Day)'", "--set 'NAME = EXPR'"),
        ("group --by Day:month", "strftime(Day, '%Y-%m')"),
        ("group --agg 'sum(Net) as Total'", "NAME = EXPR"),
        ("group --agg 'count(distinct Net)'", "count_distinct("),
        ("convert --where 'Net between 1 and 9'", "n >= 1 and n <= 5"),
        ("convert --copybook a.cpy", "--layout"),
        ("convert --partition-by Day -o lake/", "riffle split --by"),
        ("convert -o a.sql", "--to postgres, mysql or sqlite"),
        ("convert -o a.db", "--to sqlite | sqlite3"),
        ("convert -o postgres://shop", "--to postgres | psql"),
        ("load", "convert --to postgres"),
    ],
)
def test_advice(sh, arguments, advice):
    sh.fails(f"riffle {arguments}", advice, status=2, stdin=TABLE)
    assert sh.files() == []


def test_a_column_may_be_called_distinct(sh):
    assert sh("riffle group --agg 'n = count(distinct)'", "distinct\n1\n") == "n\n1\n"
