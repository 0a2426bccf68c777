"""csv2hive, csv2schema and schema2hive."""

import pytest
from test_hive import calls, columns, install, rows


def test_csv2hive_writes_beside_the_file_or_in_a_work_folder(sh):
    sh.write("in/my data.csv", "Airport ID;Name\n1;Oslo\n")
    sh("csv2hive 'in/my data.csv'; csv2hive --db-name geo --table-prefix a_ 'in/my data.csv' w")
    assert sh.files("in") == ["my data.csv", "my data.hql", "my data.schema", "my_data.hive"]
    assert sh.read("w/my data.schema") == "Airport_ID int,\nName string\n"
    assert "ALTER TABLE `geo`.`a_my_data` RENAME" in sh.read("w/my data.hql")


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("a b\n1 x,y\n", "-d '\\s'"),
        ("a\tb\n1\tx,y\n", "--delimiter '\\t'"),
        ("a\tb\n1\tx,y\n", "-t -d ,"),
        ("a,b\n1,'x,y'\n", '-q "\'"'),
        ("1;x,y\n", "-s names -d ';'"),
    ],
)
def test_dialect_arguments(sh, text, options):
    sh.write("t.csv", text)
    sh.write("names", "a;b\n")
    sh(f"csv2hive {options} t.csv")
    assert (columns(sh), rows(sh)) == (["`a` int", "`b` string"], [["1", "x,y"]])


def test_the_names_may_end_in_sh(sh):
    assert sh("csv2schema.sh --version").startswith("csv2schema (riffle) ")
    assert "Usage: csv2schema CSV_FILE [WORK_DIR]" in sh("csv2schema.sh -h")
    sh.fails("csv2schema.sh", "name one CSV file", status=2)


@pytest.mark.parametrize(
    ("first", "schema", "choice"),
    [
        ("1,Oslo", "id int,\ntown string", "for data"),
        ("1,東京", "column1 string,\ncolumn2 string", "for data"),
        ("id,Oslo", "id string,\ntown string", "for data"),
        ("ID,home town", "id string,\nhome_town string", "has the schema's names"),
        ("number,place", "id int,\ntown string", "misfits"),
    ],
)
def test_schema2hive_decides_whether_there_is_a_header(sh, first, schema, choice):
    sh.write("t.csv", f"{first}\n2,Lima\n")
    sh.write("t.schema", schema)
    sh("schema2hive t.csv", notes=[choice])
    assert len(rows(sh)) == (2 if choice == "for data" else 1)


def test_a_schema_may_be_edited_freely(sh):
    sh.write("t.csv", "127;1,5;31.01.2024;é;145.391881;007\n")
    sh.write(
        "t.schema",
        "\ufeff\tid TINYINT,\r\n\r\nnet weight Decimal( 3, 2 ),\r\n"
        "`a;b` date comment 'it\\'s, ;',\r\ncomment varchar(1),\r\nID float,\r\nn bigint,\r\n",
    )
    sh("schema2hive --no-header t.csv", notes=["a float would round values such as"])
    assert columns(sh) == [
        "`id` tinyint",
        "`net_weight` decimal(3,2) COMMENT 'net weight'",
        "`a_b` date COMMENT 'it\\'s, \\073'",
        "`comment` varchar(1)",
        "`ID_2` double COMMENT 'ID'",
        "`n` bigint",
    ]
    assert rows(sh) == [["127", "1.5", "2024-01-31", "é", "145.391881", "7"]]


@pytest.mark.parametrize(
    ("kind", "value"),
    [
        ("tinyint", "128"),
        ("int", "2147483648"),
        ("int", "1.5"),
        ("bigint", "-9223372036854775809"),
        ("decimal", "1.5"),
        ("decimal(3,2)", "10"),
        ("decimal(9,3)", "1,234"),
        ("double", "0.12345678901234567891"),
        ("float", "9007199254740993"),
        ("boolean", "yes"),
        ("date", "2024-02-30"),
        ("date", "2024-01-31 10:00"),
        ("varchar(2)", "abc"),
    ],
)
def test_a_value_is_never_cut_to_fit_its_declared_type(sh, kind, value):
    sh.write("t.csv", f"x|{value}\n")
    sh.write("t.schema", f"a string,\nb {kind}\n")
    sh.fails("schema2hive --no-header -d '|' t.csv", 'line 1, column "b"', value)
    assert sh.files() == ["t.csv", "t.schema"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("b", "line 2"),
        ("b int); DROP TABLE x; --", "line 2"),
        ("b array<int>", "line 2"),
        ("b strng", "Use one of"),
        ("b decimal(39,0)", "38 digits"),
        ("b varchar", "varchar(N)"),
        ("", "has 1 column, and t.csv has 2"),
    ],
)
def test_a_faulty_schema_is_refused(sh, line, message):
    sh.write("t.csv", "1,2\n")
    sh.write("t.schema", f"a int,\n{line}\n")
    sh.fails("schema2hive --no-header t.csv", "t.schema", message)


def test_csv2hive_leaves_an_edited_schema_alone(sh):
    sh.write("t.csv", "a\n1\n")
    sh.write("t.schema", "mine bigint\n")
    sh("csv2hive t.csv", notes=["left t.schema as it is"])
    assert (sh.read("t.schema"), columns(sh)) == ("mine bigint\n", ["`a` int"])


def test_both_tables_are_created_in_turn(sh):
    install(sh, "hive")
    sh("csv2hive --create --parquet-create --parquet-db-name p --parquet-table-suffix _2 t.csv")
    assert [call[-1] for call in calls(sh)] == [f"{sh.folder}/t.hql", f"{sh.folder}/t.parquet"]
    assert "STORED AS PARQUET" in sh.read("t.parquet")
    assert "RENAME TO `p`.`t_2`" in sh.read("t.parquet")


def test_statements_never_replace_a_parquet_file(sh):
    sh.write("t.csv", "a\n1\n")
    sh("csv2hive --parquet-table-name p t.csv; csv2hive --parquet-table-name q t.csv")
    sh.write("t.parquet", "PAR1 data")
    sh.fails("csv2hive --parquet-table-name p t.csv", "t.parquet is a Parquet file")
    assert sh.read("t.parquet") == "PAR1 data"


def test_a_url_runs_the_statements_through_beeline(sh):
    install(sh, "hive", "beeline")
    sh.fails("csv2hive.sh --create --url localhost t.csv", "JDBC", status=2)
    sh("csv2hive.sh --create --url jdbc:hive2://localhost:10000 t.csv")
    assert [call[:3] for call in calls(sh)] == [["beeline", "-u", "jdbc:hive2://localhost:10000"]]


def test_hive_4_without_a_server_is_a_failure(sh):
    install(sh, "hive")
    sh.fails("THEN='echo No current connection >&2' csv2hive --create t.csv", "--url")
