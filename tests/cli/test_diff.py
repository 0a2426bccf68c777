import json
import re
from collections import Counter
from random import Random

import openpyxl
import pytest
from tables import random_resources, rows_of, to_csv


@pytest.fixture
def months(sh):
    sh.write("old.csv", "id,town,amt\n10,Oslo,1.50\n2,Lima,2\n3,Bern,3\n")
    sh.write("new.csv", "amt,id,town\n4,4,Riga\n1.5,10,Oslo\n2.25,2,Lima\n")
    return sh


def test_a_record_for_each_key_that_differs(months):
    assert months("riffle diff old.csv new.csv -k id --report r.json").splitlines() == [
        "change,id,town,amt,changed_columns",
        "changed,2,Lima,2.25,amt",
        "removed,3,Bern,3,",
        "added,4,Riga,4,",
    ]
    report = json.loads(months.read("r.json"))
    counts = [report[name] for name in ["read", "written", "added", "removed", "changed", "same"]]
    assert counts == [6, 3, 1, 1, 1, 1]


def test_a_record_for_each_cell(months):
    assert months("riffle diff old.csv new.csv -k id:desc --cells").splitlines() == [
        "id,change,column,old,new",
        "4,added,,,",
        "3,removed,,,",
        "2,changed,amt,2,2.25",
    ]


def test_a_t_or_a_space_is_no_difference_in_a_timestamp_alone(sh):
    moment = "2024-01-31T10:15:00"
    spaced = moment.replace("T", " ")
    rows = [[1, spaced, "x"], [2, spaced.replace(":00", ":01"), "x"], [3, moment, spaced]]
    sh.write(
        "old.csv",
        to_csv(["id", "at", "text"], [[1, moment, "x"], [2, moment, "x"], [3, moment, moment]]),
    )
    sh.write("new.csv", to_csv(["id", "at", "text"], rows))
    changes = rows_of(sh("riffle diff old.csv new.csv -k id --cells"))
    assert [row[:3] for row in changes] == [["2", "changed", "at"], ["3", "changed", "text"]]


def test_the_exit_status_can_tell_of_a_difference(months):
    months.fails("riffle diff old.csv new.csv -k id --exit-code -o d.csv", status=4)
    assert len(rows_of(months.read("d.csv"))) == 3
    assert rows_of(months("riffle diff old.csv old.csv -k id --exit-code")) == []


def test_without_keys_whole_records_are_counted(sh):
    sh.write("old.csv", "a,n\nx,1\nx,1\nx,1\ny,2\n")
    sh.write("new.csv", "a,n\ny,2.0\nx,1\ny,2\nz,3\n")
    changes = [row[:2] for row in rows_of(sh("riffle diff old.csv new.csv"))]
    assert changes == [["removed", "x"], ["removed", "x"], ["added", "y"], ["added", "z"]]


@pytest.mark.parametrize("extension", ["tsv", "xlsx", "jsonl", "parquet"])
@pytest.mark.parametrize("keys", ["-k zip", ""])
def test_a_table_does_not_differ_from_itself_in_another_format(sh, extension, keys):
    if extension == "parquet" and not sh.has_parquet:
        pytest.skip("this build has no Parquet")
    sh.write(
        "a.csv",
        "zip;day;amt;at;ok;rate;note\n"
        '00501;31.01.2024;1.200,50 €;2024-01-31 10:15:00;true;12,5%;""\n'
        "10001;01.02.2024;NA;2024-02-01 00:00:00;FALSE;9%;x\n",
    )
    sh(f"riffle convert a.csv -o a.{extension} -q")
    assert rows_of(sh(f"riffle diff a.csv a.{extension} {keys} --exit-code -q")) == []


def test_the_same_text_differs_where_it_means_something_else(sh):
    sh.write("uk.csv", "id,day\n1,01/02/2024\n2,31/01/2024\n")
    sh.write("us.csv", "id,day\n1,01/02/2024\n2,01/31/2024\n")
    out = sh("riffle diff uk.csv us.csv -k id --to jsonl")
    assert json.loads(out) == {
        "change": "changed",
        "id": 1,
        "day": "2024-01-02",
        "changed_columns": "day",
    }


def test_dates_in_doubt_and_lost_zeros_compare_as_text(sh):
    sh.write("old.csv", "id,day,zip\n1,01/02/2024,00501\n2,03/04/2024,10001\n")
    sh.write("new.csv", "id,day,zip\n1,01/02/2024,501\n2,04/03/2024,10001\n")
    changed = [row[-1] for row in rows_of(sh("riffle diff old.csv new.csv -k id"))]
    assert changed == ["zip", "day"]


@pytest.mark.parametrize("twice, once", [("old", "new"), ("new", "old")])
@pytest.mark.parametrize("repeat", ["1,a", "1,c"])
def test_a_repeated_key_names_both_lines(sh, twice, once, repeat):
    sh.write(f"{twice}.csv", f"id,v\n1,a\n2,b\n{repeat}\n1,d\n")
    sh.write(f"{once}.csv", "id,v\n1,a\n")
    sh.fails("riffle diff old.csv new.csv -k id -o d.csv", f"{twice}.csv, line 4", "line 2")
    assert "d.csv" not in sh.files()


def test_columns_must_agree_or_be_settled(sh):
    sh.write("old.csv", "id,a,b\n1,x,y\n")
    sh.write("new.csv", "id,a,c\n1,x,z\n")
    diff = "riffle diff old.csv new.csv -k id"
    sh.fails(diff, "new.csv", '"b"', '"c"', "--common")
    assert rows_of(sh(f"{diff} --common")) == []
    assert rows_of(sh(f"{diff} --drop b,c")) == []
    assert rows_of(sh(f"{diff} --union")) == [["changed", "1", "x", "", "z", "b,c"]]
    assert rows_of(sh(f"{diff} --rename c=b")) == [["changed", "1", "x", "z", "b"]]


def test_a_filter_holds_for_both_sides_or_for_the_result(months):
    diff = "riffle diff old.csv new.csv -k id --select change,id"
    assert rows_of(months(f"{diff} --where 'id > 2'")) == [["removed", "3"], ["added", "4"]]
    assert rows_of(months(f"{diff} --where \"change = 'added'\"")) == [["added", "4"]]
    assert rows_of(months(f"{diff} --limit 1")) == [["changed", "2"]]


def test_a_workbook_has_its_changes_marked(months):
    months("riffle diff old.csv new.csv -k id -o d.xlsx")
    changed, removed, added = openpyxl.load_workbook(months.folder / "d.xlsx").active["B2:D4"]
    assert [cell.fill.fill_type for cell in changed] == [None, None, "solid"]
    assert changed[2].value == 2.25
    colours = [{cell.fill.fgColor.rgb for cell in row} for row in (changed[2:], removed, added)]
    assert len(set.union(*colours)) == sum(map(len, colours)) == 3


def test_a_terminal_gets_old_and_new_values_in_colour(months):
    months.write("new.csv", months.read("new.csv") + "5,5,\x1b[2Jx\n")
    shown = months.on_terminal(
        "riffle diff old.csv new.csv -k id --exit-code 2> /dev/null", status=4
    )
    assert re.search(r"\x1b\[[0-9;]+m *2 → 2.25\x1b\[0m", shown)
    assert "\x1b[2J" not in shown
    plain = months.on_terminal("NO_COLOR=1 riffle diff old.csv new.csv -k id 2> /dev/null")
    assert plain.split() == re.sub(r"\x1b\[[0-9;]+m", "", shown).split()


@pytest.mark.parametrize("seed", range(8))
def test_random_differences_agree_with_a_reference(sh, seed):
    random = Random(seed)
    padding = "." * 1200 * (seed % 2)

    def table():
        keys = random.sample(range(4400), 4000)
        return {key: [f"t{key % 7 + (random.random() < 0.05)}", padding] for key in keys}

    old, new = table(), table()
    for name, rows in [("old", old), ("new", new)]:
        sh.write(f"{name}.csv", to_csv(["k", "t", "p"], [[key, *rows[key]] for key in rows]))
    resources = "--memory 16M --threads 3" if padding else random_resources(random)
    if seed < 4:
        expected = [
            ["removed" if key not in new else "changed" if key in old else "added", str(key)]
            + new.get(key, old.get(key))
            + ["t" if key in old and key in new else ""]
            for key in sorted(old.keys() | new.keys())
            if old.get(key) != new.get(key)
        ]
        assert rows_of(sh(f"riffle diff old.csv new.csv -k k {resources}")) == expected
    else:
        before, after = (Counter(row[0] for row in rows.values()) for rows in (old, new))
        expected = [("removed", t) for t in (before - after).elements()]
        expected += [("added", t) for t in (after - before).elements()]
        rows = rows_of(sh(f"riffle diff old.csv new.csv --left-drop k --common {resources}"))
        assert [(row[0], row[1]) for row in rows] == sorted(expected, key=lambda row: row[1])


@pytest.mark.parametrize("keys", ["-k id", ""])
def test_nested_values_do_not_differ_by_their_spacing(sh, keys):
    sh.write("a.jsonl", '{"id": 1, "v": {"a": [1, 2], "b": "x y"}, "t": "[a b]"}\n')
    sh.write("b.jsonl", '{"id":1,"v":{"a":[1,2],"b":"x y"},"t":"[a b]"}\n')
    sh("riffle convert a.jsonl -o a.csv")
    for other in ["b.jsonl", "a.csv"]:
        sh(f"riffle diff a.jsonl {other} {keys} --exit-code")
    for change in ["s/x y/xy/", "s/a b/ab/"]:
        sh.fails(f"sed '{change}' b.jsonl | riffle diff a.jsonl - {keys} --exit-code", status=4)
