"""Sheets whose rows are long enough to pass 4 GiB. `./dev bench scale` writes one that does."""

import zipfile

import pytest


@pytest.mark.parametrize("length", [10, 3000])
def test_a_sheet_that_stays_small_has_the_usual_header(sh, length):
    text = "a,b\n" + "".join(f"{n},{f'x{n * n}' * length:.{length}}\n" for n in range(3000))
    sh.write("in.csv", text)
    sh("riffle convert in.csv -o a.xlsx")
    sh("cat in.csv | riffle convert --threads 1 --memory 16M --to xlsx > b.xlsx")
    book = (sh.folder / "a.xlsx").read_bytes()
    assert book == (sh.folder / "b.xlsx").read_bytes()
    with zipfile.ZipFile(sh.folder / "a.xlsx") as archive:
        assert archive.testzip() is None
        assert {book[entry.header_offset + 4] for entry in archive.infolist()} == {20}
    assert sh("riffle convert a.xlsx") == text


def test_rows_that_cannot_be_kept_are_read_again(sh):
    text = "a,b\n" + "".join(f"{n},{'x' * 100}{n}\n" for n in range(20_000))
    sh.write("in.csv", text)
    sh("riffle convert in.csv -o a.xlsx")
    # They take more than their share of this memory.
    assert sh("riffle convert a.xlsx --memory 16M") == text
    assert sh("riffle convert a.xlsx --memory 16M --tmp-dir in.csv/nowhere") == text
