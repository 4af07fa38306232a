"""Parquet files."""

from mccstats.errors import InputError
from mccstats.limits import MAX_BYTES, MAX_ROWS, within
from mccstats.reading.formats.file import File
from mccstats.reading.formats.request import Request
from mccstats.sheets.sheet import Sheet, sheet_of_frame


def is_parquet(file: File) -> bool:
    return file.content.startswith(b"PAR1")


def read_parquet(request: Request, file: File) -> Sheet:
    name, content = request.name, file.content
    try:
        import pyarrow as pa
        import pyarrow.parquet as pq
    except ImportError:
        raise InputError(
            f"{name} is a Parquet file, which needs pyarrow. Install it with: pip install pyarrow"
        ) from None
    try:
        facts = pq.read_metadata(pa.BufferReader(content))
        within(facts.num_rows, MAX_ROWS, "rows", name, "Split the file by dataset or by metric.")
        stored = sum(facts.row_group(i).total_byte_size for i in range(facts.num_row_groups))
        unpacked = max(stored, 8 * facts.num_rows * facts.num_columns)
        within(unpacked, MAX_BYTES, "unpacked bytes", name, "Save fewer rows or columns.")
        texts = [column.name for column in facts.schema if column.physical_type == "BYTE_ARRAY"]
        frame = pq.ParquetFile(pa.BufferReader(content), read_dictionary=texts).read().to_pandas()
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError, LookupError, TypeError) as error:  # or damaged pandas metadata
        raise InputError(f"{name} cannot be read as Parquet ({error}). Check that it was saved in full.") from None
    return sheet_of_frame(frame, name, request.stem)
