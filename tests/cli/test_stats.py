import csv
from random import Random

import pytest
from tables import random_resources, rows_of, to_csv

TABLE = "zip,amt,day,none\n00501,$1.50,1/31/24,\n10001,NA,12/1/23,\n00501,$12.25,1/31/24,\n"


def test_a_record_for_each_column(sh):
    assert sh("riffle stats -q", TABLE).splitlines() == [
        "name,type,count,empty,distinct,min,max,sum,mean,longest,commonest",
        "zip,string,3,0,2,00501,10001,,,5,00501",
        'amt,"decimal(4,2)",2,1,2,1.50,12.25,13.75,6.875,6,$1.50',
        "day,date,3,0,2,2023-12-01,2024-01-31,,,7,1/31/24",
        "none,string,0,3,0,,,,,0,",
    ]


def test_it_takes_a_choice_of_columns_and_rows(sh):
    rows = rows_of(sh("riffle stats --select day --where \"zip = '00501'\" -q", TABLE))
    assert [row[:5] for row in rows] == [["day", "date", "2", "0", "1"]]


def test_many_distinct_values_are_estimated_alike_under_any_resources(sh):
    random = Random(1)
    rows = [[i % 10_000, i, "often" if i % 50 == 0 else f"t{i}"] for i in range(30_000)]
    random.shuffle(rows)
    sh.write("in.csv", to_csv("abc", rows))
    out = sh("riffle stats in.csv")
    assert all(sh(f"riffle stats in.csv {random_resources(random)}") == out for _ in range(2))
    a, b, c = rows_of(out)
    assert (a[4], a[10]) == ("10000", str(rows[0][0]))
    assert b[4].startswith("~") and int(b[4][1:]) == pytest.approx(30_000, rel=0.02)
    assert (b[7], b[10], c[10]) == (str(sum(range(30_000))), "", "often")


LATE_VALUES = {
    "a word": ("7", "tbc", {"type": "string", "min": "7", "max": "tbc", "sum": ""}),
    "a code": ("7", "007", {"type": "string", "min": "007", "max": "7", "sum": ""}),
    "a fraction": ("7", "0.5", {"type": "decimal(2,1)", "min": "0.5", "sum": "210000.5"}),
    "a decimal comma": ("7", "10,5", {"max": "10.5", "sum": "210010.5"}),
    "a first value": ("", "12", {"type": "int", "count": "1", "sum": "12"}),
    "a first value after markers": ("NA", "12", {"count": "1", "distinct": "1", "sum": "12"}),
    "a word after markers": ("NA", "tbc", {"count": "30001", "distinct": "2", "commonest": "NA"}),
    "a day that is no month": ("01/02/2024", "13/01/2024", {"max": "2024-02-01"}),
}


@pytest.mark.parametrize("late", LATE_VALUES)
@pytest.mark.parametrize("job", ["riffle stats in.csv", "cat in.csv | riffle stats"])
def test_the_last_value_may_change_what_the_head_suggests(sh, job, late):
    usual, last, expected = LATE_VALUES[late]
    sh.write("in.csv", to_csv("nx", enumerate([usual] * 30_000 + [last])))
    n, x = csv.DictReader(sh(f"{job} --block-size 1K -q").splitlines())
    assert n["sum"] == str(sum(range(30_001)))
    assert {name: x[name] for name in expected} == expected


def test_the_commonest_value_may_be_long(sh):
    texts = ["a" * 300, "b" * 300, "b" * 300, "c"]
    assert rows_of(sh("riffle stats", to_csv("nx", enumerate(texts))))[1][10] == "b" * 300


def test_one_text_is_read_as_each_input_spells_it(sh):
    sh.write("a.csv", "n,day\n1,01/02/2024\n2,01/13/2024\n")
    sh.write("b.csv", "n,day\n1,01/02/2024\n2,14/01/2024\n")
    day = rows_of(sh("riffle stats a.csv b.csv -q"))[1]
    assert day[4:7] == ["3", "2024-01-02", "2024-02-01"]


def test_a_wide_table_fits_little_memory(sh):
    rows = [[i * 7 + column for column in range(150)] for i in range(2500)]
    sh.write("in.csv", to_csv([f"c{column}" for column in range(150)], rows))
    assert sh("riffle stats in.csv --memory 16M") == sh("riffle stats in.csv")


def test_a_terminal_gets_histograms_within_80_columns(sh):
    rows = [
        [i * i, f"2024-0{i % 9 + 1}-01", "a long name " * 9 + "xy"[i % 4 == 0]] for i in range(99)
    ]
    sh.write("in.csv", to_csv(["squares", "day", "text " * 20], rows))
    shown = sh.on_terminal("riffle stats in.csv 2> /dev/null")
    assert max(map(len, shown.splitlines())) <= 80
    assert sum("█" in line for line in shown.splitlines()) == 2
    assert "9604" in shown and "75%" in shown


def test_nan_is_no_part_of_a_mean(sh):
    table = "x\n1\nNaN\n2\nNaN\n"
    assert sh("riffle stats | riffle convert --select sum,mean", table) == "sum,mean\n3,1.5\n"
    assert sh("riffle group --agg 'sum = sum(x), mean = mean(x)' -q", table) == "sum,mean\n3,1.5\n"
