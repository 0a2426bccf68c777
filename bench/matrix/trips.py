"""The matrix's table, in several sizes, and the tables that it is joined to and compared with."""

from dataclasses import dataclass

from bench.data import duckdb, one_of, pick, recipe

COLUMNS = f"""
    {pick(21, 10**12)} AS id,
    TIMESTAMP '2023-01-01' + to_seconds({pick(22, 60_000_000)}) AS started,
    'Zone ' || {pick(23, 40)} AS zone,
    {one_of(24, "cab", "Van", "bike", "Tram")} || '-' || {pick(25, 100_000)} AS vehicle,
    (({pick(26, 2_000_000)} - 100_000) / 1000)::decimal(8, 3) AS fare,
    nullif({pick(27, 6)}, 0) AS riders,
    substr(md5(i::text), 1, 8 + {pick(28, 20)}) || {one_of(29, "z", " late", ", paid")} AS memo
"""
NAMES = ["id", "started", "zone", "vehicle", "fare", "riders", "memo"]


@dataclass(frozen=True)
class Trips:
    size: str  # as CSV
    rows: int

    @property
    def csv(self) -> str:
        """No id is repeated, so that the id can be the key of a diff."""
        rows = f"SELECT i, {COLUMNS} FROM range({self.rows}) t(i)"
        unique = f"FROM ({rows}) QUALIFY row_number() OVER (PARTITION BY id ORDER BY i) = 1"
        query = f"SELECT * EXCLUDE i FROM ({unique}) ORDER BY i"
        return recipe(f"trip{self.rows}.csv", duckdb(f"COPY ({query}) TO '$NEW'"))

    def derived(self, name: str, query: str, options: str = "FORMAT csv") -> str:
        """A data set that is made by a query of the table `trips`."""
        trips = f"FROM read_csv('{self.csv}', types = {{fare: 'decimal(8, 3)'}})"
        copy = f"COPY (WITH trips AS ({trips}) {query}) TO '$NEW' ({options})"
        return recipe(f"trip{self.rows}{name}", duckdb(copy), self.csv)

    @property
    def fleet(self) -> str:
        """A row for a quarter of the vehicles."""
        return self.derived(
            "-fleet.csv",
            """SELECT DISTINCT vehicle, 'Owner ' || hash(vehicle) % 9973 AS owner,
                hash(vehicle) % 7 + 2 AS seats
            FROM trips WHERE md5(vehicle) < '4' ORDER BY md5(vehicle)""",
        )

    @property
    def revised(self) -> str:
        """The table in another order, with a few rows removed, added and changed."""
        return self.derived(
            "-revised.csv",
            """SELECT * REPLACE (if(id % 97 = 0, id + 1_000_000_000_000, id) AS id,
                if(id % 31 = 1, 'refunded', memo) AS memo)
            FROM trips ORDER BY md5(id::text)""",
        )


TINY = Trips("100 rows", 100)
FULL_XLS = Trips("5 MB", 60_000)
SMALL = Trips("10 MB", 118_000)
LARGE = Trips("450 MB", 5_300_000)
SIZES = (TINY, SMALL, LARGE)
