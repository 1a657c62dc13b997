"""Users' files, as they are really saved."""

import csv
import io
from itertools import pairwise

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_milie.reading import parts
from spacy_milie.reading.documents import Document, Fault, ReadOptions, read_lines
from spacy_milie.reading.markdown import read_markdown
from spacy_milie.reading.records import read_csv
from spacy_milie.reading.sources import find_sources, read_sources
from spacy_milie.words import find_words


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def read(name, content, **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        options = ReadOptions(**options)
        items = read_sources(find_sources([name], options), options)
        return [str(item) if isinstance(item, Fault) else item[:2] for item in items]

    return read


@pytest.mark.parametrize(
    "content",
    [
        'id,text\n7,"Zoë left, at last."\n',
        '\ufeffID;" Text"\r\n\r\n;\r\n7;Zoë left, at last.\r\n',
        'Export of texts\n\nsep=,\ntext, id,\n"Zoë left, at last.", 7,\n',
        "id|text\r7|Zoë left, at last.\r",
        "id\ttext\r\n7\tZoë left, at last.\r\nid\ttext\r\n".encode("utf-16"),
    ],
)
def test_a_table_however_it_was_saved(read, content):
    assert read("a.CSV", content) == [("7", "Zoë left, at last.")]


def test_a_bad_row_is_named_and_the_rest_is_read(read):
    content = b'id,text\n1,"Two\nlines"\n2,"Open\n3,Fine\n4,a,b\n5,Zo\xeb\n6\n7,"Last"\n'
    found = read("a.csv", content)
    assert [item[0] if isinstance(item, tuple) else item.split(" ")[0] for item in found] == [
        *("1", "a.csv:4:", "3", "a.csv:6:", "a.csv:7:", "a.csv:8:", "7")
    ]
    assert "--encoding" in found[4]
    assert read("a.csv", content, encoding="windows-1252")[4] == ("5", "Zoë")


def test_a_missing_column_names_the_option(read):
    assert "--text-key" in read("a.csv", "id,body\n1,Hi\n")[0]
    assert "--id-key" in read("a.csv", "text\nHi\n", id_key="url")[0]
    assert "2 fields are named" in read("a.csv", "text,text\nHi,Ho\n")[0]


def test_tables_that_could_be_misread(read):
    assert "no column 'text'" in read("a.csv", "id,body,kind\n1,Jo left.,text\n2,Al won.,text\n")[0]
    assert "4 cells" in read("a.csv", "id,text,note\n1,Jo lied, Al says,\n2,Hi,\n")[0]
    assert read("a.csv", "text,id\nHi,1,\nHo,2,\n") == [("1", "Hi"), ("2", "Ho")]
    assert read("a.tsv", 'id\ttext\n1\t"We won.\n2\tIt is over."\n') == [
        ("1", '"We won.'),
        ("2", 'It is over."'),
    ]


def test_tsv_with_no_quoting_and_one_column(read):
    assert read("a.tsv", 'id\ttext\n1\t"Go," Jo said.\n') == [("1", '"Go," Jo said.')]
    assert read("a.csv", "text\nJo left, at last.\n") == [("a.csv:2", "Jo left, at last.")]


def test_json_lines(read):
    content = (
        '{"Body": "Hi", "id": 0}\n\n[1]\n{"body": null}\n{"bo\n{"body": "\\ud800"}\n{"body": "Ho"}'
    )
    found = read("a.jsonl", content, text_key="body")
    assert (found[0], found[-1]) == (("0", "Hi"), ("a.jsonl:7", "Ho"))
    assert [fault.split(":")[1] for fault in found[1:-2]] == ["3", "4", "5"]
    assert found[-2] == ("a.jsonl:6", "\ufffd")


def test_parquet(read):
    pq.write_table(pa.table({"ID": [1, 2], "text": ["Hi", None]}), file := io.BytesIO())
    assert read("a.parquet", file.getvalue()) == [
        ("1", "Hi"),
        "a.parquet:2: 'text' is not text but None",
    ]


@pytest.mark.parametrize("name", ["a.parquet", "a.spacy", "a.txt", "a.pdf"])
def test_a_file_that_is_something_else_is_a_fault(read, name):
    (fault,) = read(name, b"%PDF\xff\x00\x00\x01")
    assert fault.startswith(name)


@pytest.mark.parametrize(
    ("content", "expected"), [('\n{"text": "Hi"}\n', "Hi"), ("{Hi} there\r\n", "{Hi} there\r\n")]
)
def test_standard_input_is_json_lines_or_text(monkeypatch, content, expected):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(content.encode())))
    (document,) = read_sources(find_sources(["-"], ReadOptions()), ReadOptions())
    assert document.text == expected


def test_sources(tmp_path):
    for name in ("b.txt", "in/a.md", "out.csv", "photo.png", ".git/c.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    text = "Bees make honey. " * 50
    found = find_sources([tmp_path, text], ReadOptions(), [tmp_path / "out.csv"])
    assert found == [tmp_path / "b.txt", tmp_path / "in/a.md", text]
    for mistyped in ("nwes/", "my report.txt", "nwes"):
        with pytest.raises(FileNotFoundError):
            find_sources([mistyped], ReadOptions())
    with pytest.raises(ValueError, match="both an input and the output"):
        find_sources([tmp_path / "out.csv"], ReadOptions(), [tmp_path / "out.csv"])


@given(st.text("aĊ他\r\n\u2028🙂"), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_lines_lose_nothing(text, encoding):
    lines = list(read_lines(io.BytesIO(text.encode(encoding)), "utf-8"))
    assert lines == io.StringIO(text, newline="").readlines()


@given(st.lists(st.text('a ,;"\n\t他').map("a{}".format), max_size=5), st.sampled_from(",;\t|"))
def test_csv_gives_back_what_was_written(texts, separator):
    csv.writer(file := io.StringIO(newline=""), delimiter=separator).writerows(
        [("id", "text"), *enumerate(texts)]
    )
    file.seek(0)
    assert [document.text for document in read_csv(file, "a", ReadOptions())] == texts


def test_markdown_gives_prose_with_offsets_into_the_source():
    source = (
        "---\r\ntitle: x\r\n---\r\n# Sold\r\n"
        "Jo **Lund** ran [the mill](http://a.b/c.d). ![map](m.png)It\r\n"
        "~~burned~~grew.\r\n\r\n> It leaks.\r\n\r\n1. AT&amp;T\r\n\r\n"
        "```\r\ncode\r\n```\r\n<p>Al <b>left</b></p><!-- no -->"
    )
    prose = read_markdown(source)
    blocks = [block.strip() for block in prose.text.split("\n\n") if block.strip()]
    assert blocks == ["Sold", "Jo Lund ran the mill. It\ngrew.", "> It leaks.", "- AT&T", "Al left"]
    start = prose.text.index("Jo")
    located = prose.locate([(start, start + len("Jo Lund ran the mill."))])
    assert [source[a:b] for a, b in located] == ["Jo", "Lund", "ran", "the mill", "."]
    assert source[located[-1][0] - 1] == ")"


@pytest.mark.parametrize(
    ("source", "prose", "located"),
    [
        ("Caf&eacute; au", "Café au", ["Caf&eacute; au"]),
        ("| h |\n|-|\n| a\\|b c |", "a|b c", ["a", "|b c"]),
        ("`a\nb` c", "a b c", ["a\nb", "c"]),
        ("10<sup>6</sup> a<BR>b<DEL class='x'>no</DEL>", "10^6 a\nb", ["10<", "6", "a", "b"]),
        ("<blockquote>\n<p>It leaks</p></blockquote>", "> It leaks", ["It leaks"]),
    ],
)
def test_markdown_with_other_spellings(source, prose, located):
    found = read_markdown(source)
    start = found.text.index(prose) + 2 * prose.startswith(">")
    ranges = found.locate([(start, len(found.text.rstrip(" >\n")))])
    assert [source[a:b] for a, b in ranges] == located


PIECES = [
    "Jo left. ",
    "word ",
    "\r\n",
    "\n\n",
    "**so** ",
    "[a b](c) ",
    "`d` ",
    "\n- ",
    "\n> ",
    "他。",
]


@given(st.lists(st.sampled_from(PIECES), max_size=60).map("".join), st.booleans())
def test_parts_cover_the_original_and_point_into_it(text, is_markdown):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(parts, "LONGEST_PART", 40)
        cut = [
            part.prose for part in parts.cut_parts(Document("a", text, is_markdown), verbatim=False)
        ]
    assert "".join(prose.original for prose in cut) == text
    for prose in cut:
        assert len(prose.text) <= 40
        for start, end in find_words(prose.text):
            if (word := prose.text[start:end]).isalpha():
                assert "".join(text[a:b] for a, b in prose.locate([(start, end)])) == word


def test_a_long_text_is_not_cut_inside_a_quotation_or_a_list():
    block = 'Lund said: "The dam leaks. The owner knew."\n\n'
    block += "Jo denies that:\n\n- It sank.\n\n- It burned.\n\n"
    text = block * 1500
    texts = [part.prose.text for part in parts.cut_parts(Document("a", text), verbatim=False)]
    assert len(texts) > 3
    assert all(second.startswith(("Lund", "Jo")) for _, second in pairwise(texts))
