"""Type inference, through riffle schema."""

import csv
import io
import json
import random

import pytest


def table(values, delimiter=","):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, lineterminator="\n")
    writer.writerows([["n", "v"], *enumerate(values)])
    return text.getvalue()


def last_column(output):
    return tuple(list(csv.reader(io.StringIO(output)))[-1][1:])


ISO = "%Y-%m-%d"
COMMA = "1.234,5"

TYPES = [
    (["true", "FALSE", " True ", ""], "boolean", ""),
    (["true", "yes"], "string", ""),
    (["true", "1"], "string", ""),
    (["0", "1", "-0", " 5 "], "int", ""),
    (["2147483647", "-2147483648", "1999999999"], "int", ""),
    (["1999999999", "2147483648"], "bigint", ""),
    (["-1999999999", "-2147483649"], "bigint", ""),
    (["9223372036854775807", "-9223372036854775808"], "bigint", ""),
    (["8999999999999999999", "9223372036854775808"], "decimal(19,0)", ""),
    (["9" * 38], "decimal(38,0)", ""),
    (["9" * 39], "string", ""),
    (["9" * 30, "0." + "1" * 9], "string", ""),
    (["0." + "1" * 38], "decimal(38,38)", ""),
    (["100", "3.25", "-.5"], "decimal(5,2)", ""),
    (["1.10", "1.1"], "decimal(3,2)", ""),
    (["1.234", "2.345"], "decimal(4,3)", ""),
    (["100", "007"], "string", ""),
    (["10.5", "00.5"], "string", ""),
    (["10", "+1"], "string", ""),
    (["10", "5."], "string", ""),
    (["10", "-"], "int", ""),
    (["10", "0x1"], "string", ""),
    (["1.5", "1e5", "2E-3"], "double", ""),
    (["1.5", "NaN", "-inf", "Infinity"], "double", ""),
    (["Nan", "inf"], "string", ""),
    (["NaN", "1", "Ada"], "string", ""),
    (["1e5", "9007199254740993"], "string", ""),
    (["1e5", "0.30000000000000004"], "double", ""),
    (["1e5", "2"], "string", ""),
    (["1e400"], "string", ""),
    (["1e-400"], "string", ""),
    (["1,234.5", "12"], "decimal(5,1)", ""),
    (["1,234", "1,234,567"], "int", ""),
    (["1.234,5", "12"], "decimal(5,1)", COMMA),
    (["1 234,5", "2\u00a0345,25"], "decimal(6,2)", COMMA),
    (["1,234", "5678", "1,5"], "decimal(7,3)", COMMA),
    (["1,5e3"], "double", COMMA),
    (["1,5", "1.5"], "string", ""),
    (["1,234.5", "1 234.5"], "string", ""),
    (["12,34.5"], "string", ""),
    (["5", "\\N", " "], "int", ""),
    (["\\N", ""], "string", ""),
    (["5", "NA"], "int", ""),
    (["2024-02-29", "1999-12-31", "\\N"], "date", ISO),
    (["2024-01-31", "2023-02-29"], "string", ""),
    (["2024-01-31", "2024-04-31"], "string", ""),
    (["2024-01-31", "0000-00-00"], "string", ""),
    (["2024-01-31", "31/01/2024"], "date", "%d/%m/%Y"),
    (["01/02/2024", "31/01/2024"], "date", "%d/%m/%Y"),
    (["01/02/2024", "1/31/2024"], "date", "%m/%d/%Y"),
    (["31/01/2024", "01/31/2024"], "string", ""),
    (["01.02.2024"], "date", "%d.%m.%Y"),
    (["2024/01/31"], "date", "%Y/%m/%d"),
    (["31 Jan 2024", "1 september 2024"], "date", "%d %b %Y"),
    (["2024-01-31 10:15:00", "2024-01-31", "2024-01-31T9:05"], "timestamp", ISO),
    (["2024-01-31T10:15:00.123456789Z", "2024-01-31T10:15:00+01:00"], "timestamp", ISO),
    (["2024-01-31T10:15:00.1234567891"], "string", ""),
    (["2024-01-31T10:15:00Z", "2024-01-31T10:15:00"], "string", ""),
    (["2024-01-31T10:15:00", "2024-01-31T24:00:00"], "string", ""),
    (["1/31/2024 3:05 PM"], "timestamp", "%m/%d/%Y"),
]


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("options", ["", "--block-size 1"])
def test_each_column_gets_the_narrowest_type_that_loses_nothing(sh, order, options):
    text = io.StringIO()
    rows = [[(values * 8)[::order][row] for values, _, _ in TYPES] for row in range(8)]
    csv.writer(text).writerows([["|".join(values) for values, _, _ in TYPES], *rows])
    found = list(csv.reader(io.StringIO(sh(f"riffle schema -q -d , {options}", text.getvalue()))))
    assert found == [["name", "type", "format"], *(["|".join(v), t, f] for v, t, f in TYPES)]


@pytest.mark.parametrize(
    ("values", "delimiter", "remedy"),
    [
        (["1,234", "5"], ",", "--decimal-mark"),
        (["1.234", "5"], ";", "--decimal-mark"),
        (["01/02/2024", "03/03/2024"], ",", "date(%d/%m/%Y)"),
    ],
)
def test_values_that_read_in_two_ways_stay_text(sh, values, delimiter, remedy):
    output = sh("riffle schema", table(values, delimiter), notes=[values[0], remedy])
    assert last_column(output) == ("string", "")


def test_decimal_mark_and_null_settle_a_column(sh):
    sh.write("a.csv", table(["1,234", "NA"]))
    command = "riffle schema a.csv --null NA --decimal-mark"
    assert last_column(sh(f"{command} .")) == ("int", "")
    assert last_column(sh(f"{command} ,")) == ("decimal(4,3)", COMMA)


@pytest.mark.parametrize(
    ("commas", "semicolons"),
    [("1.5", "1.234"), ("01/02/2024", "31/01/2024")],
)
def test_one_input_never_changes_the_values_of_an_unlike_one(sh, commas, semicolons):
    sh.write("a.csv", table([commas]))
    sh.write("b.csv", table([semicolons], ";"))
    output = sh("riffle concat a.csv b.csv --to jsonl", notes=["kept as text"])
    assert [json.loads(line)["v"] for line in output.splitlines()] == [commas, semicolons]


def test_each_input_has_its_own_mark(sh):
    sh.write("a.csv", table(["1.234"]))
    sh.write("b.csv", table(["1,5"], ";"))
    assert sh("riffle concat a.csv b.csv --select v --to jsonl") == '{"v":1.234}\n{"v":1.5}\n'


def test_a_note_names_the_value_that_keeps_a_column_a_string(sh):
    assert last_column(sh("riffle schema", table(["tbc", 1, 2]), ['"tbc"'])) == ("string", "")


def test_like_inputs_share_their_evidence(sh):
    sh.write("a.csv", table(["01/02/2024"]))
    sh.write("b.csv", table(["01/31/2024"]))
    assert last_column(sh("riffle schema a.csv b.csv", notes=["as b.csv"])) == ("date", "%m/%d/%Y")


@pytest.mark.parametrize(("late", "expected"), [("00501", "string"), ("1.75", "decimal(7,2)")])
def test_a_late_value_changes_the_type_unless_it_is_past_the_sample(sh, late, expected):
    text = table([12345] * 150_000 + [late])
    assert last_column(sh("riffle schema", text))[0] == expected
    assert last_column(sh("riffle schema --sample 150001", text))[0] == expected
    assert last_column(sh("riffle schema --sample 150000", text))[0] == "int"


def test_bad_records_stop_it_or_are_set_aside(sh):
    sh.write("a.csv", "a,b\n1,2\n3,4\nx,y,z\n5,6\n")
    assert sh.fails("riffle schema a.csv", "a.csv, line 4", "--rejects").out == ""
    done = sh.fails("riffle schema a.csv --rejects bad.csv --report r.json", status=3)
    assert done.out == "name,type,format\na,int,\nb,int,\n"
    assert "x,y,z" in sh.read("bad.csv")
    assert json.loads(sh.read("r.json"))["read"] == 4
    assert sh("riffle schema a.csv --sample 2") == done.out
    sh.fails("riffle schema a.csv --sample 3", "line 4")


def test_output_file(sh):
    sh.write("a.csv", "a,b\n1,x\n")
    sh("riffle schema a.csv --select b=c,a --source-column file -o s.csv")
    assert sh.read("s.csv") == "name,type,format\nc,string,\na,int,\nfile,string,\n"
    sh.fails("riffle schema a.csv -o a.csv", "would lose its records")
    sh.fails("riffle schema a.csv -o s.jsonl", "written as CSV", status=2)
    sh.fails("riffle schema a.csv --sample 0", "--sample", status=2)


def test_an_empty_input_has_no_columns(sh):
    assert sh("riffle schema") == "name,type,format\n"


def test_the_result_does_not_depend_on_order_blocks_or_threads(sh):
    generator = random.Random(4)
    pool = [value for values, _, _ in TYPES for value in values]
    columns = [generator.choice(TYPES)[0] + generator.sample(pool, n % 2) for n in range(200)]
    rows = [[generator.choice(values) for values in columns] for _ in range(60)]

    def infer(options):
        text = io.StringIO()
        csv.writer(text).writerows([[f"c{n}" for n in range(200)], *rows])
        done = sh.run(f"riffle schema -d , {options}", text.getvalue())
        assert done.status == 0
        return done

    usual = infer("")
    for options in ["--block-size 1", "--block-size 7000 --threads 3", "--memory 16M"]:
        assert infer(options) == usual
    # The notes name the first value at fault, so they may change.
    generator.shuffle(rows)
    assert infer("").out == usual.out


def test_a_schema_reads_back_and_types_the_records_alike(sh):
    sh.write("a.csv", "n;x;day;at\n1;1.234,5;31/01/2024;1/31/2024 10:15:00.25\n2;;01/02/2024;\n")
    sh("riffle schema a.csv -o s.csv")
    assert sh("riffle schema a.csv --schema s.csv") == sh.read("s.csv")
    assert sh("riffle convert a.csv --to jsonl --schema s.csv") == sh(
        "riffle convert a.csv --to jsonl"
    )


def test_a_column_declared_numeric_is_measured_in_its_own_spelling(sh):
    sh.write("s.csv", 'name,type,format\nn,bigint,\nv,numeric,"1.234,5"\n')
    output = sh("riffle schema --schema s.csv", table(["1.234", "+007,50"]))
    assert output == 'name,type,format\nn,bigint,\nv,"decimal(6,2)","1.234,5"\n'


@pytest.mark.parametrize(
    ("declared", "old", "new", "expected"),
    [
        ("bigint", "1", "2", "bigint"),
        ("int", "1", "3000000000", "bigint"),
        ("int", "1", "0.5", "decimal(11,1)"),
        ("decimal(12,4)", "1", "2.5", "decimal(12,4)"),
        ("double", "1", "2", "double"),
        ("string", "1", "2", "string"),
        ("timestamp", "2024-01-31", "2024-02-01", "timestamp"),
    ],
)
def test_a_declared_type_never_narrows(sh, declared, old, new, expected):
    if not sh.has_parquet:
        pytest.skip("this build has no Parquet")
    sh.write("s.csv", f'name,type\nn,int\nv,"{declared}"\n')
    sh.write("new.csv", table([new]))
    sh("riffle convert --schema s.csv -o a.parquet", table([old]))
    assert last_column(sh("riffle schema a.parquet new.csv"))[0] == expected
    notes = [f"from {declared} to {expected}"] if declared != expected else []
    sh("riffle convert new.csv -o a.parquet --append", notes=notes)
    assert last_column(sh("riffle schema a.parquet"))[0] == expected


def test_a_terminal_gets_a_table_of_extremes(sh):
    sh.write("a.csv", f"n,day,s\n30,01/02/2024,東京\n4,31/01/2024,\n,28/11/1988,\x1b{'x' * 99}\n")
    shown = sh.on_terminal("riffle schema a.csv 2> said")
    assert sh.read("said") == ""
    assert shown.splitlines() == [
        "name  type    format    empties  minimum                     maximum     longest",
        "----  ------  --------  -------  --------------------------  ----------  -------",
        "n     int                     1  4                           30                2",
        "day   date    %d/%m/%Y        0  28/11/1988                  01/02/2024       10",
        "s     string                  1  \\x1bxxxxxxxxxxxxxxxxxxxxx…  東京            100",
    ]
