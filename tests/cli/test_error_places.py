"""An error that is about a file, a line or a column has them as fields too."""

import json

import pytest

FILES = {
    "a.csv": "k,d\n1,01/02/2024\n",
    "b.csv": "k,other\n1,2\n",
    "headless.csv": "1,2\n3,4\n",
    "empty.txt": "",
    "types.csv": "name,type\nk,int\nd,dtae\n",
    "more.csv": "name,type\nk,int\nd,string\nlost,int\n",
    "parts/1.csv": "k,d\n",
}


@pytest.mark.parametrize(
    "command, place",
    [
        ("convert a.csv --schema types.csv", ["types.csv", 3, None]),
        ("convert a.csv --schema more.csv", ["more.csv", None, "lost"]),
        ("convert a.csv --layout empty.txt", ["empty.txt", None, None]),
        ("convert a.csv --header-file empty.txt", ["empty.txt", None, None]),
        ("concat --files-from empty.txt", ["empty.txt", None, None]),
        ("concat a.csv headless.csv", ["headless.csv", None, None]),
        ("sort a.csv -k d", [None, None, "d"]),
        ("convert a.csv -o b.csv --append", ["b.csv", None, None]),
        ("concat a.csv b.csv --union -o b.csv", ["b.csv", None, None]),
        ("split a.csv --by k -o 'parts/{k}.csv'", ["parts/1.csv", None, None]),
    ],
)
def test_the_report_has_the_place(sh, command, place):
    for name, text in FILES.items():
        sh.write(name, text)
    sh.fails(f"riffle {command} --report r.json")
    error = json.loads(sh.read("r.json"))["error"]
    assert [error["file"], error["line"], error["column"]] == place, error["message"]
