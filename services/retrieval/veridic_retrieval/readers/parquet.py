"""Parquet files, a batch of rows at a time."""

import io
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack

import pyarrow
from pyarrow.parquet import ParquetFile

from veridic_core.errors import InvalidInputError
from veridic_core.files import Meter
from veridic_core.tables import NoColumnError, Row, column_name
from veridic_retrieval.readers.reading import Reading
from veridic_retrieval.readers.records import COLUMNS, TEXT_COLUMNS
from veridic_retrieval.readers.walk import CorpusFile

_BATCH_ROWS = 64


def parquet_rows(stream: io.BufferedReader, file: CorpusFile, reading: Reading) -> Iterator[Row]:
    with ExitStack() as stack:
        # Parquet is read from its end, and the stream may come out of an archive.
        copy = stack.enter_context(tempfile.TemporaryFile())
        shutil.copyfileobj(stream, copy)
        try:
            table = stack.enter_context(ParquetFile(copy, buffer_size=1_000_000, pre_buffer=False))
            yield from _rows(table, file.name, reading.meter)
        except (pyarrow.ArrowException, OSError, UnicodeError) as error:
            cause = str(error).strip().partition("\n")[0]
            raise InvalidInputError(f"{file.name} is a corrupt or encrypted Parquet file: {cause}") from None


def _rows(table: ParquetFile, name: str, meter: Meter) -> Iterator[Row]:
    columns = [column for column in table.schema_arrow.names if column_name(column) in COLUMNS]
    if set(TEXT_COLUMNS).isdisjoint(map(column_name, columns)):
        raise NoColumnError(f'{name} has no column named "text".')
    groups = map(table.metadata.row_group, range(table.num_row_groups))
    Meter(meter.stored, sum(group.total_byte_size for group in groups)).check(name)
    unpacked, number = Meter(meter.stored), 0
    for batch in table.iter_batches(_BATCH_ROWS, columns=columns, use_threads=False):
        unpacked.expanded += batch.nbytes  # A dictionary's values are declared only once.
        unpacked.check(name)
        for values in batch.to_pylist():
            number += 1
            fields = {column_name(key): _decoded(value) for key, value in values.items()}
            yield Row(name, number, fields, unit="row")


def _decoded(value: object) -> object:
    """Older writers store strings as plain bytes."""
    return value.decode() if isinstance(value, bytes) else value
