"""CSV files in other charsets than UTF-8. Python's codecs write the files and the right replies."""

import random

import pytest

from shapes import box, feature, polygon
from test_csv import NOTES, line_of
from test_csv_reading import layers, send  # noqa: F401 (a fixture)


@pytest.mark.parametrize(
    "codec, mark, declared, label",
    [
        ("utf-16-le", "\ufeff", None, "東京"),
        ("utf-16-be", "\ufeff", "utf-8", "Łódź"),
        ("utf-32-le", "\ufeff", None, "Côte"),
        ("utf-16-be", "", "UTF-16BE", "東京"),
        ("utf-8", "\ufeff", "windows-1252", "東京"),
        ("cp1252", "", "windows-1252", "Côte"),
        ("iso8859-2", "", '"ISO-8859-2"', "Łódź"),
        ("cp932", "", "Shift_JIS", "東京"),
        ("iso2022-jp", "", "iso-2022-jp", "東京"),
    ],
)
@pytest.mark.parametrize("separator", "\t|")
def test_a_file_of_many_slices_comes_back_in_its_own_charset(server, codec, mark, declared, label, separator):
    """Some characters of the notes have the bytes of a bar, a quote or a line end."""
    chance = random.Random(codec)
    notes = [
        note
        for note in [*NOTES, "ポ表あ", "\u0a0d\u220a😀", label]
        if note.encode(codec, "ignore").decode(codec) == note
    ]
    x = ["Côte", "Łódź", "東京"].index(label) + 0.5
    rows = [([label, "x", "y"], "region_name")]
    rows += [([chance.choice(notes), *chance.choice([(x, 0.5), (x, 9)])], None) for _ in range(30_000)]
    lines = [(line_of(row, separator), name or (label if row[2] < 1 else "")) for row, name in rows]
    body = (mark + "".join(f"{line}\r\n" for line, _ in lines)).encode(codec)
    reply = send(server, body, "", "labels", declared)
    assert reply.body == (mark + "".join(f"{line}{separator}{name}\r\n" for line, name in lines)).encode(
        codec
    )
    assert reply.headers["Trigon-Warnings"] is None
    assert reply.headers.get_content_charset() == (None if mark else declared.strip('"').lower())
    fault = f"{label}{separator}1x{separator}1".encode(codec)
    problem = send(server, body + fault, "", "labels", declared).problem(400)
    assert problem["line"] == body.decode(codec).count("\n") + 1 and "`1x` in column `x`" in problem["detail"]


def test_a_header_is_read_and_quoted_in_its_charset(server):
    body = "sep=;\r\nLänge;Breite\r\n4°50′24″;45,76\r\n".encode("utf-16")
    reply = send(server, body, "x_column=L%C3%A4nge&y_column=Breite")
    assert reply.body.decode("utf-16").endswith(";France\r\n")
    assert "`Länge;Breite`" in send(server, body).problem(400)["detail"]


def test_a_utf16_file_larger_than_the_budget_is_tagged(start):
    server = start("--max-memory", "16M")
    server.put("/v1/layers/world", feature(polygon(box(0, 0, 2, 2)), name="é")).json(201)
    row = "1\t1\t" + "n" * 200
    reply = send(server, ("x\ty\tn\r\n" + f"{row}\r\n" * 100_000).encode("utf-16"))
    assert reply.body == ("x\ty\tn\tregion_name\r\n" + f"{row}\té\r\n" * 100_000).encode("utf-16")


@pytest.mark.parametrize(
    "charset, note, x, cell, warning",
    [
        ("windows-1252", b"\xe9\x81", 0.5, b"C\xf4te", None),
        ("windows-1252", b"\xe9", 1.5, b"?\xf3d?", "lost_characters"),
        (None, b"\xe9", 0.5, "Côte".encode(), "mixed_encodings"),
        ("utf-8", b"\xe9", 0.5, "Côte".encode(), "mixed_encodings"),
        (None, b"\xe9", 9, b"", None),
        (None, "é".encode(), 0.5, "Côte".encode(), None),
        *(
            (name, b"e", 0.5, "Côte".encode(), "unknown_charset")
            for name in ["binary", "ascii//TRANSLIT", "IBM037"]
        ),
    ],
)
def test_text_that_may_not_read_as_it_should_gets_a_warning(server, charset, note, x, cell, warning):
    row = b"%s,%r,0.5" % (note, x)
    reply = send(server, b"n,x,y\n" + row, "", "labels", charset)
    assert (reply.body, reply.headers["Trigon-Warnings"]) == (
        b"n,x,y,region_name\n%s,%s" % (row, cell),
        warning,
    )


def test_rows_split_in_place_read_as_those_that_libcsv_parses(server):
    """Every row of a file with a charset goes through libcsv."""
    chance, statuses = random.Random(1), []
    cells = ["1", "45.5", '"2"', '" 3 "', ' "4" ', "", '""', " ", "\t", '"a,b"', '"a""b"', 'a"', '"', '"\n"']
    for _ in range(600):
        rows = [",".join(chance.choices(cells, k=chance.randint(1, 4))) for _ in range(2)]
        body = "n,x,y\n1,5,45\n" + chance.choice(["\n", "\r", "\r\n"]).join(rows)
        plain, converted = (send(server, body, "nearest=99", charset=name) for name in (None, "latin1"))
        assert (plain.status, plain.body) == (converted.status, converted.body), body
        statuses.append(plain.status)
    assert 100 < statuses.count(200) < 550
