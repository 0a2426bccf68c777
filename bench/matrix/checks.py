"""Compares an output, value by value, with what Polars makes of the CSV file."""

from functools import lru_cache
from pathlib import Path

import polars as pl
from polars.testing import assert_frame_equal

from bench.matrix.outputs import read_csv


@lru_cache(maxsize=3)
def table(csv: str) -> pl.DataFrame:
    return pl.read_csv(csv, try_parse_dates=True)


@lru_cache(maxsize=1)
def evaluated(frame: str, left: str, right: str = "") -> pl.DataFrame:
    """The rows of an Operation's frame."""
    names = {"pl": pl, "LEFT_TABLE": table(left).lazy()}
    if right:
        names["RIGHT_TABLE"] = table(right).lazy()
    rows: pl.DataFrame = eval(frame, names).collect()
    return rows


def as_type(values: pl.Series, wanted: pl.DataType) -> pl.Series:
    if values.dtype == pl.String and wanted == pl.Datetime:
        return values.str.to_datetime(time_unit="us")
    if values.dtype == pl.String and wanted.is_integer() and values.str.ends_with(".0").any():
        values = values.cast(float)  # as a peer spells a workbook's whole numbers
    return values.cast(wanted)


def assert_same(found: pl.DataFrame, expected: pl.DataFrame, in_order: bool = True) -> None:
    """Columns are matched by name, and those that are not expected are ignored."""
    found = pl.DataFrame([as_type(found[name], kind) for name, kind in expected.schema.items()])
    if not in_order:
        keys = ["id"] if "id" in expected.columns else expected.columns
        found, expected = found.sort(keys), expected.sort(keys)
    if not found.equals(expected):  # which is much the quicker
        assert_frame_equal(found, expected, rel_tol=1e-11, abs_tol=1e-9)


def assert_stats(path: Path, csv: str) -> None:
    found = read_csv(path).rows_by_key("name", named=True, unique=True)
    assert list(found) == table(csv).columns
    for values in table(csv):
        stats = found[values.name]
        assert int(stats["count"]) == values.count()
        extremes = as_type(pl.Series([stats["min"], stats["max"]]), values.dtype)
        assert extremes.to_list() == [values.min(), values.max()]
        distinct = int(stats["distinct"].lstrip("~")) / values.drop_nulls().n_unique()
        assert abs(distinct - 1) <= 0.02
        if values.dtype.is_numeric():
            assert abs(float(stats["sum"]) / float(values.sum()) - 1) < 1e-9
