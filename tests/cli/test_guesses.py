"""A large input is written under the types or keys of its head, and again if those do not hold.

Standard output cannot be taken back, so nothing is guessed for it.
"""

import json

import pytest

ROWS = 20_000
PADDING = "x" * 430

LATE_LINES = {
    "a like record": "5,1.25,2024-01-31,true,a,",
    "a larger integer": "3000000000,1.25,2024-01-31,true,a,",
    "a further zero": "5,1.250,2024-01-31,true,a,",
    "a midnight": "5,1.25,2024-01-31T00:00:00,true,a,",
    "a short record and an empty one": "5,1.25\n",
    "a code": "007,1.25,2024-01-31,true,a,",
    "a word": "5,tbc,2024-01-31,true,a,",
    "a currency and a marker": "NA,$1.25,2024-01-31,true,a,",
    "a date that Hive lacks": "5,1.25,1582-10-10,TRUE,a,",
    "a number in the empty column": "5,1.25,2024-01-31,true,a,7",
    "a word in the empty column": '5,1.25,2024-01-31,true,a,"a ""b"""',
    "a bad record": "5,1.25,2024-01-31,true,a,,extra",
}

LATE_OBJECTS = {
    "a like record": '{"text":"","n":5}',
    "a new key": '{"n":5,"late":[1]}',
    "a key that was nested": '{"inner":2}',
    "a record with no keys": "{}",
    "a blank line": "",
    "a bad record with a new key": '{"n":5,"late":}',
}


def write_table(sh, late):
    lines = [
        f"{n},{n % 9}.{n % 90 + 10},2024-02-{n % 29 + 1:02},false,{PADDING}," for n in range(ROWS)
    ]
    lines.insert(ROWS - 50, LATE_LINES[late])
    sh.write("in.csv", "\n".join(["n,price,day,flag,text,spare", *lines, ""]))


def objects_with(*late):
    lines = [f'{{"n":{n},"o":{{"inner":1}},"text":"{PADDING}"}}' for n in range(ROWS)]
    for n, line in enumerate(late):
        lines.insert(ROWS // 2 + n * (ROWS // 2 - 50), line)
    return lines


def check_against_two_passes(sh, job, name):
    careful = sh.run(f"{job} --report careful.report > careful")
    rejects = sh.read("bad.csv") if "--rejects" in job else None
    assert sh.run(f"{job} --report guessed.report -o {name}") == careful
    sh(f"cmp careful {name}")
    assert rejects is None or sh.read("bad.csv") == rejects
    reports = [json.loads(sh.read(f"{way}.report")) for way in ("careful", "guessed")]
    assert reports[0] | {"outputs": []} == reports[1] | {"outputs": []}
    assert not [name for name in sh.files() if name.startswith(".")]
    return careful


@pytest.mark.parametrize("late", LATE_LINES)
@pytest.mark.parametrize("source", ["riffle convert in.csv", "cat in.csv | riffle convert"])
def test_json_is_that_of_two_passes(sh, source, late):
    write_table(sh, late)
    done = check_against_two_passes(sh, f"{source} --to json --rejects bad.csv", "out")
    assert done.status == (3 if late == "a bad record" else 0)


@pytest.mark.parametrize("late", LATE_LINES)
def test_parquet_is_that_of_two_passes(sh, late):
    if not sh.has_parquet:
        pytest.skip("this build has no Parquet")
    write_table(sh, late)
    # Parquet is not written on the guess that an empty column is text.
    job = "riffle convert in.csv --drop spare --to parquet --rejects bad.csv"
    assert check_against_two_passes(sh, job, "out").status == (3 if late == "a bad record" else 0)


@pytest.mark.parametrize("late", LATE_LINES)
def test_a_hive_table_is_that_of_two_passes(sh, late):
    write_table(sh, late)
    job = "riffle hive in.csv --table-name t --rejects bad.csv -o t"
    # Nothing is guessed under a filter.
    careful = sh.run(f"{job} --where '1 = 1'")
    sh("mv t careful")
    assert sh.run(job) == careful
    assert careful.status == (3 if late == "a bad record" else 0)
    sh("diff -r careful t")


@pytest.mark.parametrize("late", LATE_OBJECTS)
def test_the_columns_are_the_keys_of_all_records(sh, late):
    sh.write("in.jsonl", "\n".join([*objects_with(LATE_OBJECTS[late]), ""]))
    check_against_two_passes(sh, "riffle convert in.jsonl --rejects bad.csv", "out.csv")


def test_keys_after_the_first_new_one_are_found_too(sh):
    sh.write("in.json", "[" + ",\n".join(objects_with('{"late":1}', '{"later":2}')) + "]")
    check_against_two_passes(sh, "riffle convert in.json", "out.csv")
    assert sh("head -n 1 out.csv") == "n,o,text,late,later\n"


def test_options_may_name_a_key_that_the_head_lacks(sh):
    sh.write("in.jsonl", "\n".join(objects_with('{"late":1}')))
    sh("riffle convert in.jsonl --where 'late = 1' --drop text -o out.csv")
    assert sh.read("out.csv") == "n,o,late\n,,1\n"


def test_a_bad_record_stops_the_job_as_ever(sh):
    sh.write("in.jsonl", "\n".join(objects_with('{"n":}')))
    careful = sh.fails("riffle convert in.jsonl > careful", f"line {ROWS // 2 + 1}")
    assert sh.run("riffle convert in.jsonl -o out.csv") == careful
    assert sh.files() == ["careful", "in.jsonl"]
