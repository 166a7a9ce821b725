"""Each reader at 10 MB and 100 MB, and the annotated formats beside the conllu package.

Running text comes from the large corpus, and annotated text from a treebank said over again.
Sizes are those of the text before any compression.
"""

import gzip
import json
import sys
import tempfile
import textwrap
import zipfile
from collections.abc import Callable
from functools import cache, partial
from itertools import cycle
from pathlib import Path
from xml.sax.saxutils import escape

import conllu
import polars as pl
from harness import DATA, LARGE, heading, row, seconds

import firth

MEGABYTES = (10, 100)
_WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


def up_to(pieces: list[str], size: int) -> list[str]:
    taken = []
    for piece in cycle(pieces):
        taken.append(piece)
        if (size := size - len(piece)) <= 0:
            break
    return taken


@cache
def paragraphs(size: int) -> list[str]:
    return up_to(gzip.decompress(LARGE.read_bytes()).decode().splitlines(), size)


@cache
def sentences(size: int) -> list[str]:
    treebank = gzip.decompress((DATA / "ud" / "en_ewt-ud-train.conllu.gz").read_bytes()).decode()
    return up_to([block + "\n\n" for block in treebank.strip().split("\n\n")], size)


def words(sentence: str) -> list[list[str]]:
    rows = (line.split("\t") for line in sentence.splitlines())
    return [fields for fields in rows if fields[0].isdecimal()]


def vertical(sentence: str) -> str:
    lines = "".join(f"{escape(w[1])}\t{w[3]}\t{escape(w[2])}\n" for w in words(sentence))
    return f"<s>\n{lines}</s>\n"


def table(size: int) -> pl.DataFrame:
    return pl.DataFrame({"text": paragraphs(size)}).with_row_index("number")


def marked(size: int, start: str = "<p>", end: str = "</p>") -> str:
    return "\n".join(start + escape(text) + end for text in paragraphs(size))


def write_word(path: Path, size: int) -> None:
    body = marked(size, "<w:p><w:r><w:t>", "</w:t></w:r></w:p>")
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(
            "word/document.xml",
            f'<w:document xmlns:w="{_WORD}"><w:body>{body}</w:body></w:document>',
        )


def write_pdf(path: Path, size: int) -> None:
    plain = (
        text.replace("\\", "").replace("(", "[").replace(")", "]") for text in paragraphs(size)
    )
    lines = [line for text in plain for line in textwrap.wrap(text, 90)]
    pages = [lines[start : start + 50] for start in range(0, len(lines), 50)]
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}/MediaBox[0 0 595 842]"
        "/Resources<</Font<</F 3 0 R>>>>>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
    ]
    for page in pages:
        drawn = "BT/F 10 Tf 14 TL 50 800 Td" + "".join(f"({line})'" for line in page) + " ET"
        objects.append(f"<</Type/Page/Parent 2 0 R/Contents {len(objects) + 2} 0 R>>")
        objects.append(f"<</Length {len(drawn)}>>stream\n{drawn}\nendstream")
    data, index = bytearray(b"%PDF-1.4\n"), "0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        index += f"{len(data):010d} 00000 n \n"
        data += f"{number} 0 obj\n{content}\nendobj\n".encode("cp1252", "replace")
    count = len(objects) + 1
    trailer = f"trailer<</Size {count}/Root 1 0 R>>"
    end = f"xref\n0 {count}\n{index}{trailer}\nstartxref\n{len(data)}\n%%EOF"
    path.write_bytes(data + end.encode())


def text_file(make: Callable[[int], str]) -> Callable[[Path, int], object]:
    return lambda path, size: path.write_text(make(size), encoding="utf-8")


def word_tag(size: int) -> str:
    lines = [" ".join(f"{w[1]}/{w[4]}" for w in words(s)) + "\n" for s in sentences(15_000_000)]
    return "".join(up_to(lines, size))


def concordance(size: int) -> str:
    parts = (text.replace("\t", " ").partition(" the ") for text in paragraphs(size))
    return "left\thit\tright\n" + "".join(f"{a}\tthe\t{b}\n" for a, _, b in parts)


WRITERS: dict[str, Callable[[Path, int], object]] = {
    "plain.txt": text_file(lambda size: "\n\n".join(paragraphs(size))),
    "one-line.txt": text_file(lambda size: " ".join(paragraphs(size))),
    "table.csv": lambda path, size: table(size).write_csv(path),
    "table.xlsx": lambda path, size: table(size).write_excel(path),
    "table.parquet": lambda path, size: table(size).write_parquet(path),
    "records.jsonl": lambda path, size: table(size).write_ndjson(path),
    "records.json": text_file(lambda size: json.dumps(table(size).to_dicts())),
    "concordance.tsv": text_file(concordance),
    "tei.xml": text_file(lambda size: f"<TEI><text><body>{marked(size)}</body></text></TEI>"),
    "page.html": text_file(lambda size: f"<html><body>{marked(size)}</body></html>"),
    "word.docx": write_word,
    "book.pdf": write_pdf,
    "treebank.conllu": text_file(lambda size: "".join(sentences(size))),
    "vertical.vrt": text_file(
        lambda size: "".join(up_to(list(map(vertical, sentences(15_000_000))), size))
    ),
    "word-tag.txt": text_file(word_tag),
}


def build_seconds(source: Path) -> float:
    with tempfile.TemporaryDirectory() as folder:
        return seconds(partial(firth.build, source, Path(folder) / "c.firth", lang="en"))


def beside_conllu(folder: Path, size: int) -> None:
    treebank, same = folder / "peer.conllu", folder / "peer.vrt"
    treebank.write_text("".join(sentences(size)), encoding="utf-8")
    same.write_text("".join(map(vertical, sentences(size))), encoding="utf-8")
    with treebank.open(encoding="utf-8") as file:
        theirs = seconds(lambda: sum(map(len, conllu.parse_incr(file))))
    row(f"conllu package: parse {size // 10**6} MB", f"{theirs:.2f} s")
    for label, source in (("CoNLL-U", treebank), ("the same tokens as vertical text", same)):
        ours = build_seconds(source)
        row(f"Firth: build {label}", f"{ours:.2f} s", f"{theirs / ours:.1f}x; required 10x")


def main(folder: Path, names: list[str]) -> None:
    heading(f"From a file to a stored corpus, at {' and '.join(map(str, MEGABYTES))} MB")
    for name in names:
        times = []
        for size in (10**5, *(megabytes * 10**6 for megabytes in MEGABYTES)):  # the first compiles
            WRITERS[name](folder / name, size)
            times.append(build_seconds(folder / name))
        (folder / name).unlink()
        row(name, f"{times[1]:.2f} s", f"{times[2]:.2f} s")
    for megabytes in MEGABYTES:
        beside_conllu(folder, megabytes * 10**6)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary), sys.argv[1:] or list(WRITERS))
