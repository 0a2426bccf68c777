"""The wheel, installed in a fresh environment away from the checkout."""

import sys
import sysconfig

import pytest
from conftest import SYSTEM, package, run
from test_install import check_jobs

pytestmark = pytest.mark.skipif(sys.version_info < (3, 12), reason="the wheel needs Python 3.12")

# Parquet on both sides, and then whether any library but libgcc_s is shared between them.
BESIDE_OTHERS = """
import {}
import pyarrow.parquet as pq
table = pyarrow.table({{"k": [2, 1], "l": [["a"], None]}})
pq.write_table(table, "a.parquet")
riffle.sort("a.parquet", key="k", output="b.parquet")
expected = table.sort_by("k").to_pylist()
assert pq.read_table("b.parquet").to_pylist() == expected
for frame in polars.read_parquet("b.parquet"), duckdb.sql("FROM 'b.parquet'"):
    assert pyarrow.table(riffle.read(frame)).to_pylist() == expected
assert riffle.convert(pandas.read_parquet("b.parquet"), output="c.parquet").written == 2
maps = open("/proc/self/maps").read()
assert "/rflarrow.so" in maps and "/libarrow.so" in maps
assert "/rflstdc++.so" in maps and "/libstdc++.so" in maps
"""


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    folder = tmp_path_factory.mktemp("venv")
    run(sys.executable, "-m", "venv", "--without-pip", folder)
    install = ["install", "--no-index", "--no-compile", package(".whl")]
    run(sys.executable, "-m", "pip", "--python", folder / "bin/python", *install)
    return folder


def test_it_needs_nothing_else(environment, samples):
    check_jobs(environment / "bin/riffle")
    script = "import riffle; print(riffle.convert('exports', output='all.parquet').written > 0)"
    assert run(environment / "bin/python", "-c", script, env={}) == "True\n"
    [module] = environment.glob("lib/*/site-packages/riffle/_core.abi3.so")
    assert sys.prefix not in run("ldd", module, module.parent / "lib/riffle/libriffle_parquet.so")
    assert module.with_name("_core.pyi").exists()


@pytest.mark.parametrize(
    "order", ["riffle, pyarrow, polars, pandas, duckdb", "duckdb, pandas, polars, pyarrow, riffle"]
)
def test_it_shares_a_process_with_other_programs(environment, samples, order):
    script = BESIDE_OTHERS.format(order)
    others = {"PYTHONPATH": sysconfig.get_path("purelib")}
    run(environment / "bin/python", "-c", script, env=SYSTEM | others)
