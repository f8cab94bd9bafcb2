"""Turns either table into JSON Lines or CSV, with one shard in memory at a time."""

import codecs
import logging
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from spanmill.archive.tables import SCHEMAS, Table
from spanmill.archive.views.shards import open_shards, without
from spanmill.escaping import ESCAPES, JSON_ESCAPES

log = logging.getLogger(__name__)

SPAN = ("start", "end", "label", "text", "score", "page", "entity_id")
# Excel's limit is 32,767 UTF-16 units, and it spills the excess into the following rows.
CELL_UNITS = 32_767
CELL_ESCAPES = {character: escape for character, escape in ESCAPES.items() if character not in "\t\n\r\f"}
FORMULA = r"^([\t\r]|\s*[=+\-@＝＋－＠])"


def json_lines(folder: Path, table: Table) -> Iterator[bytes]:
    """One object a row, with every value as stored. Documents also get their `spans`."""
    for rows in _current_rows(folder, table, spans=table == "documents"):
        line = pl.struct(pl.all()).struct.json_encode().str.replace_many(JSON_ESCAPES) + "\n"
        yield from rows.select(line.cast(pl.Binary)).to_series()


def csv_lines(folder: Path, table: Table) -> Iterator[bytes]:
    """CSV for a spreadsheet, whose cells cannot hold everything: `json_lines` is the exact form."""
    columns = [name for name in SCHEMAS[table].names if name != "page_starts"]
    header = columns + (["text_cut"] if table == "documents" else [])
    with open_shards(folder):  # a wrong folder must not get a header
        yield codecs.BOM_UTF8 + f"{','.join(header)}\r\n".encode()  # Excel needs the mark to read UTF-8
    n_cut = 0
    for rows in _current_rows(folder, table, spans=False):
        cells = _with_text_that_fits(rows.select(columns).with_columns(_defused(pl.col(pl.String))))
        n_cut += int(cells["text_cut"].sum())
        text = cells.select(header).write_csv(
            include_header=False, line_terminator="\r\n", quote_style="non_numeric"
        )
        yield text.encode()
    if n_cut:
        log.warning("Texts cut to fit a spreadsheet's cell: %s. `--to jsonl` keeps them whole.", f"{n_cut:,}")


def _current_rows(folder: Path, table: Table, *, spans: bool) -> Iterator[pl.DataFrame]:
    with open_shards(folder) as shards:
        if not shards.names:
            return
        superseded = shards.superseded()
        for name in shards.names:
            rows = without(shards.scan(table, [name]), superseded).drop("shard")
            if spans:
                grouped = shards.scan("entities", [name]).group_by("doc_id").agg(spans=pl.struct(SPAN))
                rows = rows.join(grouped, on="doc_id", how="left", maintain_order="left")
                rows = rows.with_columns(pl.col("spans").fill_null([]))
            yield rows.collect()


def _defused(cells: pl.Expr) -> pl.Expr:
    return cells.str.replace_many(CELL_ESCAPES).str.replace(FORMULA, "'${1}")


def _with_text_that_fits(cells: pl.DataFrame) -> pl.DataFrame:
    head = pl.col("text").str.head(CELL_UNITS)
    n_double = head.str.count_matches(r"[\x{10000}-\x{10FFFF}]").cast(pl.Int64)  # two units each
    room = (CELL_UNITS - n_double).clip(lower_bound=CELL_UNITS // 2)
    return cells.with_columns(
        text=head.str.head(room), text_cut=(pl.col("text").str.len_chars() > room).fill_null(False)
    )
