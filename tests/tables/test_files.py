import io
import json
import subprocess
import sys
from fractions import Fraction

import openpyxl
import pytest

from nestsym.errors import InputError
from nestsym.experiments import rca_matrix
from nestsym.reading.tables import TableOptions, read_table

NAMED = (("a", "b"), ("x", "y", "z"), [[1, 0, 2], [0, 3, 4]])
UNNAMED = (("1", "2"), ("1", "2", "3"), NAMED[2])
TRADE = (("NA", "de"), ("0011", "0012"), [[5, 7], [0, 9]])


@pytest.fixture
def read(tmp_path):
    def read_text(text, square=False, **options):
        path = tmp_path / "table.csv"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_table(path, TableOptions(**options), square=square)

    return read_text


def content(table):
    return table.rows, table.columns, table.fractions()


@pytest.mark.parametrize(
    "text",
    [
        ",x,y,z\na,1,0,2\nb,0,3,4\n",
        '\ufeff"","x","y","z"\r\n"a","1","0","2"\r\n"b","0","3","4"',
        "species;x;y;z\ra;1,0;0;2\rb;0;3;4,00\r",
        "whatever\tx\ty\tz\t\na\t1\t0\t2\t\nb\t0\t3\t4\t\n\t\t\t\t\n",
        '"x" "y" "z"\n"a" 1 0 2\n"b" 0 3 4\n',
        "    x   y   z\na   1   0   2 \nb   0   3   4\n",
        "sep=|\n|x|y|z\na|1|0|2\nb|0|3|4\n",
        "Visits, by plant\n\n, x, y, z\na, 1, 0, 2\n  \nb, 0, 3, 4\n\nSource: notebook 2\n",
        "Visits,,,\n,x,y,z\na,1e0,0,4/2\nb,0.0,+3,４\n",
        "Exported:,today\nBy:,me\n,x,y,z\na,1,0,2\nb,0,3,4\n",
        "# made by a script, version 2, of 3, or 4\n,x,y,z\na,1,0,2\nb,0,3,4\n",
        "```csv\n,x,y,z\na,1,0,2\nb,0,3,4\n```\n",
        ",x,y,z,Total\na,1,0,2,3\nb,0,3,4,7\nTotal,1,3,6,10\n",
        ",x,y,z,Remarks\na,1,0,2,checked\nb,0,3,4,\n",
        "x,plant,y,z\n1,a,0,2\n0,b,3,4\n",
        "x,y,z,\n1,0,2,a\n0,3,4,b\n",
        ',Numbers of flowers,x,y,z\nAbundance",#,9,9,9\na,80,1,0,2\nb,,0,3,4\n',
        "plant,bird,n\na,x,1\nb,y,3\na,z,2\nb,z,4\nb,x,0\n",
        "a,x,1\nb,y,3\na,z,2\nb,z,1\nb,z,3\n",
        "Weight,Target,Source\n1,x,a\n3,y,b\n2,z,a\n4,z,b\n",
        ",p,q,r\n0,a,x,1\n1,b,y,3\n2,a,z,2\n3,b,z,4\n",
    ],
)
def test_every_form_of_one_matrix(read, text):
    assert content(read(text)) == NAMED


@pytest.mark.parametrize("text", ["1,0,2\n0,3,4", "1 0 2\n0 3 4\n", "1.0e+00;0;2\n0;3;4\n"])
def test_a_matrix_without_names(read, text):
    assert content(read(text)) == UNNAMED


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("country,product,value\nNA,0011,5\nNA,0012,7\nde,0012,9\n", {}),
        ("country,0011,0012\nNA,5,7\nde,0,9\n", {}),
        ("year,country,product,value\n96,NA,0011,5\n96,NA,0012,7\n96,de,0012,9\n", {}),
        ("country,product,value,remark\nNA,0011,5,ok\nNA,0012,7,\nde,0012,9,new\nTotal,,21,\n", {}),
        (
            "t,c,p,v\n96,NA,0011,5\n97,fr,0013,1\n96,NA,0012,7\n96,de,0012,9\n",
            {"where": (("T", "96"),)},
        ),
        (
            "v,u,p,c\n5,1,0011,NA\n7,2,0012,NA\n9,3,0012,de\n",
            {"rows": "C", "columns": 3, "values": "v"},
        ),
        (",0011,0012\nNA,5,7\nde,,9\n", {"missing_as_zero": True}),
        ("one,two,three\n,0011,0012\nNA,5,7\nde,0,9\n", {"skip": 1}),
        (",0011,0012\nNA,5,7\nde,0,9\n".encode("utf-16"), {"encoding": "utf-16"}),
    ],
)
def test_labels_stay_text(read, text, options):
    assert content(read(text, **options)) == TRADE


@pytest.mark.parametrize(
    ("text", "rows", "columns"),
    [
        ("x,y\n1,0\n1,1\n", ("1", "2"), ("x", "y")),
        ("a,1,0\nb,1,1\n", ("a", "b"), ("1", "2")),
        (",0,1\n0,1,0\n1,1,1\n", ("0", "1"), ("0", "1")),
        ("id,x,y\n7,1,0\n9,1,1\n", ("7", "9"), ("x", "y")),
        ("site,plants,insects\na,1,0\nb,1,1\n", ("a", "b"), ("plants", "insects")),
        ("plant,pollinator\na,x\nb,x\nb,y\n", ("a", "b"), ("x", "y")),
        ("a,1\nb,1\nb,2\n", ("a", "b"), ("1", "2")),
        ("a,1\n b,1\nb ,2\n", ("a", "b"), ("1", "2")),
        ("Animal Products,Textiles\n1,0\n1,1\n", ("1", "2"), ("Animal Products", "Textiles")),
        ("a x\nb x\nb y\n", ("a", "b"), ("x", "y")),
        ("from,to\n10,2\n9,1\n10,1\n", ("9", "10"), ("1", "2")),
        (",x,y\na,TRUE,FALSE\na,true,True\n", ("a", "a (2)"), ("x", "y")),
        (
            ",Sympetrum frequens,Abundance fly\nAll,1,0\nb,1,1\n",
            ("All", "b"),
            ("Sympetrum frequens", "Abundance fly"),
        ),
        ("from,to\na,e\u0301\nb,\u00e9\nb,y\n", ("a", "b"), ("\u00e9", "y")),
    ],
)
def test_names_are_found(read, text, rows, columns):
    assert content(read(text)) == (rows, columns, [[1, 0], [1, 1]])


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("0.1,1/3,-2e-3", [Fraction(1, 10), Fraction(1, 3), Fraction(-1, 500)]),
        ('"1,234.5","1,000",2', [Fraction(2469, 2), 1000, 2]),
        ("1.234,5;1\u00a0000;0,25", [Fraction(2469, 2), 1000, Fraction(1, 4)]),
        ("1.234,2,3", [Fraction(617, 500), 2, 3]),
        (f"{10**30 + 1},1,1e30", [10**30 + 1, 1, 10**30]),
    ],
)
def test_values_are_exact(read, text, values):
    assert read(text).fractions() == [values]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        (",x,y\n", "no rows of data"),
        (",x,y\na,1,\nb,1,1\n", r"line 2 \(row 'a', column 'y'\) is missing"),
        (',x,y\n"a\nb",1,1\n\nc,NA,1\n', r"line 5 \(row 'c', column 'x'\) is missing"),
        (',x,y\n"a\n\n",1,1\nc,NA,1\n', r"line 5 \(row 'c', column 'x'\) is missing"),
        (",x,y\na,1,1\nb,1,one\nc,1,0\n", "row 'b', column 'y'.*'one' is not a number"),
        (",x,y,z\na,1,1,x\nb,1,1,\n", "row 'a', column 'z'.*'x' is not a number"),
        ("p,q,r,s\n1,0,1,one\n", "'one' is not a number"),
        ("p,q,r,s\n1,0,1,one\n0,1,1,NA\n", "'one' is not a number"),
        ("1,1\n1,inf\n", "row 2, column 2.*not a number"),
        ("1,1\n1,1/0\n", "not a number"),
        ("1,1\n1,2²\n", "not a number"),
        ("1,1\n1,1e999999999\n", "not a number"),
        ("1,1,1\n1,1\n1,0,0\n", "line 2.*column 3 is missing"),
        ("1,1\n1,1,1\n", "line 2.*column 3 is extra"),
        ("1,1,1\n1,1\n", "line 2.*column 3 is missing"),
        ("1,1\n1,1,1\n1,0,1\n1,0,0\n", "line 1.*column 3 is missing"),
        (",x,y\na,1,1\nb\n", "line 3.*column 2 is missing"),
        (",x,y\n,kg,kg\na,1,1\nb,1,0\n", "line 2 has no row name"),
        ('from,to\na,"x\nb,y\n', "line 2: a quotation mark is never closed"),
        ("from,to\na,x\nb,\n", "line 3: its 'to' is missing"),
        ("from,to,weight\na,x,\nb,x,\n", "'weight' is empty"),
        ("1.234;2\n1;1\n", "--decimal"),
        ('"1,234",2\n1,1\n', "--decimal"),
        ("1,5;2.5\n1;1\n", "another decimal mark"),
        ("1,1\n1,2\n2,1\n3,1\n", "--layout"),
        ("0,1,2\n1,1,0\n1,0,0\n", "--header"),
        ("q,1990,1991,1992,1993\na,5,0,2,2\n", "--header"),
        ("Vogel,Frucht\na,x\nb,x\n", "--header"),
        ("p,q,r\n1,1,0\n2,1,1\n3,0,1\n", "--row-names"),
        ("p,q,r,s\na,b,x,1\na,b,y,2\nc,d,x,3\n", "--rows, --columns and --values"),
        ("year,country,product,value\n1,a,x,1\n2,a,x,2\n", "line 3.*--where"),
        ("from,to,weight\na,x,2\na,x,-1\n", "line 3.*negative"),
        (",x,y\na,1,1\nb,1,0\nTotal,5,5\n", "'Total' is not the sum"),
        (",x\né,1\n".encode("cp1252"), "--encoding"),
        (b"PK\x03\x04 cut short", "no spreadsheet"),
    ],
)
def test_faults_and_doubts_are_named(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_options_settle_doubts(read):
    assert read("1.234;2\n1;1\n", decimal=",").fractions()[0] == [1234, 2]
    assert read("1,1\n1,2\n2,1\n3,1\n", layout="long").shape == (3, 2)
    assert read("1,1\n1,2\n2,1\n3,1\n", layout="matrix").shape == (4, 2)
    assert read("0,1,2\n1,1,0\n1,0,0\n", header=True).shape == (2, 3)
    assert read("0,1,2\n1,1,0\n1,0,0\n", header=False).shape == (3, 3)
    assert read("p,q,r\n1,1,0\n2,1,1\n3,0,1\n", row_names=True).shape == (3, 2)


def test_what_was_left_out_or_changed_is_said(read):
    table = read(",Num. of hosts sampled,x\na,40,2\nb,7,0\n").links()
    assert "sampling effort" in table.notes[0]
    assert "Weights were read as links" in table.notes[1]
    assert table.without_empty()[1:] == (("b",), ())
    assert read("1,0\n1,1\n").links().notes == ()
    assert "'a' and 'A'" in read("from,to\na,x\nA,y\n").notes[-1]


def test_a_negative_link_is_named(read):
    with pytest.raises(InputError, match="row 'b', column 'y' is negative"):
        read(",x,y\na,1,1\nb,0,-1\n").links()


@pytest.mark.parametrize(
    "text",
    [
        "0,1,2\n1,0,0\n2,0,-1/2\n",
        "1,2,3\n0,1,2\n1,0,0\n2,0,-.5\n",
        ",c,a,b\na,2,0,1\nb,0,1,0\nc,-0.5,2,0\n",
        "source,target,weight\na,b,1\nc,a,2\na,c,2\nc,c,-1/2\n",
        "1 2 1\n1 3 2\n3 3 -0.5\n2 1 1\n",
        "%%MatrixMarket matrix coordinate real symmetric\n% é\n\n3 3 3\n2 1 1\n3 1 2\n3 3 -5e-1\n",
        "%%MatrixMarket matrix array real symmetric\n3 3\n0\n1\n2\n0\n0\n-0.5\n",
    ],
)
def test_every_form_of_one_graph(read, text):
    assert read(text, square=True).fractions() == [[0, 1, 2], [1, 0, 0], [2, 0, Fraction(-1, 2)]]


def test_an_edge_has_one_weight(read):
    with pytest.raises(InputError, match="both"):
        read("from,to,weight\na,b,1\nb,a,2\n", square=True)


def test_matrix_market(read):
    banner = "%%MatrixMarket matrix "
    assert content(read(banner + "array integer general\n2 3\n1\n0\n0\n3\n2\n4\n")) == UNNAMED
    pattern = banner + "coordinate pattern general\n"
    assert read(pattern + "2 2 1\n2 1\n").fractions() == [[0, 0], [1, 0]]
    assert read(banner + "array real skew-symmetric\n2 2\n3\n").fractions() == [[0, -3], [3, 0]]
    for text, message in [
        (pattern + "2 2 2\n2 1\n", "announces 2 entries"),
        (pattern + "2 2 1\n3 1\n", "line 3: row 3 is not from 1 to 2"),
        (pattern + "9999999999 2 1\n1 1\n", "limit"),
        (banner + "coordinate complex general\n1 1 1\n1 1 0 1\n", "complex"),
    ]:
        with pytest.raises(InputError, match=message):
            read(text)


def test_spreadsheets(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "book.xlsx"
    for row in (["Exports"], [], [None, "0011", 2020], ["NA", 0.1, 7], ["de", 0, True]):
        book.active.append(row)
    book.create_sheet("About").append(["Made for a test"])
    book.save(path)
    assert content(read_table(path)) == (
        ("NA", "de"),
        ("0011", "2020"),
        [[Fraction(1, 10), 7], [0, 1]],
    )

    second = book.create_sheet("Second")
    for row in ([1, 1], [1, "#DIV/0!"]):
        second.append(row)
    book.save(path)
    with pytest.raises(InputError, match="--sheet"):
        read_table(path)
    with pytest.raises(InputError, match=r"sheet row 2.*#DIV/0!"):
        read_table(path, TableOptions(sheet="second", missing_as_zero=True))
    assert read_table(path, TableOptions(sheet=1)).shape == (2, 2)


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"1,0,2\n0,3,4\n")))
    assert content(read_table("-")) == UNNAMED


def test_a_csv_file_loads_no_heavy_library(tmp_path, pytestconfig):
    (tmp_path / "t.csv").write_text("1,0\n1,1\n")
    script = (
        "import sys; from nestsym.reading.tables import read_table; read_table(sys.argv[1]);"
        "sys.exit(bool({'pandas', 'scipy', 'sympy', 'python_calamine'} & set(sys.modules)))"
    )
    command = [sys.executable, "-c", script, tmp_path / "t.csv"]
    assert subprocess.run(command, cwd=pytestconfig.rootpath).returncode == 0


def test_published_tables_have_their_shapes(shared):
    for name, case in json.loads((shared / "cases" / "tables.json").read_text()).items():
        table = read_table(shared / "data" / name)
        if "--rca" in case["options"]:
            table = rca_matrix(table)
            assert len(table.values) == 31_951
        assert list(table.without_empty()[0].shape) == case["shape"], name
