"""--spark on two executors, each in a process of its own."""

import os
import re
import signal
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import pytest

from tests.cli.spark_support import assert_same, awkward_table, on_spark

SPARK = on_spark("local-cluster[2,1,1024]", "256K")


@pytest.fixture(autouse=True)
def table(sh):
    sh.write("in.csv", awkward_table(15000))
    yield
    assert not list(sh.folder.rglob(".riffle*"))


def start(sh, command):
    return subprocess.Popen(
        ["bash", "-c", f"exec riffle {command} {SPARK}"],
        cwd=sh.folder,
        env=sh.env,
        stderr=subprocess.PIPE,
        text=True,
        # A shell starts its background jobs with SIGINT ignored, and riffle would leave it so.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


def set_traps(sh, *patterns):
    """The nth trap stops the first task to start once a file matches the nth pattern."""
    for number, pattern in enumerate(patterns):
        sh.write(f"traps/{number}.armed", pattern)
    sh.env |= {"PYTHONPATH": str(Path(__file__).parent / "trap"), "TRAPS": f"{sh.folder}/traps"}


def caught(sh, job, number):
    """The ids and arguments of the task in a trap, and of the processes above it, upwards."""
    while not (notes := list(sh.folder.glob(f"traps/{number}.caught.*"))):
        assert job.poll() is None, job.communicate()[1]
        time.sleep(0.02)
    pid, chain = int(notes[0].suffix[1:]), []
    while pid != job.pid:
        chain.append((pid, Path(f"/proc/{pid}/cmdline").read_bytes()))
        pid = int(re.search(r"PPid:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1])
    return chain


def test_sort_survives_a_failed_task_and_a_lost_executor(sh):
    sh.write("in.csv", awkward_table(15000) * 4)
    set_traps(sh, "in.csv", "out/.riffle*/*")
    job = start(sh, "sort in.csv -q -k amount:desc,area -o out/")
    os.kill(caught(sh, job, 0)[0][0], signal.SIGKILL)
    chain = caught(sh, job, 1)
    (executor,) = (pid for pid, arguments in chain if b"ExecutorBackend" in arguments)
    os.kill(executor, signal.SIGKILL)
    with suppress(ProcessLookupError):
        os.kill(chain[0][0], signal.SIGKILL)
    assert job.communicate(timeout=300) == (None, "")
    assert job.returncode == 0
    assert len(sh.files("out")) > 2
    assert sh("cat out/part-*") == sh("riffle sort in.csv -q -k amount:desc,area")


def test_split_gathers_rejects_and_the_report(sh):
    sh("echo 1,2,3,4,5 >> in.csv")
    command = "split ../in.csv --by area --rows 2000 -o out/ --rejects bad.csv --report report.json"
    done, _ = assert_same(sh, command, f"{SPARK} --spark-conf spark.speculation=true")
    assert done.status == 3


@pytest.mark.parametrize(
    "command",
    [
        "join ../in.csv ../other.csv --on id --how full",
        "diff ../in.csv ../other.csv -k id",
        "dedupe ../in.csv --by area,amount --keep last",
    ],
)
def test_matching_gives_the_local_file_notes_and_report(sh, command):
    sh.write("other.csv", awkward_table(9000, seed=2))
    done, _ = assert_same(sh, f"{command} -o out.csv --report report.json", SPARK)
    assert done.status == 0, done.err


def test_totals_in_parquet_ship_the_module_for_their_last_stage(sh):
    command = "riffle group in.csv -q --by area,amount --agg 'n = count(), m = median(id)'"
    sh(f"{command} -o there.parquet {SPARK}; {command} -o here.parquet")
    assert sh("riffle convert there.parquet") == sh("riffle convert here.parquet")


def test_a_bad_record_gives_the_local_message(sh):
    sh("echo 1,2,3,4,5 >> in.csv")
    done, files = assert_same(sh, "concat ../in.csv -o out.csv", SPARK)
    assert (done.status, files) == (1, {})


def test_a_task_that_always_fails_gives_the_local_message(sh):
    sh("(cat in.csv; tail -q -n +2 in.csv in.csv) | gzip > in.csv.gz; truncate -s -100 in.csv.gz")
    done, files = assert_same(sh, "concat ../in.csv.gz -o out.csv", SPARK)
    assert (done.status, files) == (1, {})


def test_an_interrupt_ends_spark_and_leaves_nothing(sh):
    set_traps(sh, "in.csv")
    job = start(sh, "sort in.csv -k amount -o out/")
    chain = caught(sh, job, 0)
    job.send_signal(signal.SIGINT)
    with suppress(ProcessLookupError):
        os.kill(chain[0][0], signal.SIGCONT)
    job.communicate(timeout=60)
    assert job.returncode == -signal.SIGINT
    assert sorted(os.listdir(sh.folder)) == ["in.csv", "traps"]
    assert not Path(f"/proc/{chain[-1][0]}").exists()
