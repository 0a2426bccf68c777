"""As much of PySpark as riffle's driver script calls, in one process and with no JVM.

It takes the liberties that a cluster may: tasks run twice, and in any order.
"""

import os
import tarfile
from types import SimpleNamespace


class SparkFiles:
    root = "."  # as on an executor

    @classmethod
    def getRootDirectory(cls):
        return cls.root

    @classmethod
    def get(cls, name):
        return f"{cls.root}/{name}"


class Dataset:
    def __init__(self, items, function=None):
        self.items = items
        self.function = function

    def flatMap(self, function):
        return Dataset(self.items, function)

    def collect(self):
        list(self.function(self.items[0]))
        backwards = [list(self.function(item)) for item in reversed(self.items)]
        return [result for results in reversed(backwards) for result in results]


class SparkContext:
    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def stop(self):
        pass

    def addArchive(self, address):
        path, name = address.split("#")
        os.chdir(os.path.dirname(path))
        with tarfile.open(path) as archive:
            archive.extraction_filter = lambda member, _: member
            archive.extractall(SparkFiles.get(name))

    def broadcast(self, value):
        return SimpleNamespace(value=value)

    def accumulator(self, value):
        return SimpleNamespace(value=value, add=lambda _: None)

    def parallelize(self, items, _):
        return Dataset(items)
