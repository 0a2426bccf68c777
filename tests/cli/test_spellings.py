"""Numbers, dates and times as people write them, in each input's own spelling."""

import csv
import io
import json
import random
from datetime import date, timedelta
from decimal import Decimal

import pytest


def column(values, delimiter="|"):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, lineterminator="\n")
    writer.writerows([["i", "v"], *enumerate(values)])
    return text.getvalue()


def order(sh, values, options="-k v", notes=()):
    out = sh(f"riffle sort -d '|' --header {options}", column(values), notes)
    return [line.split("|")[1] for line in out.splitlines()[1:]]


def typed(sh, values, options="", notes=()):
    out = sh(f"riffle convert -d '|' --header --to jsonl {options}", column(values), notes)
    return [json.loads(line, parse_float=str)["v"] for line in out.splitlines()]


@pytest.mark.parametrize(
    "ascending",
    [
        ["($35.00)", "-$2.00", "$-1.50", "0", "$4.50", "$999.00", "$1,200.00"],
        ["-3,00 €", "9,50\u00a0€", "EUR 12,50", "1.200,00 €"],
        ["USD 5", "USD 40.50", "100 USD"],
        ["(2%)", "0.5%", "9%", "0.1", "12.5 %", "100%", "1,000.0%"],
        ["1200.00-", "(30)", "\u22125", "300.10", "2'000.00"],
        ["9/15/99", "1/31/24", "10/2/24"],
        ["31-OCT-23", "15-JAN-24", "2024-01-20", "02-FEB-24"],
        ["January 22nd, 2024", "Mar. 4, 2024", "April 1st, 2024"],
        ["22nd Jan 2024", "4 Mar. 2024", "1st April 2024"],
        ["04MAR2024", "01APR2024"],
        ["04MAR2024:10:00:00", "01APR2024:09:00:00"],
        ["14-MAR-24 11.05.00.000000 AM", "14-MAR-24 01.00.00.000000 PM"],
        ["Mar 4, 2024 at 11:05 a.m.", "Mar 4, 2024 at 1:05 p.m.", "Apr 1, 2024 at 1:05 PM"],
        ["14. 3. 2024", "1. 10. 2024"],
        ["2024年2月1日", "2024年10月4日"],
        ["Dec-23", "Jan-24", "Feb-24"],
        ["9:30", "11:05 AM", "1:15 PM", "13:15:00.5", "100:00:00"],
        ["Wed, 31 Jan 2024 10:00:00 +0100", "Wed, 31 Jan 2024 05:00:00 EST"],
        ["Wed Jan 31 10:15:00 2024", "Thu Feb  1 09:00:00 2024"],
        ["Jan 31 10:00:00", "Feb  1 00:00:00", "Feb 29 00:00:00", "Mar  1 00:00:00"],
        # Codes, which are text.
        ["1.10.3", "1.2.10", "1.9.11"],
        ["172.116.254.101", "92.168.100.200"],
        ["TOP 10", "TOP 9"],
    ],
)
def test_order(sh, ascending):
    assert order(sh, ascending[::-1]) == ascending
    assert order(sh, ascending, "-k v:desc") == ascending[::-1]


def test_two_currencies_are_text(sh):
    assert order(sh, ["$9.00", "£1.00", "$10.00"], notes=["$ and £"])[0] == "$10.00"
    assert typed(sh, ["$9.00", "£1.00"], notes=["$ and £"]) == ["$9.00", "£1.00"]
    sh.fails("riffle convert --where 'v > 0'", "£1.00", stdin=column(["$9.00", "£1.00"]))


def test_markers_are_empty_only_among_values(sh):
    values = ["NA", "100", "n/a", "-", "9", "NULL", "None", "#N/A", "NaN"]
    assert order(sh, values, notes=["as empty"])[:4] == ["9", "100", "NaN", "NA"]
    assert typed(sh, ["NA", "5", "none"], notes=["as empty"]) == [None, 5, None]
    assert typed(sh, ["NA", "US", "-"]) == ["NA", "US", "-"]


def test_backslash_n_is_empty_unless_quoted(sh):
    text = 'i,v\n1,\\N\n2,"\\N"\n3,x\n'
    assert sh("riffle convert", text) == text
    assert [json.loads(row)["v"] for row in sh("riffle convert --to jsonl", text).split()] == [
        None,
        "\\N",
        "x",
    ]
    sh("riffle hive --table-name t", text)
    assert sh.read("t.hive") == "1\x01\\N\n2\x01\\\\N\n3\x01x\n"


def test_a_doubtful_century_needs_an_option(sh):
    values = ["25/12/05", "25/12/55"]
    sh.fails("riffle sort -k v --rejects r.csv", "--first-year", stdin=column(values))
    assert order(sh, values, "-k v --first-year 1930") == values[::-1]
    assert typed(sh, values, notes=["--first-year"]) == values
    assert typed(sh, values, "--first-year 1930") == ["2005-12-25", "1955-12-25"]


def test_a_late_number_that_reads_in_two_ways_stops_a_sort(sh):
    text = column([5] * 200_000 + ["1,234"], ",")
    sh.fails("riffle sort -k v", "1,234", "--decimal-mark", stdin=text)


def test_a_log_runs_on_into_january(sh):
    values = ["Dec 31 23:59:58", "Jan  1 00:00:03", "Feb 29 00:00:00"]
    assert order(sh, values) == values
    sh.write("old.csv", column(values[:1]))
    sh.write("new.csv", column(values[1:]))
    assert sh("riffle merge new.csv old.csv -k v --select v").splitlines()[1:] == values


@pytest.mark.parametrize(
    ("declared", "text", "value"),
    [
        ("date(%Y%j)", "2024060", "2024-02-29"),
        ("date(%s)", "1706696100", "2024-01-31T10:15:00"),
        ("date(%b-%y)", "Jan-24", "2024-01-01"),
        ("date", "31.01.2024 10:15", "2024-01-31T10:15:00"),
        ("number", "007", 7),
        ("decimal(5,2)", "2,5", "2.5"),
        ("time", "1:15 PM", "13:15:00"),
        ("text", "7", "7"),
    ],
)
def test_type_declares_a_column(sh, declared, text, value):
    assert typed(sh, [text], f"--type 'v:{declared}'") == [value]


def test_type_checks_what_where_keeps(sh):
    text = column([5, "x"])
    sh.fails("riffle convert --type v:int", "line 3", '"x"', stdin=text)
    assert sh("riffle convert --type v:int --where 'i = 0'", text) == "i,v\n0,5\n"
    sh.fails("riffle convert --type v:bigin", 'Did you mean "bigint"', status=2, stdin=text)
    sh.fails("riffle convert --type v", "Day:date", status=2, stdin=text)


def test_a_schema_carries_the_spellings(sh):
    sh.write("a.csv", 'a,b,c,d\n"$1,200.00",12.5%,1/31/24,25/03/2024\n')
    sh.write("b.csv", "a,b,c,d\n$4.50,9%,2/13/24,03/14/2024\n")
    sh("riffle schema a.csv b.csv -o s.csv")
    assert sh.read("s.csv").splitlines()[1:] == [
        'a,"decimal(6,2)",$1234.5',
        'b,"decimal(4,3)",1234.5%',
        "c,date,%m/%d/%y",
        "d,date,auto",
    ]
    job = "riffle concat a.csv b.csv --to jsonl"
    notes = ["without its $", "fractions"]
    assert sh(f"{job} --schema s.csv", notes=notes) == sh(job, notes=notes)


def test_a_schema_of_the_first_version_still_works(sh):
    sh.write(
        "s.csv",
        'name,type,format\na,"decimal(5,1)","1.234,5"\nb,date,%d.%m.%Y\nc,int,\n'
        'd,timestamp,%d/%b/%Y:%H:%M:%S %z\ne,double,\nf,"decimal(3,2)",\n',
    )
    text = "a;b;c;d;e;f\n1.234,5;01.02.2024;1,234;31/Jan/2024:10:15:00 +0100;1e5;1.10\n"
    assert sh("riffle convert --schema s.csv --to jsonl", text) == (
        '{"a":1234.5,"b":"2024-02-01","c":1234,"d":"2024-01-31T10:15:00+01:00","e":1e5,"f":1.10}\n'
    )


@pytest.mark.parametrize(
    "codes",
    [["12E3", "4501"], ["192.168.100.200"], ["612 345 678"], ["1.1", "1.2", "1.10"], ["Jan-24"]],
)
def test_codes_stay_strings(sh, codes):
    assert typed(sh, codes) == codes


def test_an_input_that_never_tells_follows_those_like_it(sh):
    sh.write("a.csv", column(["01/02/2024"]))
    sh.write("uk.csv", column(["25/01/2024"]))
    sh.write("us.csv", column(["01/25/2024"]))
    job = "riffle sort -k v --select v --date-format %F a.csv"
    assert sh(f"{job} uk.csv", notes=["a.csv", "uk.csv"]) == "v\n2024-01-25\n2024-02-01\n"
    sh.fails(f"{job} uk.csv us.csv", "a.csv", "date(%d/%m/%Y)")


def test_records_that_where_drops_still_tell_a_spelling(sh):
    sh.write("uk.csv", column(["01/02/2024", "25/01/2024"]))
    sh.write("us.csv", column(["01/25/2024"]))
    kept = sh("riffle concat uk.csv us.csv --where 'i = 0' --select v --to jsonl")
    assert kept == '{"v":"2024-02-01"}\n{"v":"2024-01-25"}\n'
    assert typed(sh, ["1.250", "2,5"], "--where 'i = 0'") == [1250]


def test_inputs_that_would_be_misread_together_are_refused(sh):
    sh.write("de.csv", column(["1.234,50 €", "tbc", "7"], ";"))
    sh.write("en.csv", column(["€2.125"], ","))
    for output in ["o.csv", "o.jsonl"]:
        sh.fails(f"riffle concat de.csv en.csv -o {output}", "de.csv", "--out-decimal-mark")
    job = "riffle concat de.csv en.csv --select v --out-decimal-mark"
    assert sh(f"{job} .") == "v\n1234.50 €\ntbc\n7\n€2.125\n"
    assert sh(f"{job} ,") == "v\n1.234,50 €\ntbc\n7\n€2,125\n"


def test_appended_values_take_the_files_spelling(sh):
    sh.write("a.csv", "n;m;day\n2,5;1;31.01.24\n")
    sh("riffle convert --append -o a.csv", "n,m,day\n2.125,0.125,03/14/2024\n1,2,03/14/1950\n")
    assert sh.read("a.csv").splitlines()[2:] == ["2,125;0,125;14.03.24", "1;2;1950-03-14"]
    sh.write("b.csv", "n;m\n1.234;1\n")
    sh.fails("riffle convert --append -o b.csv", "1.234", stdin="n,m\n2.5,1\n")


def test_date_format_respells_text(sh):
    text = column(["31/01/2024", "2024-02-01", "NA", "1/2/2024"], ",")
    assert sh("riffle convert --date-format %d.%m.%Y --select v", text) == (
        "v\n31.01.2024\n01.02.2024\nNA\n01.02.2024\n"
    )
    sh.fails("riffle convert --date-format %F", "date(%m/%d/%Y)", stdin=column(["01/02/2024"]))


def test_unique_goes_by_value_and_spares_empty_keys(sh):
    values = ["7", "7.0", "$7.00", "007", "", "", "+7"]
    assert order(sh, values, "-k v --unique") == ["7", "007", "+7", "", ""]
    assert order(sh, ["a ", " a", "b"], "-k v:trim --unique") == ["a ", "b"]


MARKS = [("", "."), (",", "."), ("'", "."), ("", ","), (".", ","), ("\u00a0", ",")]
SIGNS = ["-{}", "\u2212{}", "{}-", "({})"]
UNITS = ["{}", "€{}", "{} €", "EUR {}"]
FORMATS = ["%F", "%d/%m/%Y", "%m/%d/%Y", "%d/%m/%y", "%m/%d/%y", "%d.%m.%y", "%d-%b-%y", "%Y/%m/%d"]


def spell_number(value, marks, sign, unit):
    digits = f"{abs(value):,}".translate({ord(","): marks[0], ord("."): marks[1]})
    return (sign if value < 0 else "{}").format(unit.format(digits))


@pytest.mark.parametrize("seed", range(12))
def test_any_spelling_gives_the_result_of_the_plain_values(sh, seed):
    """Each input tells its own spelling, apart from a tiny one that may not."""
    choice = random.Random(seed)
    plain = []
    for name, count in enumerate([30, 30, 30, 1 if seed % 3 == 0 else 30]):
        style = choice.choice(MARKS), choice.choice(SIGNS), choice.choice(UNITS)
        pattern, marker = choice.choice(FORMATS), choice.choice(["", "NA", "-", "\\N"])
        text = io.StringIO()
        # The tiny one has a delimiter of its own, so that it follows no other.
        delimiter = choice.choice(",;\t") if count > 1 else "|"
        writer = csv.writer(text, delimiter=delimiter)
        writer.writerow(["id", "n", "day"])
        for _ in range(count):
            number = Decimal(choice.randrange(-(10**8), 10**8) // 10 ** choice.randrange(7)) / 100
            number = number.quantize(Decimal("0.01")) if choice.random() < 0.8 else None
            day = date(1970, 1, 1) + timedelta(choice.randrange(25_000))
            spelled = marker if number is None else spell_number(number, *style)
            writer.writerow([len(plain), spelled, day.strftime(pattern)])
            plain.append({"id": len(plain), "n": number, "day": day.isoformat()})
        sh.write(f"in/{name}.csv", text.getvalue())

    def expect(options, records):
        done = sh.run(f"riffle {options} in --to jsonl -q --block-size {choice.choice([64, 9000])}")
        if done.status != 0:
            assert "3.csv: nothing in column" in done.err
            assert len(plain) < 120
            return
        assert [json.loads(row, parse_float=Decimal) for row in done.out.splitlines()] == records

    by_number = sorted(plain, key=lambda row: (row["n"] is None, row["n"] or 0))
    expect("sort -k n --date-format %F", by_number)
    expect("sort -k day", sorted(plain, key=lambda row: row["day"]))
    expect(
        "concat --where \"n > '-50' and day < '2010-06-15'\"",
        [r for r in plain if r["n"] is not None and r["n"] > -50 and r["day"] < "2010-06-15"],
    )


@pytest.mark.parametrize(
    "bad", ["$-,123.00", "$1,2345.00", "$12345,678.00", "-$-5.00", "$0,123.00"]
)
def test_a_malformed_amount_is_no_number_among_good_ones(sh, bad):
    good = ["$1,234,567.50", "-$1,000.25", "$ 12.00", "$-1,000.00", "999.75 $"]
    sh.write("a.tsv", "".join(f"x\t{amount}\n" for amount in ["v", *good, bad]))
    done = sh.fails("riffle group a.tsv --agg 's = sum(v)' --rejects bad.csv", status=3)
    assert done.out == "s\n1233579.00\n"
    assert bad in sh.read("bad.csv")


@pytest.mark.parametrize(("amount", "dash"), [(" $ 5.00 ", " $ -   "), ("5.00 €", " -   €")])
def test_the_dash_of_an_accounting_format_is_empty(sh, amount, dash):
    sh.write("a.csv", column([amount, dash, amount]))
    assert sh("riffle group a.csv --agg 's = sum(v), n = count(v)' -q") == "s,n\n10.00,2\n"
