"""Parquet's quick ways, each held against the same job on cells that are spelled.

That job reads a copy with no dictionaries, under a --null that names no value, so that nothing is
compared, totalled or copied as it is stored. Its filter has a computed column, so that the reader
passes over nothing.
"""

import datetime as dt
import json
import math
import random
import struct
from decimal import Decimal

import pytest
from conftest import BUILD

pa = pytest.importorskip("pyarrow")
pq = pytest.importorskip("pyarrow.parquet")
duckdb = pytest.importorskip("duckdb")
pytestmark = pytest.mark.skipif(
    not (BUILD / "libriffle_parquet.so").exists(), reason="this build has no Parquet"
)

SPELLED = "cd plain; riffle --null no-such-value"
ROWS = 1200
DAY = dt.date(2024, 1, 31)
NOON = dt.datetime(2024, 1, 31, 12)

# A type, its values in order, and literals to compare them with.
COLUMNS = {
    "big": (
        pa.int64(),
        [-(2**63), -(10**15), -10, 0, 7, 10**15 - 1, 10**15, 2**63 - 1],
        ["0", "7.0", "-10.5", "1e15", "9223372036854775807", "1e30", "'7'"],
    ),
    "whole": (pa.uint32(), [0, 5, 2**31, 2**32 - 1], ["5", "2147483648", "-1"]),
    "huge": (pa.uint64(), [0, 5, 2**63, 2**64 - 1], ["5", "9223372036854775808"]),
    "price": (
        pa.decimal128(9, 2),
        [Decimal(v) for v in ("-999.99", "-0.01", "0", "0.1", "1.5", "100")],
        ["0.1", "1.505", "-0.010", "100", "0"],
    ),
    "wide": (pa.decimal128(30, 2), [-(10**27), -1, 0, 200, 10**27], ["0", "-1", "200"]),
    "real": (
        pa.float64(),
        [-math.inf, -1e300, -0.0, 0.0, 5e-324, 0.1, 0.1 + 0.2, 1e22, math.inf, math.nan],
        ["0", "0.1", "0.3", "1e22", "1e400", "0.10000000000000000001"],
    ),
    "single": (pa.float32(), [-1.5, 0.1, 1.1, math.nan], ["0.1", "1.1"]),
    "day": (
        pa.date32(),
        [dt.date.min, dt.date(1969, 12, 31), DAY, dt.date.max],
        ["date '2024-01-31'", "'1969-12-31'", "'2024-01-31T00:00:01'"],
    ),
    "moment": (
        pa.timestamp("us", "UTC"),
        [dt.datetime(1969, 12, 31, 23, 59, 59, 500), NOON, NOON.replace(microsecond=1)],
        ["'2024-01-31T13:00:00+01:00'", "'2024-01-31T12:00:00.0000005Z'", "date '1970-01-01'"],
    ),
    "nano": (pa.timestamp("ns"), [1 - 2**63, -1, 0, 2**63 - 1], ["date '1970-01-01'"]),
    "clock": (pa.time32("ms"), [0, 1, 36_000_000], ["'10:00:00'"]),
    "flag": (pa.bool_(), [False, True], ["'true'"]),
    "word": (
        pa.string(),
        ["", " 7", "007", "12", "NA", "\\N", "a", 'a,"b"\n', "z" * 90, "é"],
        ["''", "'a'", "'é'", "'zz'", "12", "'007'"],
    ),
}


def mixed_table(seed):
    """Each column rises through its values, so that row groups differ, with some rows astray."""
    chance = random.Random(seed)
    arrays = {"n": pa.array(range(ROWS))}
    for name, (kind, values, _) in COLUMNS.items():
        rising = [values[row * len(values) // ROWS] for row in range(ROWS)]
        for row in chance.sample(range(ROWS), 6):
            rising[row] = chance.choice(values)
        for row in [*chance.sample(range(ROWS // 2), 40), *range(100, 200)]:
            rising[row] = None
        arrays[name] = pa.array(rising, kind)
    return pa.table(arrays)


LAYOUTS = {
    "dictionaries": {},
    "plain": {"use_dictionary": False, "store_decimal_as_integer": True},
    "dictionaries that fill up": {
        "dictionary_pagesize_limit": 1,
        "write_batch_size": 30,
        "data_page_version": "2.0",
    },
}


@pytest.fixture(params=LAYOUTS)
def seed(request, sh):
    """Writes in.parquet and its plain copy."""
    number = list(LAYOUTS).index(request.param)
    options = LAYOUTS[request.param]
    table = mixed_table(number)
    pq.write_table(table, sh.folder / "in.parquet", row_group_size=100, **options)
    (sh.folder / "plain").mkdir()
    pq.write_table(table, sh.folder / "plain/in.parquet", **(options | {"use_dictionary": False}))
    return number


def outcome(sh, job):
    done = sh.run(f"{job} --quiet --rejects {sh.folder}/bad.csv --report {sh.folder}/report.json")
    assert done.status in (0, 3), done.err
    faults = sh.read("bad.csv")
    return done.status, done.out, faults, json.loads(sh.read("report.json"))


def random_test(chance, name):
    literals = COLUMNS[name][2]
    literal = chance.choice(literals)
    sign = chance.choice(["=", "=", "!=", "<", "<=", ">", ">="])
    forms = [f"{name} {sign} {literal}"] * 3 + [
        f"{literal} {sign} {name}",
        f"{name} in ({literal}, {chance.choice(literals)})",
        chance.choice([f"{name} is empty", f"{name} ~ '1'"]),
    ]
    return chance.choice(forms)


def test_filters_keep_and_count_the_same_rows(sh, seed):
    chance = random.Random(seed)
    kept = set()
    for name in list(COLUMNS)[seed % 2 :: 2]:
        other = chance.choice(list(COLUMNS))
        a, b = random_test(chance, name), random_test(chance, other)
        for test in (a, chance.choice([f"{a} and {b}", f"{b} or {a}", f"not {b} and {a}"])):
            job = "convert in.parquet --select " + ",".join(["n", *COLUMNS])
            quick = outcome(sh, f'riffle {job} --where "{test}"')
            hidden = f'--set "one = 1" --where "one = 1 and ({test})"'
            assert quick == outcome(sh, f"{SPELLED} {job} {hidden}"), test
            kept.add(quick[3]["written"])
    assert len(kept) > 5


def test_keys_and_totals_are_the_same(sh, seed):
    names = list(COLUMNS)
    jobs = [f"sort in.parquet --to csv --select n -k {name}:desc" for name in names[seed::3]]
    jobs += [
        "dedupe in.parquet --to csv --by real,word,day",
        "dedupe in.parquet --to csv --by flag --prefer price:desc,moment",
        "sort in.parquet --to csv -k big:desc --limit 3 --block-size 200",
        "check in.parquet -k price",
        "group in.parquet --by day,flag --agg 'sum(big), mean(price), max(moment), min(real)'",
        "stats in.parquet",
        "group in.parquet --by word --agg 'count_distinct(price), median(whole), first(n)'",
        "group in.parquet --by real:desc,flag --where 'n % 3 > 0' --memory 16M",
        "convert in.parquet --set 'next = nano + 1, year = year(moment), half = price / 2'",
    ]
    for job in jobs:
        quick, spelled = sh.run(f"riffle {job}"), sh.run(f"{SPELLED} {job}")
        assert quick == spelled and quick.out, job


def test_extremes_are_the_same(sh, seed):
    extremes = ", ".join(f"min({name}), max({name})" for name in COLUMNS)
    for by in ("", "--by flag"):
        job = f"group in.parquet {by} --agg '{extremes}'"
        assert sh(f"riffle {job}") == sh(f"{SPELLED} {job}")


def test_extremes_are_exact_where_a_double_is_not(sh):
    near = [2**62 + offset for offset in (1, 0, 3, 2)]
    pq.write_table(pa.table({"x": near}), sh.folder / "a.parquet")
    job = "riffle group *.parquet --agg 'min(x), max(x)' --no-out-header"
    assert sh(job) == f"{2**62},{2**62 + 3}\n"
    cents = pa.array([Decimal("0.30"), Decimal("-0.01")], pa.decimal128(9, 2))
    mills = pa.array([Decimal("0.301"), Decimal("-0.009")], pa.decimal128(9, 3))
    pq.write_table(pa.table({"x": cents}), sh.folder / "a.parquet")
    pq.write_table(pa.table({"x": mills}), sh.folder / "b.parquet")
    assert list(map(Decimal, sh(job).split(","))) == [Decimal("-0.01"), Decimal("0.301")]


def test_outputs_are_the_same(sh, seed):
    # A computed column makes the encoder spell the whole batch first.
    for options in ("", "--out-delimiter . ", "--out-delimiter tab --line-end crlf"):
        job = f"riffle convert in.parquet {options}"
        assert sh(job) == sh(f"{job} --set 'n = n'")
    sh("riffle sort in.parquet -k word -o quick.parquet")
    sh(f"{SPELLED} sort in.parquet -k word -o ../spelled.parquet")
    sh("cmp quick.parquet spelled.parquet")


def test_a_lakes_folders_are_keys_beside_dictionaries(sh):
    for folder, words in [("area=b", "xyx"), ("area=__HIVE_DEFAULT_PARTITION__", "y")]:
        (sh.folder / "lake" / folder).mkdir(parents=True)
        table = pa.table({"word": list(words) * 20, "n": range(20 * len(words))})
        pq.write_table(table, sh.folder / "lake" / folder / "part.parquet")
    totals = sh("riffle group lake --by area,word --agg 'count(), max(n)' --no-out-header")
    assert totals == "b,x,40,59\nb,y,20,58\n,y,20,19\n"
    assert sh("riffle group lake --by area") == "area,count\nb,60\n,20\n"


def test_a_bad_key_among_a_dictionarys_entries_rejects_each_of_its_rows(sh):
    pq.write_table(pa.table({"key": ["7", "x", "7.0"] * 20}), sh.folder / "in.parquet")
    done = sh.run("riffle group in.parquet --by key:number --rejects bad.csv")
    assert (done.status, done.out) == (3, "key,count\n7,40\n")
    assert sh.read("bad.csv").count("in.parquet") == 20


@pytest.mark.parametrize("repeats", [1, 2])
def test_joined_values_are_quoted_beside_vectors(sh, repeats):
    pq.write_table(pa.table({"n": range(7), "text": ["a,b"] * 7}), sh.folder / "in.parquet")
    notes = ["plain", '"x,y"', '""', "", '"\\N"', '"12"" pipe"']
    sh.write("notes.csv", "n,note\n" + "".join(f"{n},{v}\n" for n, v in enumerate(notes)) * repeats)
    rows = "".join(f'{n},"a,b",{note}\n' * repeats for n, note in enumerate(notes))
    joined = sh("riffle join in.parquet notes.csv --on n --how left --to csv --quiet")
    assert joined == f'n,text,note\n{rows}6,"a,b",\n'


def test_stored_keys_match_those_of_text(sh, seed):
    sh("riffle convert in.parquet -o in.csv")
    keys = "big,whole,price,real,day,moment,nano"
    everything = sh(f"riffle join in.csv in.csv --how semi --on {keys}", notes=["nothing"])
    assert everything.count("\n") > ROWS // 2
    assert (
        sh(f"riffle join in.csv in.parquet --how semi --on {keys}", notes=["nothing"]) == everything
    )


def write_sorted(sh, **options):
    table = pa.table({"id": range(400), "text": [f"text {i:03}" for i in range(400)]})
    options |= {"write_page_checksum": True, "use_dictionary": False, "compression": "none"}
    pq.write_table(table, sh.folder / "in.parquet", row_group_size=100, **options)


def replace_bytes(sh, old, new, name="in.parquet"):
    content = (sh.folder / name).read_bytes()
    assert old in content
    sh.write(name, content.replace(old, new))


def test_groups_out_of_bounds_are_not_read(sh):
    write_sorted(sh)
    replace_bytes(sh, struct.pack("<q", 250), struct.pack("<q", 5))
    sh.fails("riffle convert in.parquet --where 'id > 7'", "damaged")
    sh.fails("riffle check in.parquet --where 'id = 5'", "damaged")
    found = sh("riffle convert in.parquet --where 'id in (5, 399)' --report report.json")
    assert found == "id,text\n5,text 005\n399,text 399\n"
    report = json.loads(sh.read("report.json"))
    assert (report["read"], report["filtered"]) == (400, 398)
    assert (
        sh("riffle convert in.parquet --where 'id >= 300' --limit 1") == "id,text\n300,text 300\n"
    )


def test_other_columns_are_read_only_in_groups_with_kept_rows(sh):
    write_sorted(sh, write_statistics=False)
    replace_bytes(sh, b"text 250", b"text 25O")
    assert sh("riffle convert in.parquet --where 'id % 300 = 5' --select text").count("text") == 3
    sh.fails("riffle convert in.parquet --where 'id = 201'", "damaged")


def test_bounds_in_the_wrong_order_are_ignored(sh):
    write_sorted(sh, write_statistics=["id"])
    # In the footer, a bound follows its length.
    replace_bytes(sh, b"\x08" + struct.pack("<q", 199), b"\x08" + struct.pack("<q", 2))
    assert sh("riffle convert in.parquet --where 'id = 150' --select id") == "id\n150\n"


def test_bounds_that_are_cut_short_or_leave_out_nan(sh):
    texts = "repeat('é', 300) || i AS text, if(i = 1, 'nan'::double, i) AS real"
    duckdb.sql(f"COPY (SELECT i, {texts} FROM range(3) t(i)) TO '{sh.folder}/in.parquet'")
    job = "riffle convert in.parquet --select i --where"
    assert sh(f"{job} \"text = '{'é' * 300}2'\"") == "i\n2\n"
    assert sh(f"{job} 'not real <= 2'") == "i\n1\n"


def test_a_date_out_of_range_is_bad_only_where_the_filter_meets_it(sh):
    days = pa.array([0, 2**30, 0], pa.int32()).cast(pa.date32())
    pq.write_table(pa.table({"n": [1, 2, 3], "day": days}), sh.folder / "in.parquet")
    job = "riffle convert in.parquet --where"
    assert sh(f"{job} 'n = 3'") == "n,day\n3,1970-01-01\n"
    for test in ("n = 2", "day < date '1960-01-01'"):
        sh.fails(f'{job} "{test}"', "row 2", "outside the years")


def test_a_character_cut_between_two_values_is_bad(sh):
    halves = pa.array([b"a\xc3", b"\xa9b"]).cast(pa.string(), safe=False)
    pq.write_table(pa.table({"text": halves}), sh.folder / "in.parquet", use_dictionary=False)
    sh.fails("riffle check in.parquet", "row 1", "row 2", "not valid UTF-8")


LARGE = 40_000


def write_large(sh, name, first=0, **options):
    numbers = range(first, first + LARGE)
    table = pa.table(
        {
            "id": numbers,
            "text": [f"text {i % 7}" if i % 5 else None for i in numbers],
            "day": pa.array([i % 1000 for i in numbers], pa.int32()).cast(pa.date32()),
        }
    )
    pq.write_table(table, sh.folder / name, **options)
    return table


def groups_of(sh, name):
    """The rows and the codec of each."""
    file = pq.read_metadata(sh.folder / name)
    groups = [file.row_group(i) for i in range(file.num_row_groups)]
    return [(group.num_rows, group.column(0).compression) for group in groups]


def test_large_groups_are_copied_with_their_codecs_and_bounds(sh):
    a = write_large(sh, "a.parquet", compression="zstd", write_page_checksum=True)
    b = write_large(sh, "b.parquet", LARGE, compression="gzip", data_page_version="2.0")
    sh("cat b.parquet | riffle concat a.parquet - --select day,id=n,text -o o.parquet --report r")
    out = sh.folder / "o.parquet"
    both = pa.concat_tables([a, b]).select(["day", "id", "text"]).rename_columns({"id": "n"})
    assert pq.read_table(out, page_checksum_verification=True) == both
    assert duckdb.sql(f"SELECT count(text) FROM '{out}' WHERE n >= 79990").fetchall() == [(8,)]
    assert groups_of(sh, "o.parquet") == [(LARGE, "ZSTD"), (LARGE, "GZIP")]
    bounds = pq.read_metadata(out).row_group(1).column(1).statistics
    assert (bounds.min, bounds.max, bounds.null_count) == (LARGE, 2 * LARGE - 1, 0)
    assert json.loads(sh.read("r"))["read"] == 2 * LARGE


@pytest.mark.parametrize(
    "change",
    ["--compression snappy", "--type id:double", "--null 7", "--limit 39999", "--source-column s"],
)
def test_nothing_is_copied_if_a_value_or_the_codec_may_change(sh, change):
    write_large(sh, "a.parquet", compression="zstd")
    sh(f"riffle convert a.parquet -o o.parquet {change}")
    assert {codec for _, codec in groups_of(sh, "o.parquet")} == {"SNAPPY"}


def test_small_groups_are_merged(sh):
    write_large(sh, "a.parquet", row_group_size=1000)
    sh("riffle convert a.parquet -o o.parquet")
    assert groups_of(sh, "o.parquet") == [(LARGE, "SNAPPY")]


def test_appending_copies_the_old_or_the_new_groups(sh):
    table = write_large(sh, "a.parquet", compression="zstd")
    sh("riffle convert a.parquet --limit 2 -o few.parquet; cp a.parquet many.parquet")
    sh("riffle concat few.parquet -o many.parquet --append")
    sh("riffle concat a.parquet -o few.parquet --append")
    assert groups_of(sh, "many.parquet") == [(LARGE, "ZSTD"), (2, "SNAPPY")]
    assert groups_of(sh, "few.parquet") == [(2, "SNAPPY"), (LARGE, "ZSTD")]
    assert pq.read_table(sh.folder / "few.parquet") == pa.concat_tables([table[:2], table])


def test_a_copy_still_finds_a_wrong_checksum_or_date(sh):
    write_large(sh, "a.parquet", compression="none", write_page_checksum=True)
    replace_bytes(sh, b"text 3", b"text E", "a.parquet")
    sh.fails("riffle convert a.parquet -o o.parquet", "a.parquet is damaged")
    days = pa.array([0] * LARGE + [2**30], pa.int32()).cast(pa.date32())
    pq.write_table(pa.table({"day": days}), sh.folder / "b.parquet")
    sh.fails("riffle convert b.parquet -o o.parquet", "row 40001", "outside the years")
    assert sh.files() == ["a.parquet", "b.parquet"]


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"use_dictionary": False},
        {"use_dictionary": False, "data_page_version": "2.0"},
        {"use_dictionary": False, "column_encoding": {"text": "DELTA_BYTE_ARRAY"}},
    ],
)
def test_a_copy_still_finds_invalid_text(sh, options):
    for last in (b"caf\xe9", b"x" * 127 + b"\xc3"):
        texts = pa.array([b"sound", None] * (LARGE // 2) + [last]).cast(pa.string(), safe=False)
        pq.write_table(pa.table({"text": texts}), sh.folder / "a.parquet", **options)
        sh.fails("riffle convert a.parquet -o o.parquet", "row 40001", "not valid UTF-8")


def test_long_and_accented_texts_are_copied(sh):
    table = pa.table({"text": ["é" * (i % 100) for i in range(LARGE)]})
    pq.write_table(table, sh.folder / "a.parquet", use_dictionary=False, compression="zstd")
    sh("riffle convert a.parquet -o o.parquet")
    assert groups_of(sh, "o.parquet") == [(LARGE, "ZSTD")]
    assert pq.read_table(sh.folder / "o.parquet") == table


def write_nested(sh, name, user, **options):
    table = pa.table(
        {
            "tags": [[f"é{i}", None][: i % 3] if i % 7 else None for i in range(LARGE)],
            "user": [user if i % 5 else None for i in range(LARGE)],
            "scores": pa.array([[("a", 1.5)]] * LARGE, pa.map_(pa.string(), pa.float64())),
            "id": range(LARGE),
        }
    )
    pq.write_table(table, sh.folder / name, compression="zstd", **options)
    return table


def test_nested_columns_are_copied(sh):
    a = write_nested(sh, "a.parquet", {"name": "Ann", "since": DAY})
    b = write_nested(sh, "b.parquet", {"name": "Bo", "since": DAY}, data_page_version="2.0")
    sh("riffle concat a.parquet b.parquet --select id,scores,user=who,tags -o o.parquet")
    assert groups_of(sh, "o.parquet") == [(LARGE, "ZSTD")] * 2
    both = pa.concat_tables([a, b]).select(["id", "scores", "user", "tags"])
    out = sh.folder / "o.parquet"
    assert pq.read_table(out).to_pylist() == both.rename_columns({"user": "who"}).to_pylist()
    assert duckdb.sql(f"SELECT count(who.name) FROM '{out}'").fetchall() == [(2 * LARGE // 5 * 4,)]


@pytest.mark.parametrize("other", [{"b": 2, "a": 1}, {"a": 1, "c": 2}, {"a": 1, "b": 2.5}])
def test_nested_columns_that_differ_are_decoded(sh, other):
    write_nested(sh, "a.parquet", {"a": 1, "b": 2})
    write_nested(sh, "b.parquet", other)
    sh("riffle concat a.parquet b.parquet --select user -o o.parquet")
    last = pq.read_table(sh.folder / "o.parquet")["user"][-1].as_py()
    assert {key: value for key, value in last.items() if value is not None} == other


def test_a_copy_still_finds_a_wrong_nested_date_or_text(sh):
    days = pa.array([0] * LARGE + [2**30], pa.int32()).cast(pa.date32())
    texts = pa.array([b"a"] * LARGE + [b"\xff"]).cast(pa.string(), safe=False)
    for values, complaint in [(days, "outside the years"), (texts, "UTF")]:
        lists = pa.ListArray.from_arrays(range(LARGE + 2), values)
        pq.write_table(pa.table({"v": lists}), sh.folder / "a.parquet", use_dictionary=False)
        sh.fails("riffle convert a.parquet -o o.parquet", complaint)
