import json

import pytest

from quod.documents.annotate import annotate
from quod.documents.check import check_document
from quod.errors import QuodError

LINES = [
    "# Café",
    "",
    "Expanding gives",
    "$$ (a + b)^2 = a^2 + 2ab + b^2 $$",
    "",
    "$$ (a - b)^2 = a^2 - b^2 $$",
    "",
]
CELL = {"cell_type": "markdown", "metadata": {"source": "elsewhere"}}
CODE = {"cell_type": "code", "source": ["x = ['{']"]}
FILES = {
    "a.md": "\n".join(LINES),
    "b.md": "\ufeff" + "\r\n".join(LINES[3:]),
    "c.tex": "\r\n".join(LINES[1:]),
    "d.ipynb": json.dumps({"cells": [CODE, {**CELL, "source": [line + "\n" for line in LINES]}]}, indent=1),
    "e.ipynb": json.dumps({"cells": [CODE, {**CELL, "source": "\n".join(LINES)}]}),
}


def is_subsequence(short, long):
    rest = iter(long)
    return all(item in rest for item in short)


@pytest.mark.parametrize("name", FILES)
def test_writing_makes_verdicts_firm_and_only_adds(tmp_path, decide, name):
    path = tmp_path / name
    path.write_bytes(FILES[name].encode())
    path.chmod(0o640)
    annotation = annotate(path, decide=decide)
    assert annotation.count == 2 and path.read_bytes() == FILES[name].encode()
    annotation.write()
    assert [step.decision.verdict for step in check_document(path, decide=decide)] == ["tested", "refuted"]
    assert is_subsequence(FILES[name].encode(), path.read_bytes())
    assert path.read_bytes().count(b"\r") in (0, path.read_bytes().count(b"\n"))
    assert path.stat().st_mode & 0o777 == 0o640 and list(tmp_path.iterdir()) == [path]
    assert annotate(path, decide=decide).count == 0


def test_the_diff_adds_comments_above_the_paragraph(tmp_path, decide):
    (path := tmp_path / "a.md").write_text(FILES["a.md"])
    assert "+<!-- given: b \\in \\mathbb{R} -->\n Expanding gives\n" in annotate(path, decide=decide).diff


def test_no_given_turns_an_unchecked_step_into_a_refuted_one(tmp_path, decide):
    (path := tmp_path / "a.tex").write_text("\\[ a + b = b + a \\]\nNext\n\\[ a + 1 = 2 b \\]\n")
    annotate(path, decide=decide).write()
    assert "refuted" not in [step.decision.verdict for step in check_document(path, decide=decide)]


def test_a_file_edited_meanwhile_is_left_alone(tmp_path, decide):
    (path := tmp_path / "a.md").write_text(FILES["a.md"])
    annotation = annotate(path, decide=decide)
    path.write_text("newer")
    with pytest.raises(QuodError, match="changed"):
        annotation.write()
    assert path.read_text() == "newer"
