"""The referee's answers, in a file and in a terminal."""

import io
import re
import sys
from pathlib import Path

import pytest

import mccstats as ms

CASES = Path(__file__).parents[1] / "data/cases/reviews"


@pytest.fixture
def paper(save):
    """A claim that does not fit Table 1, and a Table 2 whose rows and columns are in doubt."""
    first, second = ((CASES / name).read_text("utf-8") for name in ("overstated_gain.md", "plug_in_rows.md"))
    return save(
        f"{first}\n{second.replace('Table 1', 'Table 2')}".replace("On tundra,", "In Table 1, on tundra,"), "p.md"
    )


def test_a_table_is_settled_or_skipped_and_a_question_struck(paper, save):
    def review(text):
        return ms.review(paper, answers=save(text, "answers.toml"))

    assert (review("").tables[1].unsure, len(review("").questions)) == (True, 1)
    assert review("[table.2]\ntranspose = true").tables[1].comparison.methods == ["+Fern", "plain"]
    assert (
        review("[table.2]\nskip = true").headline
        == "We checked 1 table of results and have 1 question for the authors."
    )
    assert review("[paper]\nown = 'Lynx'").tables[0].own == ["Lynx"]
    assert "6.8" not in str(review(f"[question.{review('').asked[0].key}]\nstrike = true"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[table.2\n", "answers.toml: this is not TOML.*line 1"),
        ("[table.2]\nskp = true", r"\[table.2\]: there is no setting 'skp'. Did you mean 'skip'"),
        ("[table.2]\nruns = 'ten'", "'runs' cannot be 'ten'"),
        ("[table.9]\nskip = true", "the paper has no table 9"),
        ("[table]\nskip = true", "'skip' stands alone"),
        ("[table.1]\ndirection = 'up'", r"answers.toml, \[table.1\]: .*got 'up'"),
        ("[paper]\nown = ['Fren']", "no table has a method 'Fren'. Did you mean 'Fern'"),
    ],
)
def test_a_wrong_answer_is_refused_with_its_place(paper, save, text, message):
    with pytest.raises(ms.InputError, match=message):
        ms.review(paper, answers=save(text, "answers.toml"))


def test_a_tables_number_may_have_a_point(paper, save):
    thesis = save(paper.read_text("utf-8").replace("Table 2", "Table 9.1"), "thesis.md")
    assert ms.review(thesis, answers=save('[table."9.1"]\nskip = true', "answers.toml")).tables[1].skipped


@pytest.fixture
def typing(monkeypatch, capsys):
    """Stand in for a terminal, at which these lines are typed."""

    def type_in(*lines):
        monkeypatch.setattr(sys, "stdin", io.StringIO("".join(f"{line}\n" for line in lines)))
        for stream in (sys.stdin, sys.stdout, sys.stderr):
            monkeypatch.setattr(stream, "isatty", lambda: True, raising=False)

    return type_in


def test_a_terminal_asks_about_each_doubt_once(paper, cli, typing):
    typing("what?", "1", "s")
    code, out, asked = cli("review", paper, "-o", "review.md")
    assert (code, "We checked 2 tables of results and have no question" in out) == (0, True)
    assert "+Fern  85.64  89.93" in asked
    assert re.search("Type 1, 2, (3, )?s or q", asked)
    typing()
    assert cli("review", paper, "-o", "review.md", "--answers", "p-answers.toml")[2] == ""


def test_stopping_keeps_the_answers_so_far_and_what_the_file_held(paper, cli, typing, save):
    answers = save("# My own remark\n", "answers.toml")
    typing("s", "q")
    assert "have 1 question" in cli("review", paper, "-o", "review.md", "--answers", answers)[1]
    assert answers.read_text("utf-8") == '# My own remark\n\n[table."2"]\nskip = true\n'


def test_without_a_terminal_the_file_is_begun_and_is_never_the_paper(paper, cli, tmp_path):
    assert cli("review", paper, "-o", "review.md", "--answers", "new.toml")[0] == 0
    assert len(ms.review(paper, answers=tmp_path / "new.toml").questions) == 1
    assert "takes a .toml file" in cli("review", paper, "--answers", paper)[2]


def test_a_table_with_no_reading_can_be_skipped(cli, typing, save):
    paper = save((CASES / "sound_paper.md").read_text("utf-8").replace("0.617 ± 0.009", "0.6.1 ± x", 1), "p.md")
    typing("s")
    _, out, asked = cli("review", paper, "-o", "review.md")
    assert "Type s to skip the table" in asked
    assert out.startswith("We checked 1 table of results and have no question for the authors.\n")
