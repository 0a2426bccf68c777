"""--spark on a stand-in for Spark. tests/engines has the same on the real one."""

import pytest

from tests.cli.spark_support import assert_same, awkward_table, on_spark, outputs, stand_in

SPARK = on_spark("stand-in", "12K")


@pytest.fixture(autouse=True)
def spark_submit(sh):
    with stand_in(sh):
        sh.write("in.csv", awkward_table(600))
        yield


@pytest.mark.parametrize(
    "command",
    [
        "sort ../in.csv -k amount:desc,area -o out.csv",
        "sort ../in.csv -k area -o out.tsv --threads 3 --block-size 100",
        "sort ../in.csv ../in.csv -k amount --unique -o out.csv",
        "concat ../in.csv ../other.csv.gz ../empty.csv --union --source-column from -o out.csv",
        "convert ../in.csv --select memo,id --quote-all -o out.psv",
        "convert ../in.csv --drop memo -o out.jsonl",
        "convert ../titled.csv --skip-last 1 --where 'amount > 20' -o out.csv",
        "sort ../in.csv -k amount --drop memo --to mysql -o out.sql",
        "split ../in.csv --by area -o parts/",
        "split ../in.csv --by area --rows 40 -o 'parts/{area}/{n}.csv'",
        "split ../in.csv --by area --size 3K -o parts/",
        "split ../in.csv --rows 170 -o parts/",
        "split ../in.csv --parts 7 -o parts/",
        "split ../other.csv.gz --parts 3 -o '{n}.csv'",
        "sort ../empty.csv -k id -o out.csv",
    ],
)
def test_gives_the_local_files_notes_and_report(sh, command):
    sh("printf 'extra;id\\nx;1\\n' | gzip > other.csv.gz; touch empty.csv")
    sh("{ echo Orders; echo; cat in.csv; echo Total; } > titled.csv")
    done, files = assert_same(sh, f"{command} --report report.json", SPARK)
    assert done.status == 0, done.err
    assert len(files) > 1


@pytest.mark.parametrize(
    "command",
    [
        "convert ../in.dat --layout ../layout.csv --skip 1 -o out.csv",
        "sort ../in.dat --layout ../layout.csv --skip 1 -k n:desc -o out.dat",
        "sort ../in.log --record-start '^(?<n>[0-9]+) ' -k n -o out.log",
        "split ../in.log ../in.log --record-lines 3 --rows 700 -o parts/",
    ],
)
def test_cuts_fixed_width_and_logs(sh, command):
    sh.write("layout.csv", "name,5,string\nn,4,numeric\n")
    sh.write("in.dat", "title\n" + "".join(f"café {n:4}\n" for n in range(3000)) + "bad  x\n")
    sh.write("in.log", "".join(f"{n % 97} failed\n  at {n}\n" for n in range(2000)) + "1 end")
    done, files = assert_same(sh, command, SPARK)
    assert done.status in (0, 3), done.err
    assert files


@pytest.mark.parametrize("extension", ["jsonl", "xlsx", "parquet"])
def test_reads_typed_formats(sh, extension):
    if extension == "parquet" and not sh.has_parquet:
        pytest.skip("this build has no Parquet")
    rows = (f"{n},{n % 7}.50,2024-01-{n % 28 + 1:02},0{n % 3}\n" for n in range(900))
    sh.write("typed.csv", "id,amount,day,zip\n" + "".join(rows))
    sh(f"riffle split typed.csv --parts 3 -o 'typed/{{n}}.{extension}'")
    for command in (
        "sort ../typed -k day:desc,amount -o out.csv",
        "convert ../typed --where 'amount > 2' -o out.jsonl",
        "split ../typed --by zip --drop zip -o '{zip}.csv'",
    ):
        done, files = assert_same(sh, command, SPARK)
        assert done.status == 0, done.err
        assert sum(text.count("\n") for text in files.values()) > 600


def test_the_first_line_that_is_not_ascii_settles_the_widths_of_all_ranges(sh):
    sh.write("layout.csv", "a,4,string\nb,4,string\n")
    plain = "abcdefgh\n" * 130_000
    sh.write("in.dat", f"{plain}ébcdefgh\n{plain}ébcdefg\n")
    command = "convert ../in.dat --layout ../layout.csv -o out.csv"
    _, files = assert_same(sh, command, on_spark("stand-in", "500K"))
    assert files["out.csv"].endswith("ébcd,efg\n")


@pytest.mark.parametrize("task_size", [1, 37])
def test_cuts_anywhere(sh, task_size):
    sh.write("in.csv", 'name\n\na\n\n\n"b\n\nc"\nd\r\n"e ""\n"\n\n' * 2 + "\n\n")
    done, _ = assert_same(sh, "convert ../in.csv -o out.csv", on_spark("stand-in", task_size))
    assert done.status == 0, done.err


@pytest.mark.parametrize(
    ("options", "status"), [("", 1), ("--rejects bad.csv", 3), ("--max-rejects 1", 1)]
)
def test_bad_records_have_their_true_lines(sh, options, status):
    table = awkward_table(400)
    sh.write("in.csv", f"{table}1,2,3,4,5\n{table}6,7,8,9,10\n")
    done, _ = assert_same(sh, f"sort ../in.csv -k area -o out.csv {options}", SPARK)
    assert done.status == status


def test_parts_in_name_order_are_the_result_and_replace_older_ones(sh):
    sh.write("out/part-00099", "older\n")
    sh(f"riffle sort in.csv -q -k amount -o out/ --report report.json {SPARK}")
    assert len(sh.files("out")) == len(outputs(sh, "report.json")) > 1
    assert sh("cat out/part-*") == sh("riffle sort in.csv -q -k amount")
    sh.fails(f"riffle concat out/part-00000 -o out/ {SPARK}", "is an input")


def test_parquet_parts_have_one_schema(sh):
    if not sh.has_parquet:
        pytest.skip("this build has no Parquet")
    sh.write("in.csv", "n\n" + "1\n" * 20000 + "2.50\n")
    sh(f"riffle convert in.csv --to parquet -o out/ {SPARK}")
    assert len(sh.files("out")) > 1
    assert sh("riffle convert out/part-00000.parquet").startswith("n\n1.00\n")
    assert sh("riffle convert out/") == "n\n" + "1.00\n" * 20000 + "2.50\n"


@pytest.mark.parametrize(
    ("command", "text"),
    [
        ("sort in.csv -k id", "standard output"),
        ("sort -k id -o out.csv", "standard input"),
        ("concat <(cat in.csv) -o out.csv", "cannot share"),
        ("concat hdfs://name/in.csv -o out.csv", "Mount the storage"),
        ("concat in.csv --append -o out.csv", "--append"),
        ("convert in.csv -o out.xlsx", "workbooks"),
        ("split in.csv --size 1K -o out/", "--size needs --by"),
        ("convert in.csv -o out.csv --spark-conf oops", "KEY=VALUE"),
        ("sort in.csv -k idd -o out.csv", "Did you mean"),
        ("join in.csv - --on id -o out.csv", "standard input"),
        ("diff in.csv in.csv", "standard output"),
        ("group in.csv -o out.xlsx", "workbooks"),
        ("dedupe in.csv --by idd -o out.csv", "Did you mean"),
    ],
)
def test_refuses_before_spark_starts(sh, command, text):
    sh.write("bin/spark-submit", "#!/bin/sh\ntouch started\n")
    sh.fails(f"riffle {command} {SPARK}", text, status=2)
    assert sh.files() == ["bin/spark-submit", "in.csv"]


def test_settings_need_a_master(sh):
    sh.fails("riffle convert in.csv --spark-conf a=b", "needs --spark", status=2)


def test_says_what_to_install(sh):
    script = f"r=$(command -v riffle); PATH= SPARK_HOME= $r convert in.csv -o out.csv {SPARK}"
    sh.fails(script, "spark-submit", "pyspark")


def test_a_spark_that_does_not_start_is_one_line(sh):
    trace = "x.SparkException: Could not parse Master URL\n\tat org.apache.Main\nbye"
    sh.write("bin/spark-submit", f"#!/bin/sh\necho '{trace}' >&2; exit 1\n")
    done = sh.fails(f"riffle convert in.csv -o out/ {SPARK}", "Could not parse Master URL")
    assert done.err.count("\n") == 1
    assert not (sh.folder / "out").exists()


@pytest.mark.parametrize("first_day", ["", "day,v\n0,0.25\n"])
def test_a_lake_gets_the_local_types_and_rejects(sh, first_day):
    if not sh.has_parquet:
        pytest.skip("this build has no Parquet")
    split = "split --by day -o 'lake/day={day}/p.parquet'"
    sh.write("first.csv", first_day)
    sh.write("next.csv", "v,day\n" + "1.5,1\n7,2\n" * 2000 + "0.125,2\n")
    command = f"{split} ../first.csv; riffle {split} ../next.csv --rejects bad.csv"
    done, files = assert_same(sh, command, SPARK)
    assert (done.status, "lake/day=2/p.parquet" in files) == (3 if first_day else 0, True)


@pytest.mark.parametrize("where", ["", "--where 'n > 5'"])
def test_the_folders_of_a_lake_are_columns_on_spark_too(sh, where):
    for value in ["1", "10", "9", "__HIVE_DEFAULT_PARTITION__"]:
        sh.write(f"lake/n={value}/p.csv", f"v\nin {value}\n")
    _, files = assert_same(sh, f"sort ../lake -k n:desc {where} -o out.jsonl", SPARK)
    assert files["out.jsonl"].startswith('{"v":"in 10","n":10}\n{"v":"in 9","n":9}\n')


@pytest.mark.parametrize(
    ("first", "last", "status"),
    [("", "Total,,7\n" + "Legal text\n" * 40, 0), ("", "Bo,x", 1), ("Al,x\n", "Bo,x", 0)],
    ids=["footer", "cut", "short"],
)
def test_the_end_of_a_long_table_is_judged_alike(sh, first, last, status):
    sh.write("long.csv", f"who,memo,n\n{first}" + f"Ann,{'x' * 500},2\n" * 2200 + last)
    done, _ = assert_same(sh, "convert ../long.csv -o out.csv", on_spark("stand-in", "300K"))
    assert done.status == status


@pytest.mark.parametrize("reading", ["-d '||'", "--dialect mysql -d '||'"])
def test_long_delimiters_and_dumps_are_read_in_ranges(sh, reading):
    value = "up\\\n1\\||x" if "mysql" in reading else '"up\n1||x"'
    sh.write("long.dat", "id||v\n" + "".join(f"{n}||{value}\n" for n in range(3000)))
    done, _ = assert_same(sh, f"sort ../long.dat {reading} -k id:desc -o out.dat", SPARK)
    assert done.status == 0, done.err


@pytest.mark.parametrize(
    "command",
    [
        "sort ../in -k u.n:desc --where 'u.rare is empty' -o o.json",
        "split ../in --by u.n --explode l --select l,u.rare -o '{u.n}.json'",
    ],
)
def test_nested_values(sh, command):
    for n in range(4):
        rare = ',"rare":true' if n == 1 else ""
        sh.write(f"in/{n}.json", f'[{{"u":{{"n":{n % 3}{rare}}},"l":[{n},9]}}]')
    done, _ = assert_same(sh, command, SPARK)
    assert done.status == 0, done.err


def test_each_part_of_json_is_a_document(sh):
    sh(f"riffle sort in.csv -k id --select id --to json -o parts/ -q {SPARK}")
    assert sh("riffle convert parts") == sh("riffle sort in.csv -k id --select id -q")


def test_a_task_that_fails_keeps_its_notes_and_its_place_in_line(sh):
    sh.write("bad.csv", awkward_table(50) + "1,2,3,4,5\n")
    sh.write("long.csv", awkward_table(15000) * 3)
    sh("gzip -1 long.csv; truncate -s -100 long.csv.gz")
    done, _ = assert_same(sh, "concat ../long.csv.gz -o out.csv --report report.json", SPARK)
    assert (done.status, done.err.startswith("note: ../long.csv.gz")) == (1, True)
    done, _ = assert_same(sh, "concat ../bad.csv ../long.csv.gz -o out.csv", SPARK)
    assert "riffle: ../bad.csv" in done.err


def test_a_bad_record_of_a_json_array_has_its_line_in_the_file(sh):
    sh.write("in.json", '[\n\n{"n": "1"}, {"n": "2"},\n\n{"n": "x"}]')
    done, _ = assert_same(sh, "convert ../in.json --type n:int -o out.csv", SPARK)
    assert "line 5" in done.err


def test_invalid_utf8_is_judged_by_all_the_inputs(sh):
    for n, word in enumerate(["plain", "café", "caf\udce9", "plain"]):
        sh.write(f"in/{n}.csv", f"word,n\n{word},{n}\n")
    done, _ = assert_same(sh, "concat ../in -o out.csv", SPARK)
    assert (done.status, "--encoding" in done.err) == (1, True)
