"""Programs outside the checkout, built with the system's compiler where riffle is installed."""

import json
import os
import shlex
import shutil
from pathlib import Path

import pytest
from conftest import BUILD, ROOT, SYSTEM, build_settings, run

LAST_RELEASE = "a3033a2"
CMAKE = [shutil.which("cmake"), "-GNinja", f"-DCMAKE_MAKE_PROGRAM={shutil.which('ninja')}"]


def build(folder, env=SYSTEM):
    run(CMAKE[0], "--build", folder, env=env)


def check_run_job(program):
    Path("in.csv").write_text("id\n30\n4\n")
    assert run(program, "in.csv", "id", "out.parquet", env={}) == "2 records\n"
    assert Path("out.parquet").read_bytes().startswith(b"PAR1")
    run(program, "out.parquet", "id", "out.csv", env={})
    assert Path("out.csv").read_text() == "id\n4\n30\n"


@pytest.mark.parametrize("release", [None, LAST_RELEASE])
def test_the_examples_build_against_the_package(prefix, samples, release):
    source = prefix / "share/doc/riffle/examples"
    if release:
        run("git", "-C", ROOT, "archive", "-o", samples / "old.tar", release, "examples")
        run("tar", "-xf", "old.tar")
        source = samples / "examples"
    run(*CMAKE, "-S", source, "-B", "b", f"-DCMAKE_PREFIX_PATH={prefix}")
    build("b")
    check_run_job("b/run_job")

    run("b/sort_people")
    people = [json.loads(line) for line in Path("by_age.jsonl").read_text().splitlines()]
    assert people[0] == {"id": 1, "age": 29, "name": "Birch"}
    assert [person["id"] for person in people] == [1, 4, 3, 2]
    merged = run("b/merge_people", "people/east.txt", "people/west.txt")
    assert merged == "Birch (29)\nRowan (67)\nCedar (41)\nAlder (29)\n"
    listed = run("b/push_and_iterate", input=run("cat", "people/east.txt", "people/west.txt"))
    assert listed == "Rowan (67)\nCedar (41)\nAlder (29)\nBirch (29)\n"

    run("b/own_format", "app.settings", "app.csv")
    assert Path("app.csv").read_text() == 'name,value\ngreeting,"hello, world"\nretries,3\n'
    run("b/own_format", "app.csv", "sorted.settings")
    assert Path("sorted.settings").read_text() == "greeting=hello, world\nretries=3\n"


def test_cmake_install_gives_pkg_config(samples):
    prefix = samples / "prefix"
    run(CMAKE[0], "--install", BUILD, "--prefix", prefix)
    env = {"PKG_CONFIG_PATH": prefix / "share/pkgconfig"}
    flags = shlex.split(run(shutil.which("pkg-config"), "--cflags", "--libs", "riffle", env=env))
    run("g++", "-std=c++20", prefix / "share/doc/riffle/examples/run_job.cpp", *flags)
    check_run_job("./a.out")


def test_fetch_content(samples):
    """With no build type, as a new project has none. That also compiles twice as fast."""
    run(
        *CMAKE,
        *("-S", shutil.copytree(ROOT / "tests/packages/fetch", samples / "project"), "-B", "b"),
        *build_settings(),
        f"-DRIFFLE_URL=file://{ROOT}",
        f"-DRIFFLE_TAG={run('git', '-C', ROOT, 'rev-parse', 'HEAD').strip()}",
        env=os.environ,
    )
    build("b", os.environ)
    check_run_job("b/run_job")
