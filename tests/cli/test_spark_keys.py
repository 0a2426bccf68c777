"""join, diff, dedupe and group on a stand-in for Spark, beside the same jobs on one machine."""

import json
import random

import pytest

from tests.cli.spark_support import assert_same, awkward_table, on_spark, stand_in

SPARK = on_spark("stand-in", "12K")
TOTALS = (
    "n = count(), s = sum(id), m = median(id), d = count_distinct(memo), f = first(memo), "
    "l = last(amount), x = max(id), r = mean(id) / count()"
)


def keyed_table(rows, seed, keys=300, hot=0.0):
    """`hot` is the share of the rows that have the key 7."""
    choice = random.Random(seed)
    lines = ["amount,label,day\n"]
    for row in range(rows):
        key = choice.choices([choice.randrange(keys), "007", "7.0", ""], [60, 1, 1, 2])[0]
        label = choice.choice([f"l{row}", f'"l,\n{row}"', '""', ""])
        lines.append(f"{7 if choice.random() < hot else key},{label},{row % 28 + 1}/03/2024\n")
    return "".join(lines)


@pytest.fixture(autouse=True)
def tables(sh):
    with stand_in(sh):
        table = awkward_table(500)
        sh.write("in.csv", table)
        sh.write("new.csv", table.replace("\n40", "\n940").replace("south,1", "South,2"))
        sh.write("small.csv", keyed_table(40, 1, keys=70))
        sh.write("large.csv", keyed_table(900, 2))
        sh.write("empty.csv", "")
        yield


def assert_done_alike(sh, command, spark=SPARK, status=0):
    done, files = assert_same(sh, f"{command} --report report.json", spark)
    assert done.status == status, done.err
    return done, json.loads(files["report.json"])


@pytest.mark.parametrize("right", ["small", "large"])
@pytest.mark.parametrize("how", ["inner", "left", "right", "full", "semi", "anti"])
def test_join(sh, how, right):
    command = f"join ../in.csv ../{right}.csv --on amount --how {how} -o out.csv"
    _, report = assert_done_alike(sh, command)
    assert min(report["written"], report["right"]["matched"], report["right"]["unmatched"]) > 0


@pytest.mark.parametrize(
    "command",
    [
        "join ../in.csv ../large.csv --on amount --drop memo --how full -o out.jsonl",
        "join ../in.csv ../large.csv --on amount --set 'x = label || area' --threads 3 -o out.tsv",
        'join ../in.csv ../small.csv --on amount --where "label < area" --select id -o out.csv',
        "join ../empty.csv ../large.csv --on amount --how right -o out.csv",
        "join ../in.csv ../empty.csv --on amount --how left -o out.csv",
        "diff ../in.csv ../new.csv -k id -o out.csv",
        "diff ../in.csv ../new.csv -k id --cells --where \"column = 'area'\" -o out.csv",
        "diff ../in.csv ../new.csv --drop memo -o out.jsonl",
        "diff ../empty.csv ../in.csv -k id -o out.csv",
        "dedupe ../in.csv ../new.csv -o out.csv",
        "dedupe ../in.csv --by area:nocase,amount --keep last --threads 3 -o out.csv",
        "dedupe ../large.csv --by amount --prefer day:desc -o out.jsonl",
        f"group ../in.csv ../new.csv --by area,amount:desc --agg '{TOTALS}' -o out.csv",
        f"group ../in.csv --agg '{TOTALS}' --threads 3 --block-size 100 -o out.csv",
        "group ../in.csv --where 'id < 0' -o out.csv",
        "group ../large.csv --by day,amount --agg 'last = max(day)' -o out.jsonl",
        "group ../empty.csv -o out.csv",
    ],
)
def test_gives_the_local_file_notes_and_report(sh, command):
    _, report = assert_done_alike(sh, command)
    assert report["written"] > 0


@pytest.mark.parametrize(
    "command",
    [
        "join hot.csv large.csv --on amount --how full",
        "join large.csv hot.csv --on amount --how semi",
        "dedupe hot.csv --by amount --prefer label",
        "group hot.csv --by amount --agg 'n = count(), m = median(day(day))'",
        "diff hot.csv large.csv --left-select amount --right-select amount",
        "diff large.csv large.csv",
        "join empty.csv small.csv --on amount",
    ],
)
def test_parts_are_the_result_also_with_a_skewed_key(sh, command):
    sh.write("hot.csv", keyed_table(4000, 3, hot=0.8))
    sh(f"riffle {command} -q -o out/ --report there.json {SPARK}")
    assert sh("cat out/part-*") == sh(f"riffle {command} -q --report here.json")
    here, there = (json.loads(sh.read(f"{name}.json")) for name in ("here", "there"))
    assert there | {"outputs": []} == here | {"outputs": []}


@pytest.mark.parametrize(("options", "status"), [("", 1), ("--rejects bad.csv", 3)])
@pytest.mark.parametrize(
    "command",
    [
        "join ../in.csv ../large.csv --on amount:number --how full",
        "join ../large.csv ../in.csv --on amount:number",
        "diff ../in.csv ../new.csv -k id --type amount:int",
        "dedupe ../in.csv --by id --prefer amount:number",
        "group ../in.csv --by id --agg 'x = 1 / (sum(id) - 450)'",
    ],
)
def test_bad_records(sh, command, options, status):
    sh("sed -i s,n/a,oops, in.csv new.csv")
    assert_done_alike(sh, f"{command} {options} -o out.csv", status=status)


def test_the_first_repeated_key_is_named_with_both_lines(sh):
    sh("mkdir old; cp in.csv old/a.csv; cp in.csv old/z.csv; sed -i '2,$d' old/z.csv")
    sh.write("old/m.csv", "Title\n\nid,area,amount,memo\n499,a,1,x\n250,a,1,x\n")
    done, _ = assert_done_alike(sh, "diff ../old ../new.csv -k id -o out.csv", status=1)
    assert 'm.csv, line 5: the key "250" is repeated from ../old/a.csv, line' in done.err


def test_diff_tells_by_its_status(sh):
    assert_done_alike(sh, "diff ../in.csv ../new.csv -k id --exit-code -o out.csv", status=4)


def test_a_join_notes_near_misses(sh):
    sh.write("areas.csv", "area,n\nSOUTH,1\n")
    done, _ = assert_done_alike(sh, "join ../in.csv ../areas.csv --on area -o out.csv")
    assert "differ from one on the right only in case" in done.err


@pytest.mark.parametrize(
    "command",
    [
        "group ../days --by day --agg 'first(day)'",
        "dedupe ../days --date-format %F",
        "diff ../days ../days/1.csv",
        "join ../days/4.csv ../days --on day --how right",
    ],
)
def test_each_file_keeps_its_own_spelling(sh, command):
    for n, day in enumerate(["13/03/2024", "03/13/2024", "2024-03-14", "03/15/2024", "14/03/2024"]):
        sh.write(f"days/{n}.csv", f"day,n\n{day},1\n")
    assert_done_alike(sh, f"{command} -o out.jsonl".replace("%F", "%Y.%m.%d"))


def test_typed_inputs_and_a_module_that_is_loaded_late(sh):
    if not sh.has_parquet:
        pytest.skip("this build has no Parquet")
    sh("riffle convert large.csv -q -o large.xlsx")
    command = "join large.csv large.xlsx --on amount,day -q"
    sh(f"riffle {command} --to parquet -o out/ {SPARK}; riffle {command} -o here.parquet")
    assert sh("riffle convert out/") == sh("riffle convert here.parquet")
