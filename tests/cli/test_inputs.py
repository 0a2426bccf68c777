"""Which files are read, in which format, and how the columns of several meet."""

import json

import openpyxl
import pytest

TABLE = "k,v\n1,a\n"


@pytest.mark.parametrize(
    "name", ["a.csv.1", "a.CSV-20240201", "a.csv.2024-02-01", "000000_0", "part-r-00000"]
)
def test_a_folder_includes_rotated_files_and_parts(sh, name):
    sh.write(f"in/{name}", TABLE)
    assert sh("riffle concat in") == TABLE


def test_rotated_logs_are_logs(sh):
    sh("mkdir in; echo a,1 > in/a.log; echo b,2 > in/a.log.1; echo c,3 | gzip > in/a.log.2.gz")
    assert sh("riffle concat in") == "a,1\nb,2\nc,3\n"


def test_one_note_lists_what_a_folder_passes_over(sh):
    for name in [
        "a.csv",
        "_SUCCESS",
        "_temporary/a.csv",
        ".a.csv",
        "~$a.xlsx",
        "x.md",
        "old/a.csv",
    ]:
        sh.write(f"in/{name}", TABLE)
    done = sh.run("riffle concat in")
    assert (done.out, done.err.count("\n")) == (TABLE, 1)
    assert 'passed over "in/old/", "in/x.md".' in done.err
    assert sh("riffle check in --recursive", notes=['over "in/x.md".']) == "2\n"


@pytest.mark.parametrize(
    ("make", "kind"),
    [
        ("echo '<table><tr><td>1' > in/x.xls", "HTML"),
        ("echo '<!DOCTYPE html>' | iconv -t utf-16 > in/x.csv", "HTML"),
        ("echo '<?xml version=\"1.0\"?>' > in/x.xls", "XML"),
        ("echo '%PDF-1.7' > in/x.csv", "a PDF"),
        ("printf 'ORC\\n\\5\\0' > in/000000_0", "an ORC"),
        ("printf 'Obj\\1\\4' > in/x.avro", "an Avro"),
        ("printf '\\0\\0\\1' > in/part-00000.snappy", "Snappy"),
        ("ln -s gone in/x.csv", "no such file"),
    ],
)
def test_what_cannot_be_read_is_refused_by_its_true_name(sh, make, kind):
    sh.write("in/a.csv", TABLE)
    sh.fails(f"{make}; riffle concat in", f"is {kind}")


@pytest.mark.parametrize("header", ["ORC,v", "PAR1,v", "PK,v", "[id],[v]", "<1,v", "BZh9,v"])
def test_a_header_is_not_taken_for_a_signature(sh, header):
    assert sh("riffle concat", f"{header}\nx,1\n") == f"{header}\nx,1\n"


@pytest.mark.parametrize("extension", ["xlsx", "jsonl", "parquet", "csv.gz", "jsonl.zst"])
def test_the_first_bytes_decide(sh, extension):
    if extension == "parquet" and not sh.has_parquet:
        pytest.skip("this build has no Parquet")
    sh(f"riffle convert -o a.{extension}; mv a.{extension} a; cp a a.xls; cp a b.gz", TABLE)
    for source in ["a", "a.xls", "< a", "<(gzip < a)" if "." not in extension else "b.gz"]:
        assert sh(f"riffle convert {source}") == TABLE


def test_text_under_a_wrong_name(sh):
    sh.write("a.xlsx", "k\tv\n1\ta\n")
    sh.write("b.csv.gz", TABLE)
    sh.write("part-00000.json", '{"k":1,"v":"a"}\n')
    assert sh("riffle convert a.xlsx", notes=["is read as csv"]) == TABLE
    assert sh("riffle convert b.csv.gz") == sh("riffle convert part-00000.json") == TABLE
    sh("riffle split a.xlsx --rows 1 -o p/", notes=["is read as csv"])
    assert sh.files("p") == ["a_0001.tsv"]


def test_urls_are_refused(sh):
    sh.fails("riffle convert 'https://example.invalid/a.csv?x=1'", "is a URL")
    for job in ["convert -o", "convert --rejects", "split --rows 1 -o", "hive -o"]:
        sh.fails(f"riffle {job} s3://bucket/o.csv", "is a URL", status=2, stdin=TABLE)
    assert sh.files() == []


@pytest.mark.parametrize(
    "name",
    ["o.pdf", "o.xls", "o.orc", "o.xslx", "o.cvs", "o.parqet", "o.csv.lz4", "o.zip"],
)
def test_a_misleading_output_name_is_refused(sh, name):
    sh.fails(f"riffle convert -o {name}", name, status=2, stdin=TABLE)
    sh.fails(f"riffle split --rows 1 -o '{{n}}{name}'", name, status=2, stdin=TABLE)
    assert sh.files() == []


@pytest.mark.parametrize("output", ["o.out", "o.ssv", "o.2024", "o", "o.xls --to csv"])
def test_other_output_names_are_taken(sh, output):
    assert sh(f"riffle convert -o {output}; cat o*", TABLE) == TABLE


@pytest.mark.parametrize(
    "options", ["--sheet A", "--keep-spaces", "--recursive", "--out-sheet A", "--encoding b=cp1252"]
)
def test_an_option_with_no_effect_gets_a_note(sh, options):
    assert sh(f"riffle convert {options}", TABLE, notes=[options.split()[0], "no effect"]) == TABLE


def test_a_workbook_on_a_terminal_is_shown(sh):
    sh("{ echo n; seq 25; } | riffle convert -o a.xlsx")
    lines = sh.on_terminal("riffle sort a.xlsx -k n:desc 2> /dev/null").splitlines()
    assert lines[:4] == ["xlsx, 1 column", " n", "--", "25"]
    assert lines[-1].startswith("5 more rows")


def test_rename_and_white_space(sh):
    sh.write("a.csv", "Supplier,Net Amount\nAcme,1\n")
    sh.write("b.csv", '"net\namount\u00a0",Vendor\n2,Bolt\n')
    sh.write("c.jsonl", '{"a":1,"b":2}\n')
    both = sh("riffle concat a.csv b.csv --rename Vendor=Supplier --where \"Supplier != ''\"")
    assert both == "Supplier,Net Amount\nAcme,1\nBolt,2\n"
    assert sh("riffle concat c.jsonl --rename a=b,b=a") == '{"b":1,"a":2}\n'
    sh("riffle concat a.csv --rename Vendor=Supplier", notes=["no effect"])
    sh.fails("riffle concat b.csv --rename Vendr=S", 'Did you mean "Vendor"', status=2)
    sh.fails("riffle concat c.jsonl --rename a=b", "two columns")
    sh.fails("riffle concat c.jsonl --rename a", "OLD=NEW", status=2)


def test_one_error_lists_every_difference(sh):
    for name, header in {"a": "k,v", "b": "k,w", "c": "v,k", "d": "k,w"}.items():
        sh.write(f"{name}.csv", f"{header}\n1,2\n")
    sh("riffle convert -o e.xlsx", "k,v,x\n1,2,3\n")
    sh.fails(
        "riffle concat *.*",
        'than a.csv: b.csv, d.csv lack "v" and also have "w"; '
        'e.xlsx (sheet "Sheet1") also has "x".',
    )
    assert sh("riffle concat *.* --select k") == "k\n1\n1\n2\n1\n1\n"


def test_out_sheet(sh):
    sh("riffle convert -o a.xlsx --out-sheet 'Q1 & Q2'", TABLE)
    sh("riffle convert -o a.xlsx --out-sheet 'Q1 & Q2' --append", TABLE)
    book = openpyxl.load_workbook(sh.folder / "a.xlsx")
    assert (book.sheetnames, book.active.max_row) == (["Q1 & Q2"], 3)
    sh.fails("riffle convert -o b.xlsx --out-sheet a/b", "--out-sheet", status=2, stdin=TABLE)


def test_a_failed_job_reports_its_error(sh):
    sh.write("s.csv", "name,type\nk,int\nv,int\n")
    sh.write("a.csv", TABLE)
    sh.write("r.json", "older")
    done = sh.fails("riffle convert a.csv --schema s.csv -o o.csv --report r.json")
    error = json.loads(sh.read("r.json"))["error"]
    assert done.err == f"riffle: {error.pop('message')}\n"
    assert error == {"file": "a.csv", "line": 2, "column": "v"}
    sh.fails("riffle convert 'gone*.csv' --report r.json")
    assert json.loads(sh.read("r.json"))["error"]["line"] is None
    assert sh.files() == ["a.csv", "r.json", "s.csv"]


@pytest.mark.parametrize(
    "job", ["a.csv", ".", "'*.csv' 'gone*'", "b.csv -o a.csv", "--schema a.csv"]
)
def test_the_report_of_a_failure_replaces_no_other_file(sh, job):
    sh.write("a.csv", TABLE)
    assert sh.run(f"riffle convert {job} --report a.csv").status != 0
    assert sh.read("a.csv") == TABLE


def test_sparse_lines_are_copied_and_picked_whole(sh):
    lines = [f'{{"id":{n},"k{n}":1}}\n' for n in range(20000)]
    sh.write("a.jsonl", "".join(lines))
    assert sh("riffle sort a.jsonl -k id:desc") == "".join(reversed(lines))
    assert sh("riffle convert a.jsonl --select k1,id --where 'id < 2'") == "k1,id\n,0\n1,1\n"
