"""Tables in plain text."""

import random

import pytest

from mccstats.errors import InputError
from mccstats.reading.formats.text import is_text_table, tables_in_text


def only(text):
    (table,) = tables_in_text("t.txt", text)
    return table


def cells(text):
    table = only(text)
    assert not table.doubts
    return ["|".join(row) for row in table.rows]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        (
            "Data set A B\niris 0.5 ± 0.1 0.2 (0.1)\nwine 75 % 1.0†",
            ["Dataset|A|B", "iris|0.5 ± 0.1|0.2 (0.1)", "wine|75 %|1.0†"],
        ),
        (
            "Dataset A B\ncar good 0.5 0.6\nabalone 19 0.7 OOM\nx 1 1",
            ["Dataset|A|B", "car good|0.5|0.6", "abalone 19|0.7|OOM", "x|1|1"],
        ),
        ("A B (ours)\nred wine 0,5 0,6\niris 0,7 0,8", ["|A|B (ours)", "red wine|0,5|0,6", "iris|0,7|0,8"]),
        (
            "M a b c\nk NN 1.1 >3days 1.3\nSVM >3days 2.2 2.3\nRF 3.1 3.2 3.3",
            ["M|a|b|c", "k NN|1.1|>3days|1.3", "SVM|>3days|2.2|2.3", "RF|3.1|3.2|3.3"],
        ),
        (
            "M a b\nk NN 1.1 1.2\nRF 3.1 3.2\nSVM >3days >3days",
            ["M|a|b", "k NN|1.1|1.2", "RF|3.1|3.2", "SVM|>3days|>3days"],
        ),
        (
            "M a b\nGCN (Kipf, 2017) 64.7 (26s) 1.2 (4s)\nGAT (Vel, 2018) 3.1 3.2",
            ["M|a|b", "GCN (Kipf, 2017)|64.7 (26s)|1.2 (4s)", "GAT (Vel, 2018)|3.1|3.2"],
        ),
        ("Method 2019 2020\nk NN 1.1 1.2\nRF 3.1 3.2", ["Method|2019|2020", "k NN|1.1|1.2", "RF|3.1|3.2"]),
        (
            "iris wine\nMethod F1 MCC F1 MCC\nk NN .1 .2 .3 .4\nRF .5 .6 .7 .8",
            ["|iris|iris|wine|wine", "Method|F1|MCC|F1|MCC", "k NN|.1|.2|.3|.4", "RF|.5|.6|.7|.8"],
        ),
        (
            "M a b\nTrees\nRF 1.1 1.2\nDeep nets\nMLP 3.1 3.2",
            ["M|a|b", "Trees||", "RF|1.1|1.2", "Deep nets||", "MLP|3.1|3.2"],
        ),
        (
            "Model  Mesa 1  Mesa 2\nk NN  1.1  1.2\nA long name  3.1  3.2",
            ["Model|Mesa 1|Mesa 2", "k NN|1.1|1.2", "A long name|3.1|3.2"],
        ),
    ],
)
def test_cells(text, rows):
    assert is_text_table(text)
    assert cells(text) == rows


def test_aligned_text_keeps_its_empty_cells():
    text = """
Family    Method   Mesa 1   Mesa 2          atoll
-------------------------------------------------
shallow   Heron    62.6     83.2            1.0
          Lynx              62.5            2.0
deep      Otter    81.0     out of memory   3.0
"""
    assert cells(text) == [
        "Family|Method|Mesa 1|Mesa 2|atoll",
        "shallow|Heron|62.6|83.2|1.0",
        "|Lynx||62.5|2.0",
        "deep|Otter|81.0|out of memory|3.0",
    ]


def test_a_page_with_prose_and_two_tables():
    body = "Dataset A B\niris 0.5 0.6\nwine 0.7 0.8\n"
    text = f"We tried 2 methods, with 0.1 and 0.2 as rates.\nTable 3: MCC over\nfive seeds\n{body}TABLE IV\nF1\n{body}"
    text += "Table 3 shows that B wins by 0.1, or 0.2 at best.\n"
    assert is_text_table(text)
    assert [(t.number, t.caption, t.lines, t.doubts) for t in tables_in_text("t", text)] == [
        ("3", "MCC over five seeds", (4, 5, 6), ()),
        ("IV", "F1", (9, 10, 11), ()),
    ]
    below = tables_in_text("t", f"{body}Table 1. MCC\n{body}Table 2. F1\n")
    assert [(t.number, t.caption) for t in below] == [("1", "MCC"), ("2", "F1")]


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        ("Dataset SVM Our method\ncar good 0.5 0.6\nwine 0.7 0.8", "Line 1: the header has 4 words for 3 columns"),
        ("D A B C\nx .1 .2 .3\ny .1 .2\nz z .1 .2 .3", "Line 3 has fewer than 3 scores"),
        ("D A B C\nx .1 .2 .3\ncar good .1 .2\nz .1 .2 .3 .4\nw .1 .2 .3", "Line 3 has 'good'"),
        ("D A B C\nx .1 .2 .3\nabalone 19 .1 .2\nz z .1 .2 .3", "Line 3 has '19'"),
        ("D A B\nx .1 .2\ny .1 .2 .3\nz .1 .2", "Line 3 has more than 2 scores"),
        ("D A B\nx .1 .2\nz .1 .2\ny .1 (two days) .2 (a week)", "Line 4 may be one more row"),
        (
            "Set   M    a     b\n      RF   1.1   1.2\niris  NB   1.1   1.2\n      LR   1.1   1.2",
            "Line 3 names a group",
        ),
        ("M a b\nRF 1.1 1.2\niris\nNB 1.1 1.2\nRF 1.1 1.2\nwine\nNB 1.1 1.2", "Line 3 names a group"),
        ("red wine white wine\nM F1 MCC F1 MCC\nA .1 .2 .3 .4\nB .1 .2 .3 .4", "Line 1 may have headings"),
    ],
)
def test_doubts(text, doubt):
    assert only(text).doubts[0].startswith(doubt)


def test_a_table_that_prose_cuts_in_two_is_doubted():
    prose = "and here the other column of the page comes in between the rows.\n"
    first, _ = tables_in_text("t", f"D A B\nx .1 .2\ny .1 .2\n{prose}z .1 .2\nw .1 .2\n")
    assert first.doubts == ("The table may go on at line 5, after lines that are not rows of it.",)


def test_one_cell_a_line_is_refused():
    text = "Method\nA\nB\n\niris\n0.1\n0.2\n0.3\n0.4\n\nwine\n0.5\n0.6\n0.7\n0.8\n"
    assert is_text_table(text)
    with pytest.raises(InputError, match="Give the PDF itself"):
        tables_in_text("t", text)


@pytest.mark.parametrize(
    "text",
    [
        "dataset,A,B\ncar good,0.5,0.6\nwine,0.7,0.8\n",
        "dataset, A, B\ncar good, 0.5, 0.6\nwine, 0.7, 0.8\n",
        "dataset;A;B\ncar good;0,5 ± 0,1;0,6 ± 0,1\nwine;0,7 ± 0,1;0,8 ± 0,1\n",
        "Table 3\nData set\tA\tB\niris\t0.5 (0.1)\t0.2 (0.1)\nwine\t0.7 (0.1)\t1.0 (0.0)\n",
        "method,scores\nk NN,0.1 0.2 0.3\nRF,0.4 0.5 0.6\n",
        'id,log\n1,"D A B\nx y 0.1 0.2\nz 0.3 0.4\nw 0.3 0.4"\n',
        '"dataset" "A" "B"\n"1" "car good" 0.5 0.6\n"2" "wine" 0.7 0.8\n',
        '"A" "B"\n"car good" 0.5 0.6\n"wine" 0.7 0.8\n',
        "dataset A B\n1 iris 0.5 0.6\n2 wine 0.7 0.8\n",
        "# made by a script\ndataset A B\niris 0.5 0.6\nwine 0.7 NA\n",
        "mcc\n0.1\n0.2\nNA\n0.3\n0.4\n",
        "",
    ],
)
def test_delimited_text_is_not_claimed(text):
    assert not is_text_table(text)


def test_a_random_table_is_cut_right_or_doubted():
    rng, right = random.Random(0), 0
    names = ["iris", "car good", "abalone 19", "k-NN [3]", "3 RDLs", "Ours (large)", "yeast-1_vs_7", "SVM"]
    for _ in range(300):
        form, width = rng.choice(["{:.2f}", "{:.1f} ± 0.3", "{:.2f} (0.1)", "{:.1f}%"]), rng.randint(3, 6)
        rows = [["Name", *"ABCDEF"[:width]]]
        rows += [[name, *(form.format(rng.uniform(1, 99)) for _ in range(width))] for name in rng.sample(names, 5)]
        for _ in range(rng.randint(0, 3)):
            rng.choice(rows[1:])[rng.randint(1, width)] = rng.choice(["-", "OOM", ">3days", "slow", "✗"])
        pad = rng.choice([str, lambda text: text.ljust(14), lambda text: text.rjust(14), lambda text: text + " "])
        text = "\n".join(" ".join(map(pad, row)) for row in rows)
        table = only(text)
        assert table.doubts or table.rows == tuple(map(tuple, rows)), text
        right += not table.doubts
    assert right > 270
