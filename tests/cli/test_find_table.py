"""The table that a person sees: what stands above and below it, and what is never left out."""

import json

import openpyxl
import pytest
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.table import Table

CLEAN = "Supplier,Day,Net\nAcme,2024-02-03,102\nBolt,2024-02-08,202\n"
HEADER, RECORDS = CLEAN.split("\n", 1)
SUMMARY = "\nArea,Count,Net,VAT\nNorth,2,304,60\n"
LONG = "Supplier,Day,Net\n" + f"{'Acme' * 50},2024-02-03,2\n" * 5200


def workbook(rows, merges=()):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cells in merges:
        book.active.merge_cells(cells)
    return book


def cells(text):
    return [
        [int(cell) if cell.isdigit() else cell or None for cell in line.split(",")]
        for line in text.splitlines()
    ]


@pytest.fixture(params=["a.csv", "a.xlsx"])
def saved(request, sh):
    """Saves lines of CSV as text or as a sheet, and returns the file's name."""

    def save(text):
        if request.param == "a.csv":
            sh.write("a.csv", text)
        else:
            workbook(cells(text)).save(sh.folder / "a.xlsx")
        return request.param

    return save


@pytest.mark.parametrize(
    "text",
    [
        "Account,12345678\nCurrency,GBP\n\n" + CLEAN,
        "Report:,Aged debt,2024\n" + CLEAN,
        "Probe,A7\nGain,50\n\n" + CLEAN,
        pytest.param("##a=1\n" * 500 + CLEAN, id="comments"),
        "#a,b,c\n" + CLEAN,
        f"#Version: 1\n#Fields: Supplier Day Net\n{RECORDS}".replace(" Day ", ",Day,"),
        f"{HEADER}\n--,---,---\n{RECORDS}",
        CLEAN.replace("Bolt", f"{HEADER}\nBolt"),
        CLEAN + "Total,,304\n",
        CLEAN + "----,----,----\nGrand total:,,304\nUnaudited\n",
        CLEAN + "\nSource: the ledger\n",
    ],
)
def test_what_is_no_record_is_skipped_and_guarded(sh, saved, text):
    name = saved(text)
    assert sh(f"riffle convert {name} --report r.json", notes=["skipped"]) == CLEAN
    assert json.loads(sh.read("r.json"))["skipped"] > 0
    sh.fails(f"riffle sort {name} -k Net -o {name}", "skipped lines", "--overwrite")


@pytest.mark.parametrize(
    "text",
    [
        CLEAN + "Total,2024-02-13,304\n",
        "Supplier,Net\nAcme,102\nBolt,202\nTotal,9\n",
        "country,2022,2023\nPeru,5,6\nChad,1,2\n",
        "0,1,2\n5,6,7\n",
        "#id,name\n#1,Ada\n#2,Bob\n3,Cy\n4,Di\n",
        "a,b\nx,y\na,b\n",
        "id,name\n1,Ada\n2,Bob\n3,\n",
        "n\n1\n2\nTotal\n",
        "city,\nElm,NA\nDee,1\nFir,1\n",
    ],
)
def test_records_stay(sh, saved, text):
    assert sh(f"riffle convert {saved(text)}") == text


def test_two_tables_are_a_question_whose_answers_work(sh, saved):
    name = saved("Invoices\n" + CLEAN + "Total,,304\n" + SUMMARY)
    first, second = ("2:4", "7:8") if name == "a.csv" else ("A2:C4", "A7:D8")
    sh.fails(f"riffle convert {name}", f"--range {first} or --range {second}")
    assert sh(f"riffle convert {name} --range {first}") == CLEAN
    assert sh(f"riffle convert {name} --range {second}") == SUMMARY[1:]
    assert json.loads(sh(f"riffle sniff {name} --quiet"))["columns"][:3] == HEADER.split(",")


@pytest.mark.parametrize(
    "text",
    [
        "name,city\nAnn,Oslo\nBob,Lima\n\nproduct,colour\nHat,Red\nCap,Blue\n",
        "Name,City\nAnn,Oslo\nBob,Lima\n\nProduct,Colour\nHat,Red\nCap,Blue\n",
        "name,city\nann,oslo\nbob,lima\n\nproduct,colour\nhat,red\ncap,blue\n",
        "NAVN,BY\nAnn,Oslo\nBob,Lima\n\nVARE,FARGE\nHatt,Gul\nLue,Brun\n",
        "Navn,By,Gate\nAnn,Oslo,Vika\nBob,Lima,Sol\n\nVare,Navn,By\nHatt,Kim,Bergen\nLue,Jo,Hamar\n",
    ],
)
def test_two_tables_of_text_that_are_equally_wide(sh, saved, text):
    sh.fails(f"riffle convert {saved(text)}", "2 tables")


@pytest.mark.parametrize(
    "text",
    [
        "name,city\nAnn,Oslo\nBob,Lima\n\nCid,Rome\nDee,Bonn\n",
        "name,city\nAnn,Oslo\nBob,Lima\n\ncid,rome\ndee,bonn\n",
        "Name,Team\nAnn,Oslo\nBob,Lima\n\nCid Price,Rome\nDee,Bonn\n",
        "field,meaning\nnm,first name\nid,order number\n\ncity,home town\nzip,postal code\n",
    ],
)
def test_an_empty_row_among_records_of_text_makes_no_second_table(sh, saved, text):
    assert sh(f"riffle convert {saved(text)} --quiet") == text.replace("\n\n", "\n")


def test_a_second_table_is_found_far_down_the_head(sh, saved):
    sh.fails(f"riffle check {saved(CLEAN + RECORDS * 600 + SUMMARY)}", "2 tables")


def test_named_subtotals_do_not_hide_the_closing_total(sh, saved):
    records = (
        "Area,Rep,Sales\nNorth,Ann,10\nNorth,Bob,20\nNorth Total,,30\nSouth,Cy,5\nSouth,Di,7\n"
    )
    name = saved(records + "South Total,,12\nGrand Total,,42\n")
    assert sh(f"riffle convert {name}", notes=['such as "North Total", stay']) == records
    total = f"riffle group {name} --agg 'all = sum(Sales)' --quiet"
    sh.fails(total, '"North Total"', "--where", "--keep-footer")
    sh.fails(f"riffle stats {name} --quiet", '"North Total"')
    assert sh(f"{total} --where 'Rep is not empty'") == "all\n42\n"
    assert sh(f"{total} --keep-footer") == "all\n126\n"
    sh.fails(f"{total} --where 'Sales > 0'", '"North Total"')
    sh.fails(f"riffle stats {name} --quiet --where 'Sales > 15'", '"North Total"')
    assert sh(f"{total} --where \"Area != 'North Total'\"") == "all\n42\n"
    assert sh(f"{total} --where \"Area = 'South'\"") == "all\n12\n"


def test_a_subtotal_that_lacks_nothing_is_known_by_one_that_adds_up(sh, saved):
    name = saved("Item,Net\nNut,1\nBolt,2\nParts total,3\nSaw,4\nTools total,4\nOil,5\nTotal,16\n")
    total = f"riffle group {name} --agg 'all = sum(Net)' --quiet"
    sh.fails(f"{total} --where 'Net = 4'", '"Tools total"')
    assert sh(f"{total} --where \"not Item ~ 'total'\"") == "all\n12\n"


def test_a_subtotal_below_the_head_is_not_counted_twice(sh, saved):
    name = saved(LONG + "Acme total,,10400\n" + RECORDS)
    total = f"riffle group {name} --agg 'all = sum(Net)'"
    sh.fails(total, '"Acme total"', "5202")
    assert sh(f"{total} --where 'Day is not empty'") == "all\n10704\n"
    name = saved(LONG + "Total Gas,2024-02-09,1\nAcme,,5\n" + RECORDS)
    assert sh(total) == "all\n10710\n"


def test_a_total_that_does_not_add_up_is_a_question(sh, saved):
    text = CLEAN + "Total,,999\n"
    name = saved(text)
    sh.fails(f"riffle convert {name}", "--skip-last 1", "--keep-footer")
    assert sh(f"riffle convert {name} --skip-last 1") == CLEAN
    assert sh(f"riffle convert {name} --keep-footer") == text


def test_the_footer_of_a_long_table(sh, saved):
    name = saved(LONG + "Total,,7\n\nSource: the ledger\n")
    assert sh(f"riffle check {name}", notes=["skipped 2 rows"]) == "5200\n"


@pytest.mark.parametrize("how", ["a.csv --block-size 100", "--block-size 999 < a.csv", "< a.csv"])
def test_the_end_is_judged_alike_however_it_is_read(sh, how):
    sh.write("a.csv", LONG + "\nAcme,,\nBolt,2024-02-08,1\nTotal,,7\n" + "Legal text\n" * 30)
    assert sh(f"riffle check {how}", notes=["skipped 31 rows"]) == "5202\n"


def test_a_long_table_whose_total_lacks_nothing(sh):
    table = LONG.replace(",Day", "").replace(",2024-02-03", "") + "Acme,2\n" * 9000
    assert sh("riffle check", table + "Total,3\n") == "14201\n"
    sh.fails("riffle check", "too long", "--skip-last 1", stdin=table + "Total,28400\n")


def test_a_first_row_that_is_data(sh, saved):
    name = saved(RECORDS)
    assert sh(f"riffle convert {name}", notes=["--header"]) == RECORDS
    assert sh(f"riffle check {name} --header") == "1\n"
    assert sh(f"riffle convert {name} -o b.xlsx -q && riffle convert b.xlsx -q") == RECORDS
    sh.write("b.csv", CLEAN)
    sh.fails(f"riffle concat b.csv {name}", name, "--header")


def test_a_header_of_two_rows(sh, saved):
    name = saved("Sales\n\nRep,Q1,,Q2,\n,Net,Tax,Net,Tax\nAnn,1,2,3,4\n")
    joined = "Rep,Q1 Net,Q1 Tax,Q2 Net,Q2 Tax\nAnn,1,2,3,4\n"
    assert sh(f"riffle convert {name}", notes=["joined 2"]) == joined
    name = saved("Time,Heat\ns,K\n1,300\n")
    assert sh(f"riffle convert {name} --header-rows 2") == "Time s,Heat K\n1,300\n"


@pytest.mark.parametrize("blocks", ["", "--block-size 1"])
def test_fill_down(sh, saved, blocks):
    name = saved("Area,Rep,n\nNorth,Ann,1\n,Bo,\nSouth,,3\n,Di,4\n")
    filled = "Area,Rep,n\nNorth,Ann,1\nNorth,Bo,1\nSouth,,3\nSouth,Di,4\n"
    assert sh(f"riffle convert {name} --fill-down area,n {blocks}") == filled


def test_several_comment_prefixes(sh, saved):
    name = saved(CLEAN.replace("Bolt", "// old\n% older\nBolt"))
    assert sh(f"riffle convert {name} --comment // --comment %") == CLEAN


def test_a_log_that_lists_its_fields(sh):
    top = "#Software: IIS\n#Fields: date uri agent\n"
    log = f"{top}2024-01-31 /a x;y,z\n{top}2024-02-01 /b x;y,z\n"
    assert sh("riffle convert --select uri", log, notes=["#Fields"]) == "uri\n/a\n/b\n"


def test_comments_longer_than_the_head(sh):
    table = "#CHROM\tPOS\nc1\t900\nc1\t80\n"
    assert sh("riffle concat", f"##{'x' * 500}\n" * 2500 + table, notes=["2,500"]) == table


def test_joined_files_keep_their_boms(sh):
    part = '\ufeff"id",n\n1,2\n'
    assert sh("riffle check", part * 3, notes=["header"]) == "3\n"


def test_merged_text_fills_its_rows_and_a_number_does_not(sh):
    rows = [["Area", "Rep", "Pay"], ["North", "Ann", 10], [None, "Bo", None], [None, "Cy", 5]]
    workbook(rows, ["A2:A3", "C2:C3"]).save(sh.folder / "a.xlsx")
    assert sh("riffle convert a.xlsx") == "Area,Rep,Pay\nNorth,Ann,10\nNorth,Bo,\n,Cy,5\n"
    assert sh("riffle convert a.xlsx --no-header").splitlines()[2] == ",Bo,"


def test_named_tables_and_ranges(sh):
    book = workbook(cells("sku,qty,,area,n\na,1,,N,7\nb,2,,Total,7\n"))
    book.active.title = "Bo's"
    book.active.add_table(Table(displayName="Areas", ref="D1:E3", totalsRowCount=1))
    # openpyxl 3.0 keeps them in a list.
    define = getattr(book.defined_names, "add", None) or book.defined_names.append
    define(DefinedName("Stock", attr_text="'Bo''s'!$A$1:$B$3"))
    book.create_sheet("Cover", 0).append(["Report"])
    book.save(sh.folder / "a.xlsx")
    assert sh("riffle convert a.xlsx --table areas") == "area,n\nN,7\n"
    assert sh("riffle convert a.xlsx --table Stock") == "sku,qty\na,1\nb,2\n"
    sh.fails("riffle convert a.xlsx --table Stok", "Stock", "Areas", status=2)
    sh.fails("riffle convert a.xlsx --table Stock -o a.xlsx", "outside the range")


def test_choosing_sheets(sh):
    book = workbook([["key"], ["x"]])
    book.active.sheet_state = "hidden"
    for name, value in [("May", 5), ("June", 6)]:
        sheet = book.create_sheet(name)
        sheet.append(["n"])
        sheet.append([value])
    book.active = 1
    book.save(sh.folder / "a.xlsx")
    assert sh("riffle convert a.xlsx", notes=["June"]) == "n\n5\n"
    assert sh("riffle convert a.xlsx --sheet june --sheet 2") == "n\n6\n5\n"
    sh.fails("riffle sort a.xlsx -k key --quiet", '"Sheet", "June"', status=2)


def test_a_split_appends_records_that_look_like_a_footer(sh):
    sh.write("a.csv", "who,g,n\nAnn,1,1\nBo,1,2\nTotal,2,3\nCy,1,4\n")
    sh("riffle split a.csv --by g --drop g -o 'p/{g}.csv'")
    sh.write("b.csv", "who,g,n\nAnn,1,1\nBo,1,2\nTotal,1,3\nCy,2,4\n")
    sh("riffle split b.csv --by g --drop g -o 'p/{g}.csv' --append")
    assert sh.read("p/1.csv").endswith("Bo,2\nTotal,3\n")


@pytest.mark.parametrize(
    "options", ["--range 9:1", "--range A1:C3", "--range 1:3 --skip 1", "--header --no-header"]
)
def test_options_that_make_no_sense(sh, options):
    sh.fails(f"riffle convert {options}", options.split()[0], status=2, stdin=CLEAN)


@pytest.mark.parametrize("table", [CLEAN, LONG], ids=["short", "long"])
def test_records_are_not_appended_below_a_total(sh, table):
    sh.write("a.csv", table + "Total,,304\n")
    sh.fails("riffle concat -o a.csv --append", "ends in a total", stdin=CLEAN)
    sh("riffle concat -o a.csv --append --keep-footer", CLEAN)
    assert sh.read("a.csv").endswith("Total,,304\n" + RECORDS)


def test_a_record_with_a_field_too_many_does_not_make_two_tables(sh):
    sh.write("a.csv", "k,v\n1,a\n2,a,b\n3,c\n\nx,c\n4,d\n5,e\n")
    done = sh.fails("riffle convert a.csv --rejects bad.csv", "1 bad record", status=3)
    assert done.out == "k,v\n1,a\n3,c\nx,c\n4,d\n5,e\n"
