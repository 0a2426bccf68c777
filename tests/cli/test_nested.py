"""Paths into nested values, --flatten and --explode."""

import datetime
import json
import random
from decimal import Decimal

import pytest

ORDERS = [
    {"id": 1, "user": {"geo": {"cc": "PE"}, "age": 30}, "items": [{"n": 2}, {"n": 1}]},
    {"id": 2, "user": {"geo": {"cc": "CL"}, "age": 4}, "items": []},
    {"id": 3, "user": {"geo": {"cc": "PE"}, "age": 5}, "items": [{"n": 7}]},
    {"id": 4, "user": None, "items": None},
]


def lines(records):
    return "".join(json.dumps(record, separators=(",", ":")) + "\n" for record in records)


def arrow(sh):
    if not sh.has_parquet:
        pytest.skip("this build has no Parquet")
    return pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")


@pytest.fixture(params=["jsonl", "json", "csv", "parquet"])
def orders(request, sh):
    if request.param == "parquet":
        pa, pq = arrow(sh)
        pq.write_table(pa.Table.from_pylist(ORDERS), sh.folder / "a.parquet")
    else:
        sh(f"riffle convert -o a.{request.param}", lines(ORDERS))
    return f"a.{request.param}"


def test_a_path_stands_wherever_a_column_is_named(sh, orders):
    def run(command, options):
        return sh(f"riffle {command} {orders} {options} --to csv").split()

    assert run("convert", "--select id,User.Geo.CC,user.age=a --limit 1") == [
        "id,user.geo.cc,a",
        "1,PE,30",
    ]
    assert run("sort", "-k user.age --select id") == ["id", "2", "3", "1", "4"]
    assert run("sort", "-k a:desc --select user.age=a --limit 2") == ["a", "30", "5"]
    assert run("sort", "-k user.age --type user.age:string --select id")[1:] == list("1234")
    assert run("convert", "--where 'user.age+1 = 5' --select id") == ["id", "2"]
    assert run("convert", "--set 'x = lower(user.geo.cc)' --select x --limit 1") == ["x", "pe"]
    assert run("dedupe", "--by user.geo.cc --select id") == ["id", "1", "2", "4"]
    assert run("group", "--by user.geo.cc --agg 's = sum(user.age)'") == [
        "user.geo.cc,s",
        "CL,4",
        "PE,35",
        ",",
    ]
    assert run("convert", "--where 'user.age = 4'")[0] == "id,user,items"
    sh(f"riffle split {orders} --by user.geo.cc --select id -o 'p/{{user.geo.cc}}.csv'")
    assert sh.read("p/PE.csv") == "id\n1\n3\n"
    sh.fails(f"riffle check {orders} --type user.geo.cc:int", '"user.geo.cc"', "PE")


def test_paths_in_two_tables(sh, orders):
    sh.write("c.jsonl", lines([{"cc": "PE", "about": {"name": "Peru"}}, {"cc": "BO", "about": {}}]))
    join = f"riffle join {orders} c.jsonl --on user.geo.cc=cc --to csv -q"
    assert sh(f"{join} --select id,about.name") == "id,about.name\n1,Peru\n3,Peru\n"
    assert sh(f"{join} --how left --where 'about.name is empty' --select id") == "id\n2\n4\n"
    assert sh(f"{join} --explode items --select items.n") == "items.n\n2\n1\n7\n"
    sh.fails(f"{join} --select about.nmae", "no column", status=2)
    assert sh(f"{join} --how right --drop user,items,about") == "id,user.geo.cc\n1,PE\n3,PE\n,BO\n"
    assert sh(f"riffle diff {orders} {orders} -k user.age --right-where 'id > 1' --cells") == (
        "user.age,change,column,old,new\n30,removed,,,\n"
    )
    sh.write("d.jsonl", sh.read("c.jsonl").replace("Peru", "Perú"))
    assert sh("riffle diff c.jsonl d.jsonl -k cc --select cc,about.name") == (
        "cc,about.name\nPE,Perú\n"
    )


def test_a_path_that_leads_nowhere_is_an_error(sh, orders):
    sh.fails(f"riffle sort {orders} -k user.geo.c", 'Did you mean "user.geo.cc"', status=2)
    sh.fails(f"riffle convert {orders} --select items.n", "--explode", status=2)
    sh.fails(f"riffle convert {orders} --select id.x", 'no column "id.x"', status=2)
    sh.fails(f"riffle convert {orders} --drop user.age", "--flatten", status=2)
    sh.fails(f"riffle convert {orders} --explode itms", 'Did you mean "items"', status=2)


def test_a_column_of_the_exact_name_comes_first(sh):
    record = {"a": {"b": 1, "B": 2, "c.d": {"e": 3}, "f": 4}, "a.f": 5}
    assert sh("riffle convert --select a.b,a.B,a.c.d.e,a.f", lines([record])) == (
        "a.b,a.B,a.c.d.e,a.f\n1,2,3,5\n"
    )


def test_keys_that_only_a_late_record_has(sh):
    head = lines([{"a": {"b": 1}, "pad": "x" * 1000}] * 1100)
    sh.write("a.jsonl", head + lines([{"a": {"c": 2}, "z": 3}]))
    assert sh("cat a.jsonl | riffle convert --select a.c,a.b | tail -n 2") == ",1\n2,\n"
    assert sh("riffle convert a.jsonl --select a.b --where 'z = 3'") == 'a.b\n""\n'
    assert sh("riffle convert a.jsonl --select z,a.c | tail -n 1") == "3,2\n"
    sh.write("b.jsonl", head + lines([{"a.b": 2}]))
    sh.fails("riffle convert b.jsonl --select a.b -o o.csv", "--rename 'a.b=NEW'")
    assert sh("riffle convert b.jsonl --select a.b,k --rename a.b=k | tail -n 2") == "1,\n,2\n"


def test_a_sort_by_a_path_keeps_each_line(sh):
    text = ['{"a": {"b": 2}}\n', '{ "a":{"b":1,"c":"\\u00e9"} }\n', '{"a":5}\n']
    assert sh("riffle sort -k a.b", "".join(text)) == text[1] + text[0] + text[2]


@pytest.mark.parametrize("options", ["--select a.b", "--flatten", "--explode a.b --select a.b"])
def test_a_key_that_stands_twice_on_a_path_is_a_bad_record(sh, options):
    text = '{"a":{"b":1}}\n{"a":{"b":2,"b":3}}\n'
    sh.fails(f"riffle convert {options}", 'line 2, column "a.b"', "twice", stdin=text)
    done = sh.fails(f"riffle convert {options} --rejects r.csv", status=3, stdin=text)
    assert done.out == "a.b\n1\n"


def test_text_is_json_only_where_it_is_asked_to_be(sh):
    text = 'k,v\n1,"[1,\n[2]]"\n2,[draft]\n"\\N","{""a"":1}"\n'
    assert (
        sh("riffle convert --explode v", text) == 'k,v\n1,1\n1,[2]\n2,[draft]\n"\\N","{""a"":1}"\n'
    )
    assert sh("riffle convert --flatten", text, notes=["no effect"]) == text
    sh.fails("riffle convert --select v.a", "line 6", "not valid JSON", stdin=text + "4,{a}\n")


def test_flatten_loses_no_value(sh):
    records = [{"a": {"b": {"c": 1}}, "e": {}}, {"a": {"d": [{}], "b": 2}}, {"a": "x", "z": 0}]
    assert sh("riffle convert --flatten", lines(records)) == (
        "a,a.b,a.b.c,a.d,e,z\n,,1,,{},\n,2,,[{}],,\nx,,,,,0\n"
    )
    maps = lines({"m": {f"k{n}": 1}} for n in range(100_001))
    sh.fails("riffle check --flatten", "100,000 columns", "--select", stdin=maps)


def test_flatten_of_records_that_are_all_alike(sh):
    records = [{"a": {"b": {"c": n}, "d": "x,y"}, "e": [n], "f": {"g": ""}} for n in range(2)]
    text = lines([*records, {"e": 1}])
    assert sh("riffle convert --flatten", text) == (
        'a.b.c,a.d,e,f.g\n0,"x,y",[0],""\n1,"x,y",[1],""\n,,1,\n'
    )
    assert sh("riffle convert --flatten --drop a.d,f.g --to jsonl --where 'a.b.c = 1'", text) == (
        '{"a.b.c":1,"e":[1]}\n'
    )
    twice = text + '{"a":{"d":1,"d":2}}\n'
    sh.fails("riffle convert --flatten -o o.csv", "line 4", "a.d", "twice", stdin=twice)


def test_explode_makes_a_record_of_each_element(sh, orders):
    assert sh(f"riffle convert {orders} --explode items --select id,items.n --report r") == (
        "id,items.n\n1,2\n1,1\n2,\n3,7\n4,\n"
    )
    assert [json.loads(sh.read("r"))[count] for count in ["read", "written"]] == [5, 5]
    last = sh(
        f"riffle dedupe {orders} --explode items --by id --keep last --select items.n -o o.csv"
    )
    assert last + sh.read("o.csv") == 'items.n\n1\n""\n7\n""\n'


def test_explode_reaches_into_objects_and_can_be_repeated(sh):
    text = lines([{"k": 1, "a": {"l": [{"t": ["x", "y"]}, 5], "z": 0}}, {"k": 2, "a": {"l": []}}])
    assert sh("riffle concat --explode a.l,a.l.t", text) == lines(
        [
            {"k": 1, "a": {"l": {"t": "x"}, "z": 0}},
            {"k": 1, "a": {"l": {"t": "y"}, "z": 0}},
            {"k": 1, "a": {"l": 5, "z": 0}},
            {"k": 2, "a": {"l": None}},
        ]
    )


def test_a_bad_element_is_reported_at_the_line_of_its_record(sh):
    text = '{"l":[1,2,3]}\n{"l":[4,"x",5]}\nnonsense\n{"l":[6]}\n'
    command = "riffle convert --explode l --type l:int"
    sh.fails(command, 'line 2, column "l" (record 5)', stdin=text)
    for cut in ["", "--block-size 1"]:
        done = sh.fails(f"{command} --rejects r.csv {cut}", status=3, stdin=text)
        assert done.out.split() == list("l123456")
        assert sh("riffle convert r.csv --select line") == "line\n2\n3\n"
        assert sh(f"{command} --limit 4 {cut}", text).split() == list("l1234")


def test_one_record_may_explode_past_the_memory_limit(sh):
    if sh.is_sanitized:
        pytest.skip("sanitizers reserve more than the limit")
    sh.write("a.jsonl", lines([{"pad": "x" * 100_000, "l": list(range(10_000))}] * 2))
    script = "ulimit -d 300000; riffle convert a.jsonl --explode l --threads 2 | wc -l"
    assert sh(script) == "20001\n"


def test_fields_of_parquet_keep_their_types(sh):
    pa, pq = arrow(sh)
    fields = {"d": pa.date32(), "m": pa.decimal128(9, 3), "f": pa.float64(), "b": pa.binary()}
    values = [
        {"d": datetime.date(2024, 1, 31), "m": Decimal("1.500"), "f": float("inf"), "b": b"\xff"},
        {"d": None, "m": None, "f": 0.5, "b": b"ff"},
    ]
    struct = pa.struct(fields)
    table = pa.table(
        {
            "s": pa.array(values, struct),
            "l": pa.array([values, []], pa.list_(struct)),
            "map": pa.array([[("k", 1)], []], pa.map_(pa.string(), pa.int16())),
        }
    )
    pq.write_table(table, sh.folder / "a.parquet")
    for column, options in [("s", ""), ("s", "--flatten"), ("l", "--explode l --limit 2")]:
        names = ",".join(f"{column}.{name}={name}" for name in fields)
        sh(f"riffle convert a.parquet {options} --select {names} -o o.parquet")
        result = pq.read_table(sh.folder / "o.parquet")
        assert (result.schema.types, result.to_pylist()) == (list(fields.values()), values)
    assert sh("riffle convert a.parquet --flatten --drop l") == (
        "s.d,s.m,s.f,s.b,map.k\n2024-01-31,1.500,Infinity,ff,1\n,,0.5,ff,\n"
    )
    sh.fails("riffle convert a.parquet --explode s", "needs a list", status=2)


def test_random_records_flatten_as_a_plain_model_does_however_the_work_is_cut(sh):
    generator = random.Random(2)

    def value(depth):
        if depth == 3 or generator.random() < 0.3:
            return generator.choice([None, 1, "é\n", False, [], [1, {"a": "]"}]])
        keys = generator.sample(["a", "b", '"', "a key of more than sixteen bytes"], 2)
        return {key: value(depth + 1) for key in keys}

    def leaves(name, value):
        if isinstance(value, dict):
            for key, inner in value.items():
                yield from leaves(f"{name}.{key}", inner)
        elif value is not None:
            yield name, value

    records = [{"v": value(0), "l": [value(1) for _ in range(n % 3)]} for n in range(400)]
    expected = [
        dict([*leaves("v", record["v"]), *leaves("l", element)])
        for record in records
        for element in record["l"] or [None]
    ]
    sh.write("a.jsonl", "".join(json.dumps(record) + "\n" for record in records))
    outputs = {
        sh(f"{command} --explode l --flatten --to json {cut}")
        for command in ["riffle convert a.jsonl", "cat a.jsonl | riffle convert"]
        for cut in ["", "--block-size 1", "--block-size 999 --threads 3"]
    }
    assert len(outputs) == 1
    rows = json.loads(outputs.pop())
    assert [{k: v for k, v in row.items() if v is not None} for row in rows] == expected
    paths = sh("riffle convert a.jsonl --select v.a.b.a,v.b.b.b --to json")
    assert paths == sh("riffle convert a.jsonl --flatten --select v.a.b.a,v.b.b.b --to json")
