import json
from random import Random

import pytest
from tables import random_resources, rows_of, to_csv


@pytest.mark.parametrize("options", ["", "--to jsonl", "--where 'a > 0'"])
def test_a_plain_read_stops_early(sh, options):
    out = sh(
        f"set +o pipefail; (echo a,b; yes 1,x) | timeout 60 riffle convert --limit 2 {options}"
    )
    assert out.count("x") == 2


@pytest.mark.parametrize("block", ["1", "20", "1M"])
def test_what_lies_past_the_limit_does_not_count(sh, block):
    table = "a,b\n1,x\n0,y\n\n2,z\n0,w\nbad,v\n3,too,wide\n"
    out = sh(f"riffle concat --where 'a > 0' --limit 2 --block-size {block} --report r.json", table)
    assert out == "a,b\n1,x\n2,z\n"
    report = json.loads(sh.read("r.json"))
    assert (report["read"], report["written"], report["filtered"]) == (3, 2, 1)


def test_every_command_takes_it(sh):
    sh.write("a.csv", "k,v\n1,a\n1,b\n2,c\n3,d\n")
    assert sh("riffle convert a.csv --limit 0") == "k,v\n"
    assert sh("riffle merge a.csv a.csv -k k --limit 3") == "k,v\n1,a\n1,b\n1,a\n"
    assert sh("riffle sort a.csv -k k --unique --limit 2") == "k,v\n1,a\n2,c\n"
    assert sh("riffle join a.csv a.csv --on k --limit 2 -q") == "k,v,v_2\n1,a,a\n1,a,b\n"
    assert sh("riffle split a.csv --rows 2 --limit 3 -o p/; riffle check p") == "3\n"


@pytest.mark.parametrize("seed, limit", list(enumerate([1, 100, 100, 9000, 30_000])))
def test_the_top_of_a_sort_is_the_start_of_the_whole(sh, seed, limit):
    random = Random(seed)
    rows = [[str(random.randrange(3000) + i * (seed % 2)), f"{i:0300}"] for i in range(15_000)]
    options = f"--limit {limit} --report r.json {random_resources(random)}"
    out = sh(f"riffle sort -k k:desc {options}", to_csv("kv", rows))
    assert rows_of(out) == sorted(rows, key=lambda row: -int(row[0]))[:limit]
    assert json.loads(sh.read("r.json"))["filtered"] == max(len(rows) - limit, 0)


def test_a_record_that_cannot_be_written_is_bad_though_it_is_not_at_the_top(sh):
    sh.write("a.tsv", "k\tv\n" + "".join(f"{n}\tx\n" for n in range(500)) + "999\ta|b\n")
    job = "riffle sort a.tsv -k k --limit 1 --block-size 100 --quote none --out-delimiter '|'"
    sh.fails(job, "line 502", "needs quotes")
