"""Runs stages of riffle tasks on Spark. It knows nothing of tables: tasks and results are bytes.

riffle starts this with spark-submit, and talks to it through files in a private folder:

    launch    the arguments of a task's process, the folder to run it in, and riffle's process id
    program   links to riffle and the libraries that it has loaded so far
    request   a stage: its recipe and its tasks. An empty one ends the application
    progress  as many bytes as there are finished tasks
    reply     each task's result, in order, or why the stage failed
"""

from __future__ import annotations

import os
import re
import shutil
import struct
import subprocess
import sys
import tarfile
import tempfile
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from typing import IO

from pyspark import SparkContext, SparkFiles

Frame = tuple[int, bytes]

HEADER = "=QQ"
HEADER_SIZE = struct.calcsize(HEADER)
RESULT, FAILURE = range(2)
TICK = 0.02


def read_frames(file: IO[bytes]) -> Iterator[Frame]:
    while len(header := file.read(HEADER_SIZE)) == HEADER_SIZE:
        tag, size = struct.unpack(HEADER, header)
        yield tag, file.read(size)


def write_frames(file: IO[bytes], frames: Iterable[Frame]) -> None:
    for tag, data in frames:
        file.write(struct.pack(HEADER, tag, len(data)))
        file.write(data)


def take(path: Path) -> list[Frame]:
    with path.open("rb") as file:
        frames = list(read_frames(file))
    path.unlink()
    return frames


def run_task(
    program: str, arguments: list[bytes], folder: bytes, frames: list[Frame]
) -> Iterator[Frame]:
    """On an executor. A task reads all its frames before it writes any, so no thread is needed."""
    # These paths may be relative to the executor's folder, and the task runs in another.
    home = os.path.abspath(SparkFiles.get(program))
    scratch = os.path.abspath(SparkFiles.getRootDirectory())
    if not os.access(f"{home}/riffle", os.X_OK):  # Spark unpacks an archive without its modes
        os.chmod(f"{home}/riffle", 0o755)
    with (
        tempfile.TemporaryFile() as errors,
        subprocess.Popen(
            [f"{home}/riffle", *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=errors,
            cwd=folder if os.path.isdir(folder) else None,
            env=os.environ | {"LD_LIBRARY_PATH": home, "TMPDIR": scratch},
        ) as task,
    ):
        with suppress(BrokenPipeError), task.stdin:
            write_frames(task.stdin, frames)
        yield from read_frames(task.stdout)
        if task.wait() != 0:
            errors.seek(0)
            message = errors.read().strip().removeprefix(b"riffle: ")
            message = message or b"a task ended with status %d." % task.returncode
            # In hexadecimal it comes through the JVM's stack traces unharmed.
            raise RuntimeError(f"riffle said <{message.hex()}>")


def explain(error: BaseException) -> bytes:
    text = str(error)
    if said := re.search(r"riffle said <([0-9a-f]+)>", text):
        return bytes.fromhex(said[1])
    lines = [line for line in text.splitlines() if re.match(r"\S.*(Error|Exception)", line)]
    return ("Spark gave up: " + " ".join(lines[:2] or [text]).lstrip(": ")).encode()


class Application:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        *self.arguments, self.place, parent = (data for _, data in take(folder / "launch"))
        self.parent = int(parent)
        self.spark = SparkContext()
        self.shipped = ""

    def ship(self) -> str:
        """Sends the program to the executors, again if it has grown. Returns its folder there."""
        links = list((self.folder / "program").iterdir())
        name = f"riffle-{len(links)}"
        if name != self.shipped:
            with tarfile.open(self.folder / f"{name}.tar", "w", dereference=True) as archive:
                for link in links:
                    archive.add(link, link.name)
            self.spark.addArchive(f"{self.folder}/{name}.tar#{name}")
            self.shipped = name
        return name

    def check_parent(self) -> None:
        """Nothing else would end the application after a kill -9."""
        try:
            os.kill(self.parent, 0)
            self.folder.stat()
        except OSError:
            shutil.rmtree(self.folder, ignore_errors=True)
            self.spark.stop()
            raise

    def run_stage(self, request: list[Frame]) -> list[Frame]:
        program, arguments, place = self.ship(), self.arguments, self.place
        recipe, tasks = self.spark.broadcast(request[0]), request[1:]
        finished = self.spark.accumulator(0)

        def run(task: Frame) -> Iterator[Frame]:
            yield from run_task(program, arguments, place, [recipe.value, task])
            finished.add(1)

        frames = self.spark.parallelize(tasks, len(tasks)).flatMap(run)
        with ThreadPoolExecutor(1) as pool:
            results = pool.submit(frames.collect)
            while wait([results], TICK).not_done:
                self.check_parent()
                os.truncate(self.folder / "progress", finished.value)
        error = results.exception()
        return [(FAILURE, explain(error))] if error else results.result()

    def next_request(self) -> list[Frame]:
        while not (self.folder / "request").exists():
            self.check_parent()
            time.sleep(TICK)
        return take(self.folder / "request")

    def serve(self) -> None:
        with self.spark:
            while request := self.next_request():
                with (self.folder / "draft reply").open("wb") as file:
                    write_frames(file, self.run_stage(request))
                (self.folder / "draft reply").rename(self.folder / "reply")


if __name__ == "__main__":
    Application(Path(sys.argv[1])).serve()
