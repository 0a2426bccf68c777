"""--where."""

import json

import pytest

TABLE = """id;area;net amt;day
1;E;9,5;31/01/2024
2;O'Hare;1.200,00;01/02/2024
3;;;
4;N;9007199254740993;15/12/2023
"""


@pytest.mark.parametrize(
    ("expression", "ids"),
    [
        ('"net amt" >= 10', "2 4"),
        ('10 > "net amt"', "1"),
        ('"net amt" = 9007199254740992', ""),
        ('"net amt" in (9.50, 1.2e3)', "1 2"),
        ('"net amt" != 9.5', "2 3 4"),
        ('"net amt" > id', "1 2 4"),
        ("day < date '2024-02-01'", "1 4"),
        ("area = 'O''Hare'", "2"),
        ("AREA NOT IN ('E', 'N')", "2 3"),
        ("area ~ '^[EN]$'", "1 4"),
        ("area is empty", "3"),
        ("id = 1 or id > 2 and area is not empty", "1 4"),
        ("not (id = 1 or id = 2)", "3 4"),
    ],
)
def test_expressions(sh, expression, ids):
    sh.env["WHERE"] = expression
    out = sh('riffle convert --where "$WHERE" --select id --report r.json', TABLE)
    assert out.split()[1:] == ids.split()
    assert json.loads(sh.read("r.json"))["filtered"] == 4 - len(ids.split())


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("id >", "ends too soon"),
        ("net amt > 1", "character 5"),
        ("aera = 'E'", 'Did you mean "area"'),
        ("day > date '2024-02-30'", "a real date"),
        ("area = E", "text is written 'like this'"),
        ('id = "2"', "double quotes name a column, here column 2"),
        ("area like 'E%'", "~ and a regular expression"),
        ("id > 1 && id < 3", 'expected "and", "or"'),
        ("area ~ '('", "regular expression"),
        ("(" * 300 + "id = 1" + ")" * 300, "256"),
    ],
)
def test_wrong_usage(sh, expression, message):
    sh.env["WHERE"] = expression
    sh.fails('riffle convert --where "$WHERE"', message, status=2, stdin=TABLE)


def test_nothing_is_dropped_because_it_cannot_be_read(sh):
    text = "n,i\n5,a\nmany,b\n0,c\n7,d\n"
    sh.fails("riffle convert --where 'not n < 1'", "line 3", "many", stdin=text)
    job = "riffle convert --where 'n > 1' --rejects r.csv"
    assert sh.fails(job, status=3, stdin=text).out == "n,i\n5,a\n7,d\n"
    assert sh("riffle convert --where \"n != 'many' and n > 5\"", text) == "n,i\n7,d\n"


@pytest.mark.parametrize(
    ("cell", "test", "holds"),
    [
        ("31/01/2024", "< '2024-02-01'", True),
        ("31/01/2024", "< '01/02/2024'", True),
        ("31/01/2024", "< 2024-02-01", True),
        ("31/01/2024", "in ('2024-01-31')", True),
        ("soon", "> '2024-02-01'", True),
        ("9", "> '50'", False),
        ("$100.00", "> $50", True),
        ("9%", "< '10%'", True),
        ("9:30", "< '1:15 PM'", True),
        ("501", "= '00501'", False),
        ("00501", "= 501", True),
    ],
)
def test_a_literal_compares_by_value(sh, cell, test, holds):
    sh.env["WHERE"] = f"v {test}"
    kept = sh('riffle convert --header --where "$WHERE"', f"v\n{cell}\n")
    assert kept == (f"v\n{cell}\n" if holds else "v\n")


def test_values_are_not_ordered_against_text(sh):
    job = "riffle convert --where \"day < '2024-02-30'\""
    sh.fails(job, "2024-02-30", status=2, stdin="day\n31/01/2024\n")


@pytest.mark.parametrize(
    ("test", "ids"),
    [("paid", "13"), ("paid = true", "13"), ("paid = FALSE", "2"), ("paid != true", "24")],
)
@pytest.mark.parametrize("name", ["a.csv", "a.jsonl", "a.xlsx"])
def test_true_and_false(sh, name, test, ids):
    sh(f"riffle convert -o {name}", "id,paid\n1,TRUE\n2,false\n3,true\n4,\n")
    found = sh(f"riffle convert {name} --where '{test}' --select id --no-out-header")
    assert found.split() == list(ids)
