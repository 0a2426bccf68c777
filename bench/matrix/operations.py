"""What is done to the table, in riffle's terms and in the peers'."""

from collections.abc import Callable
from dataclasses import dataclass, field

from bench.matrix.inputs import Options
from bench.matrix.trips import NAMES, Trips


@dataclass(frozen=True)
class Operation:
    """In `sql` and `frame`, LEFT_TABLE and RIGHT_TABLE stand for the inputs."""

    command: str
    options: Options = field(default_factory=dict)
    sql: str = "FROM LEFT_TABLE"
    frame: str = "LEFT_TABLE"
    # Peers may give the rows in any order where that saves them work. This frame has riffle's.
    ordered_frame: str = ""
    types: str = "text"  # how much the peers must infer for it: text, numbers or dates
    right: Callable[[Trips], str] | None = None  # a CSV file


ID = "pl.col('id').cast(pl.Int64)"
FARE = "pl.col('fare').cast(float)"


def sort(key: str, sql: str, by: str) -> Operation:
    ordered = f"LEFT_TABLE.sort({by}, maintain_order=True)"
    return Operation("sort", {"key": key}, f"FROM LEFT_TABLE ORDER BY {sql}", ordered)


CONVERT = Operation("convert")
SORT = sort("id", "id::bigint", ID)

JOIN = Operation(
    "join",
    {"on": "vehicle", "how": "left"},
    "FROM LEFT_TABLE LEFT JOIN RIGHT_TABLE r USING (vehicle)",
    "LEFT_TABLE.join(RIGHT_TABLE, on='vehicle', how='left')",
    "LEFT_TABLE.join(RIGHT_TABLE, on='vehicle', how='left', maintain_order='left')",
    right=lambda trips: trips.fleet,
)

# The peers need not say which columns changed.
CHANGES = f"""(LEFT_TABLE.join(RIGHT_TABLE, on='id', how='full', suffix='_new')
    .filter(pl.any_horizontal(pl.col(c).ne_missing(pl.col(c + '_new')) for c in {NAMES}))
    .select(
        pl.when(pl.col('id').is_null()).then(pl.lit('added'))
        .when(pl.col('id_new').is_null()).then(pl.lit('removed'))
        .otherwise(pl.lit('changed')).alias('change'),
        *(pl.coalesce(c + '_new', c).alias(c) for c in {NAMES})))"""
DIFF = Operation(
    "diff",
    {"key": "id"},
    """SELECT if(o.id IS NULL, 'added', if(n.id IS NULL, 'removed', 'changed')) AS change,
        unnest(if(n.id IS NULL, o, n))
    FROM LEFT_TABLE o FULL JOIN RIGHT_TABLE n ON o.id = n.id WHERE o IS DISTINCT FROM n""",
    CHANGES,
    f"{CHANGES}.sort({ID})",
    right=lambda trips: trips.revised,
)

DEDUPE = Operation(
    "dedupe",
    {"by": "vehicle", "prefer": "id:desc"},
    "SELECT DISTINCT ON (vehicle) * FROM LEFT_TABLE ORDER BY vehicle, id::bigint DESC",
    f"LEFT_TABLE.filter({ID} == {ID}.max().over('vehicle'))",
    f"LEFT_TABLE.filter({ID} == {ID}.max().over('vehicle'))",
)

GROUP = Operation(
    "group",
    {"by": "zone,riders", "agg": "n = count(), total = sum(fare), most = max(id)"},
    """SELECT zone, riders, count(*) AS n, sum(fare) AS total, max(id) AS most
    FROM LEFT_TABLE GROUP BY ALL ORDER BY ALL""",
    """(LEFT_TABLE.group_by('zone', 'riders')
    .agg(n=pl.len(), total=pl.sum('fare'), most=pl.max('id'))
    .sort('zone', 'riders', nulls_last=True))""",
    types="numbers",
)

SET = Operation(
    "convert",
    {"set": "each = round(fare * 2 + coalesce(riders, 1), 3)"},
    "SELECT *, round(fare * 2 + coalesce(riders, 1), 3) AS each FROM LEFT_TABLE",
    "LEFT_TABLE.with_columns(each=(pl.col('fare') * 2 + pl.col('riders').fill_null(1)).round(3))",
    types="numbers",
)

TOP = Operation(
    "sort",
    {"key": "id:desc", "limit": "50"},
    "FROM LEFT_TABLE ORDER BY id::bigint DESC LIMIT 50",
    f"LEFT_TABLE.sort({ID}, descending=True).head(50)",
)

HEAD = Operation("convert", {"limit": "50"}, "FROM LEFT_TABLE LIMIT 50", "LEFT_TABLE.head(50)")

# The peers need not find each column's commonest and longest value.
STATS = Operation(
    "stats",
    {},
    """SELECT count(COLUMNS(*)), approx_count_distinct(COLUMNS(*)), min(COLUMNS(*)),
        max(COLUMNS(*)), sum(id), sum(fare), sum(riders) FROM LEFT_TABLE""",
    """LEFT_TABLE.select(
        pl.all().count().name.suffix('_n'), pl.all().min().name.suffix('_min'),
        pl.all().max().name.suffix('_max'), pl.col('id', 'fare', 'riders').sum(),
        pl.all().to_physical().approx_n_unique().name.suffix('_distinct'))""",
    types="numbers",
)

VEHICLE_PARTS = "pl.col('vehicle').str.split('-').list"
OPTIONS = {
    "sort by a timestamp": sort("started", "started", "'started'"),
    "sort by `nocase`": sort(
        "vehicle:nocase", "lower(vehicle)", "pl.col('vehicle').str.to_lowercase()"
    ),
    "sort by `natural`": sort(
        "vehicle:natural",
        "split_part(vehicle, '-', 1), split_part(vehicle, '-', 2)::int",
        f"{VEHICLE_PARTS}.first(), {VEHICLE_PARTS}.last().cast(pl.Int32)",
    ),
    "sort `--unique`": Operation(
        "sort",
        {"key": "vehicle", "unique": True},
        "SELECT DISTINCT ON (vehicle) * FROM LEFT_TABLE ORDER BY vehicle",
        "LEFT_TABLE.unique('vehicle', keep='first').sort('vehicle')",
    ),
    "`--where` with a regex": Operation(
        "convert",
        {"where": "fare > 500 and memo ~ '^[a-f].*late'"},
        "FROM LEFT_TABLE WHERE fare::double > 500 AND regexp_matches(memo, '^[a-f].*late')",
        f"LEFT_TABLE.filter({FARE} > 500, pl.col('memo').str.contains('^[a-f].*late'))",
    ),
    "`--rejects`": Operation("convert", {"rejects": "$OUT/rejects"}),
    "`--limit` with no sort": HEAD,
}
