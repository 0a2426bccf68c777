"""The wheel, installed in a fresh environment away from the checkout."""

import os
import shutil
import sys
import sysconfig

import pytest
from conftest import ROOT, SYSTEM, build_settings, package, run
from test_install import check_jobs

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
    check_jobs(environment / "bin/riffle", extension="csv.bz2", magic=b"BZh")
    script = "import riffle; print(riffle.convert('out.parquet', output='a.csv.xz').written)"
    assert run(environment / "bin/python", "-c", script, env={}) == "2\n"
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


def test_its_stubs_pass_a_right_call_and_fail_a_wrong_one(environment, samples):
    (samples / "script.py").write_text(
        "import pathlib, riffle\n"
        "report = riffle.sort([pathlib.Path('a')], riffle.read('b'), key=['k'], unique=True)\n"
        "count: int = report.written\n"
        "riffle.sort('a', uniqe=True)  # type: ignore[call-arg]\n"
        "riffle.join('a', on='k')  # type: ignore[call-arg]\n"
    )
    python = f"--python-executable={environment}/bin/python"
    run(sys.executable, "-m", "mypy", "--strict", python, "script.py")


def test_pip_builds_it_from_source(samples):
    """From the checkout, in a folder beside the build's, so that ccache has every object."""
    folder = ROOT / "build-pip"
    shutil.rmtree(folder, ignore_errors=True)
    options = build_settings("CXX_COMPILER_LAUNCHER", "CXX_FLAGS_RELEASE")
    run(
        *(sys.executable, "-m", "pip", "install", "--no-index", "--no-build-isolation"),
        *("--target", samples / "site", f"-Cbuild-dir={folder}", ROOT),
        *(f"-Ccmake.args={option}" for option in options),
        env=os.environ,
    )
    shutil.rmtree(folder)
    python = ["env", f"PYTHONPATH={samples}/site", sys.executable]
    check_jobs(*python, "-m", "riffle")
    script = "import riffle; print(riffle.convert('out.parquet', output='a.csv.xz').written)"
    assert run(*python, "-c", script) == "2\n"
