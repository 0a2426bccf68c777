"""--spark beside Spark's own reader, operators and writer, on the same master.

Spark is given each table's schema, with a type only where the job needs one, and a hint for each
join. It may leave the rows of a join, a diff or a dedupe in any order.
"""

import shlex
import sys
from pathlib import Path

from bench.data import ORDERS, TENFOLD, recipe
from bench.harness import Job
from bench.suites.joins import LOOKUP, NEW, OLD, SHIPMENTS

# Spark is in the environment that ./dev test engines installs.
ENGINES = Path(sys.prefix).parent / "engines"
SETUP = f"""export JAVA_HOME={ENGINES}/lib/jvm PATH=$PATH:{ENGINES}/bin
    export PYSPARK_PYTHON={ENGINES}/bin/python SPARK_LOCAL_IP=127.0.0.1 SPARK_LOCAL_DIRS=$OUT
    export SPARK_HOME=$($PYSPARK_PYTHON -c 'import pyspark; print(pyspark.__path__[0])')"""
MASTER = "'local[*]'"
SETTINGS = ["spark.ui.enabled=false", "spark.driver.memory=6g"]

SCRIPT = """import sys
from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
for view, path in zip("ab", {paths}):
    names = open(path).readline().strip().split(",")
    schema = ", ".join(name + " " + {types}.get(name, "string") for name in names)
    spark.read.csv(path, schema, header=True, escape='"').createTempView(view)
spark.sql({query!r}).write.csv(sys.argv[1], header=True, escape='"', sep={separator!r})"""


def on_spark(
    name: str, paths: list[str], command: str, query: str, separator: str = ",", **types: str
) -> Job:
    """The query calls the tables a and b."""
    script = SCRIPT.format(paths=paths, types=types, query=query, separator=separator)
    local = f"riffle {command} {' '.join(paths)} -q"
    ours = " ".join(f"--spark-conf {setting}" for setting in SETTINGS)
    theirs = " ".join(f"--conf {setting}" for setting in SETTINGS)
    return Job(
        name,
        paths,
        f"{SETUP}; {local} --spark {MASTER} {ours} -o $OUT/parts/",
        {
            "Spark": f"""{SETUP}; echo {shlex.quote(script)} > $OUT/job.py
                spark-submit --master {MASTER} {theirs} $OUT/job.py $OUT/parts"""
        },
        # The other suites check riffle on one machine against other programs.
        f"cmp <(cat $OUT/parts/part-*) <({local})",
        speedup=3 if "GB" in name else 2,
        floors={"riffle alone": f"{local} -o $OUT/o.csv"},
    )


def copies(path: str, count: int) -> str:
    """The table so many times, each with a last digit of its own added to the ids."""
    return recipe(
        path.replace(".csv", f"-times-{count}.csv"),
        f"""{{ head -n 1 {path}; for i in {{0..{count - 1}}}; do
            tail -n +2 {path} | sed "s/,/$i,/"; done; }} > $NEW""",
        path,
    )


DIFFERENCES = """SELECT change, row.* FROM (
        SELECT /*+ SHUFFLE_HASH(a) */
            if(a.id IS NULL, 'added', if(b.id IS NULL, 'removed', 'changed')) AS change,
            if(b.id IS NULL, struct(a.*), struct(b.*)) AS row
        FROM a FULL JOIN b ON a.id = b.id WHERE struct(a.*) != struct(b.*))"""
LATEST = """SELECT * EXCEPT (place) FROM (
        SELECT *, row_number() OVER (PARTITION BY account ORDER BY day DESC) AS place FROM a)
    WHERE place = 1"""


def jobs(size: str, orders: str) -> list[Job]:
    return [
        on_spark(f"sort {size}", [orders], "sort -k id", "SELECT * FROM a ORDER BY id", id="long"),
        on_spark(f"convert {size}", [orders], "convert --to tsv", "SELECT * FROM a", "\t"),
        on_spark(
            f"join {size} to 100,000 rows",
            [orders, LOOKUP],
            "join --on account --how left",
            "SELECT /*+ BROADCAST(b) */ * FROM a LEFT JOIN b USING (account)",
        ),
        on_spark(f"dedupe {size}", [orders], "dedupe --by account --prefer day:desc", LATEST),
        on_spark(
            f"group {size}",
            [orders],
            "group --by region,note --agg 'n = count(), total = sum(amount), most = max(quantity)'",
            "SELECT region, note, count(*), sum(amount), max(quantity) FROM a "
            "GROUP BY ALL ORDER BY region, note",
            amount="decimal(9, 2)",
            quantity="int",
        ),
    ]


def diff(size: str, old: str, new: str) -> Job:
    return on_spark(f"diff two tables of {size}", [old, new], "diff -k id", DIFFERENCES)


def large_join(sizes: str, left: str, right: str) -> Job:
    query = "SELECT /*+ SHUFFLE_HASH(b) */ * FROM a JOIN b USING (id)"
    return on_spark(f"join {sizes}", [left, right], "join --on id", query, id="long")


JOBS = [
    *jobs("450 MB", ORDERS),
    large_join("450 MB to 250 MB", OLD, SHIPMENTS),
    diff("450 MB", OLD, NEW),
    *jobs("4.5 GB", TENFOLD),
    large_join("2.2 GB to 2.5 GB", copies(OLD, 5), copies(SHIPMENTS, 10)),
    diff("2.2 GB", copies(OLD, 5), copies(NEW, 5)),
]
