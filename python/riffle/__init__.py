"""Sorts, joins, totals, splits and converts flat files of any size.

Each command of the riffle program is a function, with its options as keywords. read() gives a table
to Polars, pyarrow, pandas or DuckDB, and any of their tables can be an input.
"""

from riffle import _core
from riffle._core import *  # noqa: F403
from riffle._report import Report as Report

__version__ = _core.version.split()[0]
