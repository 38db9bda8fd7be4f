import hashlib
import json

import pytest

from quod.errors import QuodError
from quod.running.output import OutputFolder
from quod.running.protocol import MANIFEST


def publish(path, author="report", **files):
    with OutputFolder(path, author) as folder:
        for name, text in files.items():
            (folder.draft / name).write_text(text)
        folder.publish(files)


def contents(path):
    return {file.name: file.read_text() for file in path.iterdir() if file.name != MANIFEST}


def test_a_later_run_replaces_its_own_files_and_no_others(tmp_path):
    (tmp_path / "notes").write_text("mine")
    publish(tmp_path, a="1", b="1")
    publish(tmp_path, "experiment", c="1")
    publish(tmp_path, a="2")
    assert contents(tmp_path) == {"notes": "mine", "a": "2", "c": "1"}


@pytest.mark.parametrize("written_first", [False, True])
def test_a_foreign_or_edited_file_stops_the_whole_run(tmp_path, written_first):
    publish(tmp_path, a="1", **({"b": "1"} if written_first else {}))
    (tmp_path / "b").write_text("mine")
    with pytest.raises(QuodError, match="not written by quod"):
        publish(tmp_path, a="2", b="2")
    assert contents(tmp_path) == {"a": "1", "b": "mine"}


def test_an_interrupted_run_leaves_things_as_they_were(tmp_path):
    publish(tmp_path, a="1")
    for path in (tmp_path, tmp_path / "new" / "deeper"):
        with pytest.raises(KeyboardInterrupt), OutputFolder(path, "report") as folder:
            (folder.draft / "a").write_text("2")
            raise KeyboardInterrupt
    assert contents(tmp_path) == {"a": "1"}


def test_a_manifest_cannot_reach_outside_its_folder(tmp_path):
    (tmp_path / "outside").write_text("mine")
    (tmp_path / "out").mkdir()
    entry = ["report", hashlib.sha256(b"mine").hexdigest()]
    (tmp_path / "out" / MANIFEST).write_text(json.dumps({"../outside": entry}))
    publish(tmp_path / "out", a="1")
    assert (tmp_path / "outside").read_text() == "mine"


def test_an_unwritable_folder_is_named_with_the_cause(tmp_path):
    (tmp_path / "file").write_text("")
    with pytest.raises(QuodError, match=r"cannot write to the folder .*file: it is a file"):
        publish(tmp_path / "file", a="1")
