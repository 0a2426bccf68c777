"""Runs the `console` blocks of each page, in order, in a copy of examples/data."""

import re
import shutil

import pytest
from conftest import ROOT

PAGES = [
    page
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    if "```console" in page.read_text()
]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples(sh, page):
    if page.stem in ("parquet", "lakes") and not sh.has_parquet:
        pytest.skip("this build has no Parquet")
    shutil.copytree(ROOT / "examples/data", sh.folder, dirs_exist_ok=True)
    for block in re.findall(r"^```console\n(.*?)^```", page.read_text(), re.M | re.S):
        for command, expected in re.findall(
            r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", block, re.M
        ):
            assert sh.run(f"exec 2>&1; set +o pipefail; {command}").out == expected, command


def test_the_demo_runs(sh):
    assert "books/North.xlsx" in sh(str(ROOT / "scripts/demo"))
