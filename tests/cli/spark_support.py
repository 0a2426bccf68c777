"""What the tests on a stand-in for Spark share with those on the real one."""

import json
import random
import shlex
import sys
from contextlib import contextmanager
from pathlib import Path

SUBMIT = f"""#!/bin/bash
PYTHONPATH={Path(__file__).parent / "fake_spark"} exec {sys.executable} -B "${{@: -2}}"
"""

MEMOS = [
    "plain",
    '12" pipe',
    '"two\nlines"',
    '"9,a,1,looks like a record\n8,b,2,and so does this\n"',
    '"said ""yes"",\r\nthen no"',
    '"' + "a long quoted line, with no quote near\n" * 120 + '"',
    "tab\tand \udcff",
    '""',
    "",
]


def awkward_table(rows, seed=1):
    """Has quoted line ends, stray quotes, blank lines, short rows and values of no type."""
    choice = random.Random(seed)
    lines = ["id,area,amount,memo\n"]
    for row in range(rows):
        (memo,) = choice.choices(MEMOS, [30, 5, 5, 5, 5, 1, 2, 2, 2])
        amount = choice.choices([choice.randrange(50), "007", "7", "n/a"], [40, 1, 1, 1])[0]
        area = choice.choice(["north", "North", "south", "a/b", ""])
        line = f"{row},{area},{amount},{memo}\n"
        lines += choice.choices([line, "\n", f"{row},east\n"], [100, 1, 1])
    return "".join(lines)


def assert_same(sh, command, spark_options):
    """Runs `command` in two folders, once with the options, and compares all that it leaves."""
    outcomes = []
    for folder, options in (("here", ""), ("there", spark_options)):
        done = sh.run(f"rm -rf {folder}; mkdir {folder}; cd {folder}; riffle {command} {options}")
        outcomes.append((done, {name: sh.read(f"{folder}/{name}") for name in sh.files(folder)}))
    assert outcomes[1][0] == outcomes[0][0], outcomes[1][0].err
    assert outcomes[1][1] == outcomes[0][1]
    return outcomes[1]


@contextmanager
def stand_in(sh):
    """Gives the shell a spark-submit that runs tasks as plain processes, and looks for litter."""
    sh.write("bin/spark-submit", SUBMIT)
    (sh.folder / "bin/spark-submit").chmod(0o755)
    (sh.folder / "tmp").mkdir()
    sh.env |= {"PATH": f"{sh.folder}/bin:{sh.env['PATH']}", "TMPDIR": f"{sh.folder}/tmp"}
    yield
    assert not list((sh.folder / "tmp").iterdir())
    assert not list(sh.folder.rglob(".riffle*"))


def on_spark(master, task_size):
    return f"--spark {shlex.quote(master)} --spark-conf spark.riffle.taskSize={task_size}"


def outputs(sh, report):
    return json.loads(sh.read(report))["outputs"]
