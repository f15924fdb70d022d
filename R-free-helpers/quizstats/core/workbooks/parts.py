"""What the readers of xlsx and ods share: zipped XML, read quickly and in bounded pieces.

fastexcel drops formats and error values, and openpyxl is ten times too slow. Here polars cuts a
sheet into cells, and an XML parser sees each distinct cell once.
"""

import re
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

import polars as pl

from quizstats.core.errors import InputError
from quizstats.core.files import MEGABYTE, Limit

# Stands for a formula that was never calculated. No XML text can hold it.
NO_RESULT = "\0"
_UNPACKED_RATIO = 5
_FIRST_BLOCK_BYTES = 50_000
_BLOCK_BYTES = 4_000_000


@dataclass(frozen=True)
class Worksheet:
    """`blocks` gives frames of filled cells. Each `text` fills a rectangle, counted from 1, that
    runs from `row` and `column` to `last_row` and `last_column`."""

    title: str
    is_hidden: bool
    blocks: Callable[[], Iterator[pl.DataFrame]]

    def is_filled(self) -> bool:
        return any(block.height for block in self.blocks())


@dataclass(frozen=True)
class Archive:
    """A zip file that refuses to unpack into a huge one."""

    name: str
    file: zipfile.ZipFile
    limit: Limit

    def __contains__(self, part: str) -> bool:
        return part in self.file.namelist()

    def blocks(self, part: str, tag: str) -> Iterator[str]:
        """A part's XML, in pieces that each end with an element `tag`."""
        most = _UNPACKED_RATIO * self.limit.megabytes
        if self.file.getinfo(part).file_size > most * MEGABYTE:
            raise InputError(f"{self.name} unpacks to more than the limit of {most} MB.")
        up_to_last = re.compile(rf"(?s).*</(?:\w+:)?{tag}>".encode())
        # A short first piece is enough to show that a sheet is filled.
        rest, size = b"", _FIRST_BLOCK_BYTES
        with self.file.open(part) as file:
            while data := file.read(max(size, len(rest))):
                rest, size = rest + data, _BLOCK_BYTES
                if whole := up_to_last.match(rest):
                    yield whole[0].decode()
                    rest = rest[whole.end() :]
        yield rest.decode()


def element_pattern(tag: str) -> str:
    """A regex for a whole element that does not nest, under any prefix."""
    return rf"<(?:\w+:)?{tag}(?:\s[^>]*)?/>|<(?:\w+:)?{tag}[\s>](?s:.*?)</(?:\w+:)?{tag}>"


def find_all(pattern: str, xml: str) -> pl.Series:
    return pl.Series("xml", [xml]).str.extract_all(pattern).explode().drop_nulls()


def parse(fragments: pl.Series) -> list[Element]:
    """Whole elements, cut out of their document. Tags lose their prefixes."""
    plain = fragments.str.replace_all(r"(</?)\w+:", "$1").str.join().item()
    builder, parser = TreeBuilder(), expat.ParserCreate()
    parser.StartElementHandler = builder.start
    parser.EndElementHandler = builder.end
    parser.CharacterDataHandler = builder.data
    parser.Parse(f"<all>{plain}</all>", True)
    return list(builder.close())


def cell_texts(cells: pl.Series, text_of: Callable[[Element], str]) -> pl.Series:
    """The text of each cell's XML, null where it is blank."""
    distinct = cells.drop_nulls().unique()
    texts = pl.Series([text_of(cell).strip() or None for cell in parse(distinct)], dtype=pl.String)
    return cells.replace_strict(distinct, texts, default=None, return_dtype=pl.String)


def column_letters(number: int) -> str:
    """A for 1, and AA for 27."""
    before, last = divmod(number - 1, 26)
    return (column_letters(before) if before else "") + chr(ord("A") + last)
