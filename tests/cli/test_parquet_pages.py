"""The pages that riffle finds, loads and makes itself, against other programs'."""

import random

import pytest
from conftest import BUILD

pa = pytest.importorskip("pyarrow")
pq = pytest.importorskip("pyarrow.parquet")
duckdb = pytest.importorskip("duckdb")
pytestmark = pytest.mark.skipif(
    not (BUILD / "libriffle_parquet.so").exists(), reason="this build has no Parquet"
)

ROWS = 70_000


@pytest.fixture(scope="module")
def table():
    chance = random.Random(1)
    rows = range(ROWS)
    return pa.table(
        {
            "random": [chance.getrandbits(63) for _ in rows],
            "random_at_first": [chance.getrandbits(63) if i < 33_000 else 0 for i in rows],
            # Their dictionaries outgrow a page's indexes, stop paying, and start empty.
            "growing": [i // 5 for i in rows],
            "varied_later": [f"text {i if i > 40_000 else 0:030}" for i in rows],
            "null_at_first": [None if i < 35_000 or i % 9 == 0 else str(i % 3) for i in rows],
            "one_null": [None if i == 300 else i % 3 == 0 for i in rows],
            "all_null": pa.nulls(ROWS, pa.int32()),
        }
    )


def rewritten(sh, table, options="", **layout):
    pq.write_table(table, sh.folder / "in.parquet", **layout)
    sh(f"riffle convert in.parquet --limit {ROWS} -o o.parquet {options}")
    return pq.read_table(sh.folder / "o.parquet", page_checksum_verification=True)


@pytest.mark.parametrize("version", ["1.0", "2.0"])
@pytest.mark.parametrize("codec", ["snappy", "zstd", "none"])
def test_a_group_is_read_in_parts_whose_pages_end_at_different_rows(sh, table, codec, version):
    layout = {"compression": codec, "data_page_version": version, "data_page_size": 30_000}
    assert rewritten(sh, table, f"--compression {codec}", **layout) == table
    same = f"FROM '{sh.folder}/in.parquet' EXCEPT ALL FROM '{sh.folder}/o.parquet'"
    assert duckdb.sql(same).fetchall() == []


def test_snappy_leaves_only_the_pages_that_hardly_shrink(sh, table):
    rewritten(sh, table)
    group = pq.read_metadata(sh.folder / "o.parquet").row_group(0)
    sizes = [group.column(i).total_compressed_size / (8 * ROWS) for i in range(2)]
    assert 1 < sizes[0] < 1.01 and sizes[1] < 0.6


def test_a_page_header_may_be_long(sh):
    table = pa.table({"text": ["a" * 4000, "b" * 4000]})
    assert rewritten(sh, table, use_dictionary=False) == table


def test_a_damaged_snappy_page_is_an_error(sh):
    table = pa.table({"text": ["abcdefgh" * 20]})
    pq.write_table(table, sh.folder / "in.parquet", use_dictionary=False, write_statistics=False)
    content = (sh.folder / "in.parquet").read_bytes()
    # A copy of 64 bytes from 8 before, which is then from before the page.
    assert b"\xfe\x08\x00" in content
    sh.write("in.parquet", content.replace(b"\xfe\x08\x00", b"\xfe\x08\x01", 1))
    sh.fails("riffle convert in.parquet", "in.parquet is damaged", "cannot be decompressed")
