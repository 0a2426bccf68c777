"""Fixed-width files, their layouts, and the prompts of riffle convert."""

import random

import pytest

LAYOUT = "day,10,date\nname,5,string\nkg,5,numeric\n"
DATA = "1984-02-29Lee  102.4\n1969-07-20A, b   -.5\n"
CSV = 'day,name,kg\n29/02/1984,Lee,102.4\n20/07/1969,"A, b",-.5\n'


@pytest.fixture(autouse=True)
def files(sh):
    sh.write("m", LAYOUT)
    sh.write("d.txt", DATA)


@pytest.mark.parametrize(
    "layout",
    [
        LAYOUT,
        "sep=;\n" + LAYOUT.replace(",", ";"),
        ",,,\n,day,10,date\n,name,5,string\n,kg,5,numeric\n",
        "\ufeffName;Length;Type\r\n;;\r\nday; 10;DATE\r\nname;5;String\r\nkg;5;Numeric\r\n;;\r\n",
        "column,start,length,type\nday,0,10,date\nname,10,5,\nkg,15,5,decimal(4,1)\n",
    ],
)
def test_layouts(sh, layout):
    sh.write("m", layout)
    assert sh("riffle convert d.txt --layout <(cat m)") == CSV


@pytest.mark.parametrize(
    "title", ["People,,\n,,\n", "# People\n# 2024\n", "People\nname,length,type\n"]
)
def test_a_title_above_a_layout_is_noted(sh, title):
    sh.write("m", title + LAYOUT)
    done = sh.run("riffle convert d.txt --layout m")
    assert (done.status, done.out) == (0, CSV)
    assert "title line" in done.err


def test_a_first_column_with_no_length_is_not_a_title(sh):
    sh.write("m", "id\n" + LAYOUT)
    sh.fails("riffle convert d.txt --layout m", "line 1", "no length")


def test_a_short_last_record_is_padded_where_there_are_no_line_ends(sh):
    sh.write("m", "n,2,numeric\nw,4,string\n")
    assert sh("riffle sort --layout m --no-line-ends -k n", " 2abcd 1x") == " 1x    2abcd"


@pytest.mark.parametrize("line", ["b,0,string", "b,2", "b,2,blob", ",2,string", "b,8,date"])
def test_a_bad_layout_names_its_line(sh, line):
    sh.write("m", f"a,1,string\n{line}\nc,1,string\n")
    sh.fails("riffle convert d.txt --layout m", "m, line 2")


@pytest.mark.parametrize("value", ["1,234", "1 2", "1e5", "+", "1.2.3", "5..", "NaN", "1-"])
def test_bad_numbers_are_set_aside(sh, value):
    sh.write("d.txt", DATA + f"2000-01-01Bo   {value:>5}\n")
    sh.fails("riffle convert d.txt --layout m -o o.csv", status=3)
    assert sh.read("o.csv") == CSV
    assert "d.txt,3,kg," in sh.read("o.csv.rejects.csv")


def test_scale_and_format_both_ways(sh):
    sh.write("m", "name,length,type,format,scale\nd,8,date,yyyymmdd,\nv,6,numeric,,2\n")
    typed = sh("riffle convert --layout m --to jsonl", "20240131-00105\n")
    assert typed == '{"d":"2024-01-31","v":-1.05}\n'
    assert sh("riffle convert --out-layout m", "d,v\n31/01/2024,-1.5\n") == "20240131  -150\n"
    sh.fails("riffle convert --out-layout m", "1.2345", stdin="d,v\n2024-01-31,1.2345\n")


@pytest.mark.parametrize("record", ["café27", "café 27"])
@pytest.mark.parametrize("options", ["", "--no-line-ends"])
def test_widths_are_settled_past_the_head(sh, record, options):
    sh.write("m", "w,5,string\nn,2,numeric\n")
    end = "" if options else "\n"
    sh.write("d.txt", f"plain10{end}" * 160_000 + record + end + "\x1a")
    assert sh(f"riffle convert d.txt --layout m {options} | tail -n 1") == "café,27\n"


def test_bytes_are_those_of_the_encoding(sh):
    sh.write("m", "w,5,string\nn,2,numeric\n")
    out = sh("riffle convert --layout m --encoding shift_jis", "東京 27\n".encode("shift_jis"))
    assert out == "w,n\n東京,27\n"


def test_fixed_stays_fixed(sh):
    first, second = DATA.splitlines(keepends=True)
    assert sh("riffle sort d.txt --layout m -k kg") == second + first
    assert sh("riffle concat d.txt --layout m --select kg,name") == "102.4Lee  \n  -.5A, b \n"
    sh("for i in 1 2; do riffle split d.txt --layout m --rows 1 -o 'p{n}.txt' --append; done")
    assert sh.read("p2.txt") == second * 2
    sh.write("o.txt", first.replace("\n", "\r\n") + "\x1a")
    sh("riffle concat d.txt --layout m --append -o o.txt")
    assert sh.read("o.txt") == (first + DATA).replace("\n", "\r\n")


def test_the_result_does_not_depend_on_resources(sh):
    lines = [*DATA.splitlines(), "", "short", "2001-02-29Bo     1.0", "2001-02-28Zoë    1.0  "]
    sh.write("d.txt", "\r\n".join(random.Random(1).choices(lines, k=300)))
    results = set()
    for how in ["-", "d.txt --memory 16M", *(f"d.txt --block-size {n}" for n in (1, 7, 100))]:
        done = sh.run(f"riffle convert {how} --layout m --skip 2 --threads 2 < d.txt")
        results.add((done.status, done.out, done.err.replace("stdin", "d.txt")))
    assert [status for status, _, _ in results] == [3]


def test_prompts(sh):
    screen = sh.on_terminal("riffle convert > /dev/null", typed=b"missing\nm\n'd.txt' \no.csv\n")
    assert "no file missing" in screen
    assert "2 written" in screen
    assert sh.read("o.csv") == CSV


def test_a_whole_number_may_end_with_its_point(sh):
    sh.write("m", "name,length,type,scale\na,4,numeric,\nb,4,numeric,2\n")
    assert sh("riffle convert --layout m", " -5. 12.\n   5  12\n") == "a,b\n-5,12\n5,0.12\n"
    for bad in ["   .", "1.5.", " 5 .", "  -."]:
        sh.fails("riffle check --layout m", "line 1", stdin=bad + "   1\n")


def test_rows_are_quoted_and_respelled_as_any_others(sh):
    sh.write("m", "w,3,string\nday,10,date\n")
    data = 'a  2024-01-31\n"  2024-01-31\nb            \n,,,2024-02-01\n'
    rows = 'w,day\na,01.31.2024\n"""",01.31.2024\nb,\n",,,",02.01.2024\n'
    assert sh("riffle convert --layout m --date-format %m.%d.%Y", data) == rows
    assert sh("riffle convert --layout m", "\\N 2024-01-31\n") == 'w,day\n"\\N",31/01/2024\n'


def test_markers_among_numbers_and_dates_are_empty(sh):
    out = sh("riffle convert --layout m", "n/a       NA   NULL \n#N/A      -        -\n", ["empty"])
    assert out == "day,name,kg\n,NA,\n,-,\n"


@pytest.mark.parametrize("option", ["--rename kg=mass", "--select day,name,kg=mass"])
def test_a_renamed_column_keeps_its_width(sh, option):
    assert sh(f"riffle concat d.txt --layout m {option}") == DATA


def test_a_column_that_the_out_layout_lacks_is_not_lost_by_accident(sh):
    sh.write("t.txt", "name,kg,age\nBo,1,7\n")
    sh.write("m", "name,3,string\nkg,2,numeric\n")
    job = "riffle convert t.txt --out-layout m -o t.txt"
    sh.fails(job, "--overwrite", "--out-layout lacks")
    sh(f"{job} --overwrite", notes=['lacks: "age"'])
    assert sh.read("t.txt") == "Bo  1\n"
