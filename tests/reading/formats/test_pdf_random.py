"""Tables of random looks must come back as they were written, and damaged files must not raise anything odd."""

import contextlib
import os
import random
from itertools import accumulate
from pathlib import Path

import pytest
from pdf_maker import PROSE, pdf, rule, text, width

from mccstats.errors import InputError
from mccstats.reading.formats.pdf.find import tables_in_pdf

ROUNDS = max(1, int(os.environ.get("MCCSTATS_FUZZ", "0")) // 50)
METHODS = ["Heron", "Lynx 2", "k-NN", "Random forest", "SVM (RBF)", "Ours", "C4.5", "1NN", "Otter [12]"]
DATASETS = ["fjord", "Mesa 2", "20 news", "tundra-0-1", "Pima Indians", "atoll", "D9", "Steppe (big)", "wine", "Iris"]
LOOKS = ["{:.1f}", "{:.3f}", "{:.2f}%", "{:.1f}±{:.1f}", "{:.2f} ± {:.2f}", "{:.1f} ({:.1f})", "{:.0f}", "-{:.2f}"]


def random_cells(rng):
    """The rows as they should be read, how many are headings, and the size of a group of columns and of rows."""
    look, across, down = rng.choice(LOOKS), rng.choice([1, 1, 2, 3]), rng.choice([1, 1, 2, 3])
    methods = rng.sample(METHODS, rng.randint(2, 6 // across))
    datasets = rng.sample(DATASETS, rng.randint(3, 9))
    names = [[name] if down == 1 else [name, model] for name in datasets for model in ["tree", "Net", "SVM"][:down]]
    corner = ["Dataset", "Model"][: len(names[0])]
    head = [corner + [method for method in methods for _ in range(across)]]
    if across > 1:
        head.append(corner + ["P", "Rec.", "F1"][:across] * len(methods))

    def score():
        return rng.choice(["-", "n/a", ""]) if rng.random() < 0.04 else look.format(rng.uniform(0, 100), rng.random())

    return head + [name + [score() for _ in head[0][len(corner) :]] for name in names], len(head), across, down


def random_page(rng):
    rows, depth, across, down = random_cells(rng)
    size, stub = rng.choice([6, 7, 8]), 1 + (down > 1)
    gap, pitch = size * rng.uniform(0.8, 2), size * rng.uniform(1.15, 1.8)
    align, rules = rng.choice([0, 0.5, 1]), rng.choice(["none", "three", "grid"])
    centred_labels, caption_above = rng.random() < 0.5, rng.random() < 0.5
    bold = {(row, rng.randrange(stub, len(rows[0]))) for row in range(depth, len(rows))}
    bold = {(row, column) for row, column in bold if rows[row][column]}
    widths = [max(width(cell, size, True) for cell in column[depth - 1 :]) for column in zip(*rows, strict=True)]
    if across > 1:
        widths[stub:] = [max(own, width(name, size) / across) for own, name in zip(widths, rows[0], strict=True)][stub:]
    lefts = list(accumulate([60, *(own + gap for own in widths)]))
    top, left, right = 120, lefts[0] - gap / 2, lefts[-1] - gap / 2
    drawn = []
    for row, cells in enumerate(rows):
        for column, cell in enumerate(cells):
            y, room, place = top + row * pitch, widths[column], align * (column >= stub)
            if row < depth - 1:
                if column < stub or (column - stub) % across:
                    continue
                room, place = lefts[column + across] - gap - lefts[column], 0.5
            if column == 0 and row >= depth:
                if (row - depth) % down:
                    continue
                y += centred_labels * (down - 1) * pitch / 2
            x = lefts[column] + place * (room - width(cell, size, (row, column) in bold))
            drawn.append((column, text(x, y, cell, size, (row, column) in bold)))
    if rng.random() < 0.2:
        drawn.sort(key=lambda item: item[0])  # column by column
    edges = [top + (row - 0.5) * pitch - 0.3 * size for row in range(len(rows) + 1)]
    ruled = {"none": [], "three": [0, depth, len(rows)], "grid": [0, *range(depth, len(rows) + 1, down)]}[rules]
    page = [text(60, 60, PROSE), text(60, 72, PROSE), *(item for _, item in drawn)]
    page += [rule(left, edges[row], right, edges[row]) for row in ruled]
    if rules == "grid":
        page += [rule(x - gap / 2, edges[0], x - gap / 2, edges[-1]) for x in lefts[:stub] + lefts[stub::across]]
    page.append(text(60, edges[0] - 8 if caption_above else edges[-1] + 16, "Table 4: Scores of all the methods."))
    page += [text(60, edges[-1] + 40, PROSE), text(60, edges[-1] + 52, PROSE)]
    return page, tuple(map(tuple, rows)), bold


@pytest.mark.parametrize("seed", range(4))
def test_a_table_of_any_look_is_read_back(seed):
    rng = random.Random(seed)
    for _ in range(30):
        page, rows, bold = random_page(rng)
        (table,) = tables_in_pdf("paper.pdf", pdf(page, turn=rng.choice([0, 0, 1, 2, 3]), rotate=rng.choice([0, 90])))
        assert (table.number, table.caption, table.doubts) == ("4", "Scores of all the methods.", ())
        assert table.rows == rows
        assert table.bold == bold


def read_or_refused(content):
    with contextlib.suppress(InputError):
        for table in tables_in_pdf("paper.pdf", content):
            assert len({len(row) for row in table.rows}) <= 1
            assert len(table.lines) == len(table.rows)
            assert all(table.rows[row][column] for row, column in table.bold)
            assert table.rows or table.doubts
            "".join([table.caption, *map("".join, table.rows)]).encode()


@pytest.mark.parametrize("seed", range(2 * ROUNDS))
def test_a_jumbled_page_raises_nothing(seed):
    rng = random.Random(seed)
    scraps = ["0.5", "±", "(1.2)", "-", "Table 2", "Table 3: x", "(a) b", "1, 2,", "+", "7", PROSE, *METHODS]
    for _ in range(40):
        kept = rng.choice([0.1, 0.5, 0.9])
        page = [item for item in random_page(rng)[0] if rng.random() < kept]
        for _ in range(rng.randint(1, 40)):
            x, y, size = rng.uniform(40, 400), rng.uniform(90, 260), rng.choice([0, 0.001, 4, 7, 7, 7, 12, -7, 10**9])
            turned = f"q 0 1 -1 0 {x} {800 - y} cm {text(0, 800, rng.choice(scraps), 7)} Q"
            extra = [text(x, y, rng.choice(scraps), size), turned, rule(x, y, x + rng.choice([3, 50, 300]), y)]
            page.insert(rng.randint(0, len(page)), rng.choice(extra))
        read_or_refused(pdf(page, page))


@pytest.mark.parametrize("seed", range(ROUNDS))
def test_a_damaged_file_is_read_or_refused(seed):
    rng = random.Random(seed)
    files = [pdf(random_page(rng)[0]), (Path(__file__).parents[2] / "data/pdf/bitmap_fonts.pdf").read_bytes()]
    for _ in range(100):
        content = bytearray(rng.choice(files))
        for _ in range(rng.choice([1, 5, 50])):
            content[rng.randrange(len(content))] = rng.choice(b"0123456789-. <>/\xff\0")
        read_or_refused(bytes(content[: rng.choice([len(content), rng.randrange(len(content))])]))
