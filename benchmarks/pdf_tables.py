"""Time the search for tables: python benchmarks/pdf_tables.py PAPER.pdf ...

Each paper is also timed with its pages repeated to 300 and to 600, to show how the time grows.
"""

import io
import sys
import time
from pathlib import Path

import pypdfium2

from mccstats.reading.formats.pdf.find import tables_in_pdf


def repeated(content: bytes, pages: int) -> bytes:
    paper, long, saved = pypdfium2.PdfDocument(content), pypdfium2.PdfDocument.new(), io.BytesIO()
    long.import_pages(paper, [page % len(paper) for page in range(pages)])
    long.save(saved)
    return saved.getvalue()


def main() -> None:
    for path in map(Path, sys.argv[1:]):
        original = path.read_bytes()
        for content in (original, repeated(original, 300), repeated(original, 600)):
            start = time.process_time()
            tables = tables_in_pdf(path.name, content)
            seconds = time.process_time() - start
            print(f"{path.name}: {len(pypdfium2.PdfDocument(content))} pages, {len(tables)} tables, {seconds:.2f} s")


if __name__ == "__main__":
    main()
