import json

import pytest

from quod.errors import QuodError
from quod.running.claim_files import holds_claims, read_claims
from quod.running.protocol import Failure

ROW = json.dumps({"id": "a", "given": ["λ > 0"], "claim": r"\frac{λ}{λ} = 1"}, ensure_ascii=False)


def read(tmp_path, content):
    path = tmp_path / "claims.jsonl"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(read_claims(path))


@pytest.mark.parametrize(
    "content",
    [
        ROW,
        ROW + "\n",
        ROW + "\r\n\r\n",
        "\ufeff" + ROW,
        f"  {ROW}\t\n \n",
        ROW + "\r",
        json.dumps(json.loads(ROW)),
    ],
)
def test_the_way_a_file_is_saved_changes_nothing(tmp_path, content):
    [claim] = read(tmp_path, content)
    assert (claim.id, claim.given, claim.text) == ("a", ("λ > 0",), r"\frac{λ}{λ} = 1")


def test_a_lone_given_is_a_list_of_one_and_the_line_stands_in_for_an_id(tmp_path):
    [claim] = read(tmp_path, '\n{"given": "x > 0", "claim": "|x| = x"}')
    assert (claim.id, claim.given) == ("2", ("x > 0",))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"claim": "x = x"', "not JSON"),
        (r'{"claim": "\sum x = x"}', "backslash is written twice"),
        (r'{"claim": "\frac{1}{2} = 0.5"}', "backslash is written twice"),
        (r'{"claim": "A^\top = A"}', "backslash is written twice"),
        ('{"claim": "x = x",}', "trailing comma"),
        ('{"claim": "x = x"},', "trailing comma"),
        ("{'claim': 'x = x'}", "double quotes"),
        ("# checked last week", "no comments"),
        ("```json", "Markdown fence"),
        ('["x = x"]', "expected an object"),
        ('{"claim": 1}', "expected an object"),
        ('{"claim": "x = x", "given": [1]}', "list of strings"),
        ('{"claim": "x = x", "givens": ["x > 0"]}', 'the key is "given"'),
        ("[" * 100_000, "nested"),
    ],
    ids=lambda text: text[:30],
)
def test_a_bad_line_is_named_and_costs_no_other(tmp_path, line, cause):
    first, failure, last = read(tmp_path, f"{ROW}\n{line}\n{ROW}\n")
    assert isinstance(failure, Failure)
    assert "claims.jsonl:2:" in failure.message and cause in failure.message
    assert first.text == last.text


@pytest.mark.parametrize("content", [[json.loads(ROW)], json.loads(ROW)])
def test_indented_json_gets_one_message(tmp_path, content):
    with pytest.raises(QuodError, match="one JSON object on one line"):
        read(tmp_path, json.dumps(content, indent=2))


@pytest.mark.parametrize("encoding", ["utf-16", "cp1253"])
def test_another_encoding_is_named(tmp_path, encoding):
    with pytest.raises(QuodError, match="not UTF-8"):
        read(tmp_path, ROW.encode(encoding))


def test_other_data_is_not_taken_for_claims(tmp_path):
    (tmp_path / "log.jsonl").write_text('{"loss": 0.1}\n')
    (tmp_path / "claims.jsonl").write_text(ROW, encoding="utf-8")
    assert [holds_claims(tmp_path / name) for name in ("log.jsonl", "claims.jsonl")] == [False, True]
