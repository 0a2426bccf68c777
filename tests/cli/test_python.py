"""The Python package's functions. test_python_arrow.py has its tables."""

import json
import logging
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import BUILD, ROOT

sys.path.insert(0, str(BUILD / "python"))
if not any(BUILD.glob("python/riffle/_core*.so")):
    pytest.skip("this build has no Python package", allow_module_level=True)

import riffle  # noqa: E402


@pytest.fixture(autouse=True)
def in_scratch_folder(sh, monkeypatch):
    monkeypatch.chdir(sh.folder)
    sh.env["PYTHONPATH"] = str(BUILD / "python")
    sh.write("a.csv", "k,v\n30,c\n4,b\n")


def test_options_are_keywords_and_the_report_is_returned(sh):
    sh.write("b.tsv", "k\tv\n5\td\n4\te\n")
    report = riffle.sort(
        [Path("a.csv")], "b.tsv", key=["k:desc"], unique=True, limit=9, where=None, output=Path("o")
    )
    assert sh.read("o") == "k,v\n30,c\n5,d\n4,b\n"
    assert (report.read, report["duplicates"]) == (4, 1)
    assert report.outputs == [{"path": "o", "records": 3}]
    assert repr(report) == "<Report: 4 read, 3 written, 1 duplicates, 3 in o>"


def test_a_report_is_escaped_in_a_notebook():
    assert "&lt;b&gt;.csv" in riffle.convert("a.csv", output="<b>.csv")._repr_html_()


def test_every_command_and_option_is_there(sh):
    commands = re.findall(r"^  ([a-z]+)  ", sh("riffle --help"), re.M)
    stubs = (BUILD / "python/riffle/_core.pyi").read_text()
    compile(stubs, "_core.pyi", "exec")
    assert {"sort", "hive"} <= set(commands)
    for name in commands:
        assert f"def {name}(" in stubs and "memory=SIZE" in getattr(riffle, name).__doc__


def test_two_tables_take_options_for_a_side(sh):
    sh.write("b.txt", "key;w\n4;x\n")
    report = riffle.join("a.csv", "b.txt", on="k=key", right_delimiter=";", output="o.csv")
    assert sh.read("o.csv") == "k,v,w\n4,b,x\n"
    assert report.left["unmatched"] == 1


def test_commands_that_answer_return_their_answer(capfd):
    assert riffle.sniff("a.csv", from_="csv")["columns"] == ["k", "v"]
    assert "30" in riffle.view("a.csv", rows=1)
    assert riffle.check("a.csv", key="k").rejected == 1
    assert capfd.readouterr().out == ""


def test_an_error_has_its_place(sh):
    with pytest.raises(riffle.Error, match='"c"') as caught:
        riffle.convert("a.csv", type="v:int", output="o.csv", report="r.json")
    assert (caught.value.file, caught.value.line, caught.value.column) == ("a.csv", 2, "v")
    assert caught.value.kind == "failed"
    assert json.loads(sh.read("r.json"))["error"]["line"] == 2
    assert sh.files() == ["a.csv", "r.json"]


@pytest.mark.parametrize(
    "inputs, keywords, error, text",
    [
        (["a.csv"], {"uniqe": True}, riffle.Error, "unique"),
        (["a.csv"], {"memory": "lots"}, riffle.Error, "memory: "),
        (["a.csv"], {"unique": "no"}, TypeError, "True or False"),
        (["a.csv"], {"output": ["a", "b"]}, TypeError, "output cannot be a list"),
        (["a\0.csv"], {}, ValueError, "NUL"),
        ([{}], {}, TypeError, "input cannot be a dict"),
        ([[]], {}, TypeError, "lacks an input"),
    ],
)
def test_wrong_calls_are_explained(inputs, keywords, error, text):
    with pytest.raises(error, match=text):
        riffle.sort(*inputs, key="k", **keywords)


def test_a_wrong_option_is_of_the_kind_usage():
    with pytest.raises(riffle.Error, match="nope") as caught:
        riffle.sort("a.csv", key="nope")
    assert (caught.value.kind, caught.value.line) == ("usage", None)


def test_notes_go_to_the_logger(sh, caplog):
    sh.write("t.csv", "Sales of 100%s\n\nk,v\n1,2\n")
    riffle.convert("t.csv", output="o.csv", quiet=True)
    assert caplog.records == []
    riffle.convert("t.csv", output="o.csv")
    assert [(record.name, record.levelno) for record in caplog.records] == [
        ("riffle", logging.WARNING)
    ]
    assert "skipped" in caplog.text


def test_a_job_lets_other_threads_run_and_stops_on_ctrl_c(sh):
    os.mkfifo("endless.csv")
    sh.write(
        "job.py",
        """import os, signal, threading, riffle
def feed():
    with open("endless.csv", "wb", buffering=0) as pipe:
        pipe.write(b"k,v\\n" + b"1,2\\n" * 1_000_000)
        os.kill(os.getpid(), signal.SIGINT)
        try:
            while True: pipe.write(b"1,2\\n" * 10_000)
        except BrokenPipeError: pass
threading.Thread(target=feed).start()
try: riffle.convert("endless.csv", output="o.csv")
except KeyboardInterrupt: print("stopped")""",
    )
    assert sh(f"timeout 60 {sys.executable} job.py") == "stopped\n"
    assert sh.files() == ["a.csv", "endless.csv", "job.py"]


def test_parquet_is_read_after_the_thread_that_first_read_it_has_ended(sh):
    if not sh.has_parquet:
        pytest.skip("this build has no Parquet")
    sh("riffle convert --from jsonl -o a.parquet", '{"user":{"a":1}}\n')
    sh.write(
        "job.py",
        """import riffle, threading
for n in range(5):
    thread = threading.Thread(target=lambda: riffle.convert("a.parquet", output=f"{n}.jsonl"))
    thread.start()
    thread.join()""",
    )
    sh(f"{sys.executable} job.py")
    assert sh("cat ?.jsonl") == '{"user":{"a":1}}\n' * 5


def test_importing_loads_nothing_else_and_the_command_runs(sh):
    script = (
        "import sys; old = set(sys.modules); import riffle; print(*sorted({*sys.modules} - old))"
    )
    loaded = set(sh(f"{sys.executable} -c '{script}'").split()) - set(sys.builtin_module_names)
    assert loaded == {"riffle", "riffle._core", "riffle._report"}
    assert sh(f"{sys.executable} -m riffle sort a.csv -k k") == "k,v\n4,b\n30,c\n"


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_examples_in_the_docs_run(sh, page):
    pytest.importorskip("polars")
    subprocess.run(["cp", "-r", f"{ROOT}/examples/data/.", "."], check=True)
    blocks = re.findall(r"^```python\n(.*?)^```", (ROOT / page).read_text(), re.M | re.S)
    exec("".join(blocks), {})
    assert "books/Acme.xlsx" in sh.files()
