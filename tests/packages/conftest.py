"""Checks what ./dev package left in dist/, away from the checkout and with an empty environment."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("RIFFLE_BUILD", ROOT / "build"))
# What a machine with no conda environment has.
SYSTEM = {"PATH": "/usr/sbin:/usr/bin:/sbin:/bin"}


def run(*command, env=SYSTEM, **options):
    """The stdout of a command that succeeds."""
    done = subprocess.run(command, env=env, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def build_settings(*more):
    """CMake's options for the toolchain of the build, and for the other settings that are named."""
    names = ["CXX_COMPILER", "PREFIX_PATH", "EXE_LINKER_FLAGS", "COMPILE_WARNING_AS_ERROR", *more]
    cache = (BUILD / "CMakeCache.txt").read_text()
    return [f"-D{found}" for found in re.findall(f"^CMAKE_(?:{'|'.join(names)}):.*", cache, re.M)]


def package(suffix):
    [path] = ROOT.glob(f"dist/riffle*{suffix}")
    return path


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """The unpacked .tar.gz."""
    folder = tmp_path_factory.mktemp("unpacked")
    run("tar", "-xf", package(".tar.gz"), "-C", folder)
    [tree] = folder.iterdir()
    return tree


@pytest.fixture
def samples(prefix, tmp_path, monkeypatch):
    """A copy of the package's sample files, as the current folder."""
    folder = shutil.copytree(prefix / "share/doc/riffle/examples/data", tmp_path / "samples")
    monkeypatch.chdir(folder)
    return folder
