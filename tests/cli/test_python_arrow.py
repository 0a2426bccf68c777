"""Arrow streams in and out, checked against pyarrow, Polars, pandas and DuckDB."""

import datetime as dt
import random
from decimal import Decimal

import pytest
from conftest import BUILD
from test_python import riffle

pa = pytest.importorskip("pyarrow")
pl = pytest.importorskip("polars")
pd = pytest.importorskip("pandas")
duckdb = pytest.importorskip("duckdb")

from arrow_tables import ID, LEAVES, TEXTS, assert_same, random_table  # noqa: E402


@pytest.fixture(autouse=True)
def in_scratch_folder(sh, monkeypatch):
    monkeypatch.chdir(sh.folder)


def through(source, **options):
    return pa.table(riffle.read(source, **options))


def column(values, kind):
    return pa.table({"x": pa.array(values, kind)})


MORE_LEAVES = {
    pa.null(): [None],
    pa.timestamp("s", "+01:00"): [0, 86_399],
    pa.time32("s"): [dt.time(1, 2, 3)],
    pa.time64("ns"): [1],
    pa.duration("ns"): [-(2**63), 2**63 - 1],
    pa.uuid(): [ID.bytes],
    pa.json_(): ['{"a": 1}'],
    pa.list_(pa.int8(), 2): [[1, None]],
    pa.map_(pa.struct({"a": pa.string()}), pa.int8()): [[({"a": '"'}, 1), ({"a": '"'}, 2)]],
}


@pytest.mark.parametrize("kind, values", [*LEAVES.items(), *MORE_LEAVES.items()], ids=str)
def test_a_type_comes_back_as_it_was(kind, values):
    table = column([None, *values] * 5, kind).slice(1)
    back = through(table)
    back.validate(full=True)
    assert back.equals(table)


@pytest.mark.parametrize(
    "kind, plain, values",
    [
        (pa.large_string(), pa.string(), TEXTS),
        (pa.string_view(), pa.string(), TEXTS),
        (pa.binary_view(), pa.binary(), [b"\xff" * 13, b"\xff" * 12]),
        (pa.large_binary(), pa.binary(), [b"\xff"]),
        (pa.date64(), pa.date32(), [dt.date(1969, 1, 31)]),
        (pa.decimal32(4, 1), pa.decimal128(4, 1), [Decimal("-1.5")]),
        (pa.decimal64(18, 1), pa.decimal128(18, 1), [Decimal("-1.5")]),
        (pa.decimal256(9, 1), pa.decimal128(9, 1), [Decimal("-1.5")]),
        (pa.large_list(pa.string_view()), pa.list_(pa.string()), [TEXTS, []]),
        (pa.list_view(pa.int8()), pa.list_(pa.int8()), [[1, 2], [], [3]]),
        (pa.large_list_view(pa.int8()), pa.list_(pa.int8()), [[1, 2], [3]]),
        (pa.dictionary(pa.uint8(), pa.int64()), pa.int64(), [7, 8, 7]),
        (pa.run_end_encoded(pa.int16(), pa.string()), pa.string(), ["a", "a", "b", "b", "b"]),
    ],
    ids=str,
)
def test_another_layout_comes_back_as_the_plain_one(kind, plain, values):
    values = [None, *values] * 2
    assert_same(through(column(values, kind).slice(2)), column(values[2:], plain))


@pytest.mark.parametrize(
    "array, name",
    [
        (pa.array([(1, 2, 3)], pa.month_day_nano_interval()), "interval"),
        (pa.UnionArray.from_sparse(pa.array([0], pa.int8()), [pa.array([1])]), "union"),
        (pa.array([[Decimal(100)]], pa.list_(pa.decimal128(3, -2))), "decimal"),
        (pa.array([{}], pa.struct([])), "struct with no fields"),
        (pa.array(pd.period_range("2024-01", periods=1, freq="M")), "pandas.period"),
    ],
)
def test_a_type_that_riffle_lacks_is_refused_by_name(array, name):
    table = pa.table({"n": [1], "odd": array})
    with pytest.raises(riffle.Error, match=f'"odd" .*{name}'):
        riffle.read(table)
    assert through(table, drop="odd").to_pylist() == [{"n": 1}]


@pytest.mark.parametrize("seed", range(5))
def test_random_schemas_come_back_also_through_parquet(sh, seed):
    table = random_table(random.Random(seed), rows=60, columns=8)
    pieces = pa.concat_tables([table.slice(0, 7), table.slice(7, 0), table.slice(7)])
    assert_same(through(pieces, block_size=900), table)
    if sh.has_parquet:
        riffle.dedupe(pieces, by="k", output="a.parquet")
        assert_same(through("a.parquet"), table)


def test_polars_frames_come_back():
    frame = pl.DataFrame(
        {
            "text": TEXTS[:3],
            "rank": pl.Series(["low", None, "high"], dtype=pl.Enum(["low", "unused", "high"])),
            "kind": pl.Series(["x", "y", "x"], dtype=pl.Categorical),
            "when": pl.Series([0, 1, None], dtype=pl.Datetime("ms", "Asia/Tokyo")),
            "price": pl.Series([Decimal("1.10"), None, Decimal(2)], dtype=pl.Decimal(9, 2)),
            "pair": pl.Series([[1, 2], None, [3, 4]], dtype=pl.Array(pl.Int8, 2)),
            "nested": [{"l": ["a" * 20]}, None, {"l": []}],
            "nothing": [None] * 3,
            "clock": [dt.time(1, 2, 3)] * 3,
        }
    )
    back = pl.DataFrame(riffle.read(frame))
    assert back.to_dicts() == frame.to_dicts()
    assert back.drop("rank").schema == frame.drop("rank").schema


def test_pandas_frames_come_back():
    frame = pd.DataFrame(
        {
            "rank": pd.Categorical(["b", None, "a"], ["b", "unused", "a"], ordered=True),
            "when": pd.to_datetime(["2024-01-31", None, "1960-01-01"], utc=True),
            "wait": pd.to_timedelta([1, None, -5], "s"),
            "x": [0.5, float("nan"), -0.0],
            "text": ["a", None, ""],
        }
    )
    pd.testing.assert_frame_equal(through(frame).to_pandas(), frame)


def test_duckdb_gives_and_takes_tables():
    query = """SELECT range n, 1::HUGEINT h, 'a'::ENUM('a', 'b') e, MAP {1: [2.5]} m,
        {'d': DATE '2024-01-31', 'b': '\\xFF'::BLOB} s, TIMESTAMP_S '2024-01-31' t
        FROM range(5000)"""
    rows = riffle.read(duckdb.connect().sql(query), where="n > 9")
    expected = duckdb.sql(f"{query} WHERE n > 9").fetchall()
    assert duckdb.from_arrow(rows).fetchall() == expected


def test_text_gets_its_types_from_every_row(sh, caplog):
    rows = "".join(f"{i};1,5;31.01.2024;true;007;\n" for i in range(3000))
    sh.write("a.csv", f'Title\n\nn;x;day;ok;zip;none\n{rows}{2**40};NA;;FALSE;"";\n')
    table = riffle.read("a.csv", block_size=5000, set="y = x * 2")
    assert table.report is None
    first, *_, last = pa.table(table).to_pylist()
    assert list(first.values()) == [0, Decimal("1.5"), dt.date(2024, 1, 31), True, "007", None, 3]
    assert list(last.values()) == [2**40, None, None, False, "", None, None]
    assert table.report.written == pl.DataFrame(table).height == 3001
    assert "skipped" in caplog.text


def test_bad_records_fail_the_stream_or_are_set_aside(sh):
    far = pa.table({"day": pa.array([0, 2**30, 1], pa.int32()).cast(pa.date32())})
    table = riffle.read(far)
    with pytest.raises(OSError, match="Table, row 2"):
        pa.table(table)
    with pytest.raises(riffle.Error) as caught:
        print(table.report)
    assert (caught.value.line, caught.value.column) == (2, "day")
    sh.write("a.csv", "t\n2024-01-31T00:00:00.000000001\n9999-01-01T00:00:00\n")
    assert through("a.csv", rejects="r.csv").num_rows == 1
    assert "9999" in sh.read("r.csv")


def test_frames_and_files_mix_in_any_job(sh):
    sh.write("a.csv", "k,v\n2,file\n")
    frame = pl.DataFrame({"k": [1, 2], "v": ["x", "y"]})
    riffle.concat(frame, "a.csv", frame[:1], source_column="from", output="o.csv")
    assert sh.read("o.csv") == "k,v,from\n1,x,DataFrame\n2,y,DataFrame\n2,file,a\n1,x,DataFrame_2\n"
    riffle.join("a.csv", frame, on="k", output="o.csv")
    assert sh.read("o.csv") == "k,v,v_2\n2,file,y\n"
    riffle.split(frame, parts=2, output="parts/")
    assert sh.files("parts") == ["DataFrame_0001.csv", "DataFrame_0002.csv"]
    assert riffle.diff(frame, frame, key="k", output="o.csv").written == 0
    assert riffle.stats(frame, output="o.csv").written == 2


def test_a_generator_is_read_once_in_little_memory_and_its_failure_is_told(sh):
    def batches(count):
        for i in range(count):
            assert pa.total_allocated_bytes() < before + 10_000_000
            yield pa.record_batch({"k": [i % 3] * 100, "pad": ["x" * 5000] * 100})
        if count == 2:
            raise ValueError("the source is gone")

    before = pa.total_allocated_bytes()
    schema = pa.schema({"k": pa.int64(), "pad": pa.string()})
    source = pa.RecordBatchReader.from_batches(schema, batches(60))
    assert riffle.dedupe(source, by="k", output="o.csv", memory="16M").written == 3
    assert pl.DataFrame(riffle.read(pa.RecordBatchReader.from_batches(schema, batches(9)))).height
    with pytest.raises(riffle.Error, match="the source is gone"):
        riffle.convert(pa.RecordBatchReader.from_batches(schema, batches(2)), output="no.csv")
    assert sh.files() == ["o.csv"]


def test_what_is_no_table_is_refused():
    with pytest.raises(riffle.Error, match="one column, not a table"):
        riffle.read(pa.chunked_array([[1]]))
    with pytest.raises(riffle.Error, match="null as a whole"):
        riffle.check(pa.chunked_array([[{"a": 1}, None]]))


def test_a_table_that_is_half_read_leaves_nothing_open(sh):
    sh.write("a.csv", "k\n" + "1\n" * 100_000)
    sh.write(
        "half.py",
        """import os, time, pyarrow as pa, riffle
def start():
    reader = pa.RecordBatchReader.from_stream(riffle.read("a.csv", block_size=1000))
    assert reader.read_next_batch().num_rows < 100_000
    return reader
def held():
    return [set(os.listdir(f"/proc/self/{part}")) for part in ("fd", "task")]
before = held()
reader = start()
assert held()[1] > before[1]
del reader
while held() != before:  # a thread is listed for a moment after it is joined
    time.sleep(0.01)
left_at_exit = start()""",
    )
    sh(f"timeout 60 '{BUILD}/riffle-python' half.py")


def test_polars_gets_string_views_and_others_do_not(sh):
    texts = [None, "", "\\N", "é" * 7, *("abcdefghijklmnopqrstuvwxyz"[:n] * 2 for n in range(27))]
    texts += ["x" * n for n in range(1, 15)]
    source = pa.table({"all": texts * 30, "short": ["ab", None, "c"] * (10 * len(texts))})
    riffle.convert(source, output="a.csv")
    table = riffle.read("a.csv", block_size=20_000)
    viewed = eval("pa.table(table)", {"__name__": "polars.pretend", "pa": pa, "table": table})
    viewed.validate(full=True)
    assert viewed.schema.types == [pa.string_view()] * 2
    assert viewed.to_pylist() == pl.DataFrame(table).to_dicts() == source.to_pylist()
    assert pa.table(table).equals(source)


@pytest.mark.parametrize("declared", [None, "day:date(%Y-%d-%m)"])
def test_days_are_counted_rightly(sh, declared):
    days = [
        dt.date(year, 2, 28) + dt.timedelta(n)
        for year in (1, 1900, 1968, 2000, 9998)
        for n in range(400)
    ]
    spell = "{0.year:04}-{0:%d-%m}\n" if declared else "{0.year:04}-{0:%m-%d}\n"
    sh.write("a.csv", "day\n" + "".join(map(spell.format, days)))
    assert through("a.csv", type=declared)["day"].to_pylist() == days
