import numpy as np
import pytest
from scipy.io import savemat

from quod.errors import QuodError
from quod.simulations.experiments import run, trees_forests
from quod.simulations.experiments.data.csv_file import read_csv
from quod.simulations.experiments.data.layouts import TITANIC
from quod.simulations.experiments.data.mat_file import read_spam
from quod.simulations.experiments.data.preparation import Preparation

CLEAN = """survived,pclass,sex,age,sibsp,parch,ticket,fare,cabin,embarked
0,3,male,,0,0,AB 1,8.05,,S
1,1,female,22.5,1,0,PC 2,135.633,B3,C
1,2,female,4,0,2,PC 2,15,,
0,3,male,4,0,0,77,7.925,,S
"""
CARSEATS = "Sales,CompPrice,Income,Advertising,Population,Price,ShelveLoc,Age,Education,Urban,US\n" + "".join(
    f"{5 + i % 4},{120 + i},{60 - i},{i % 3},{i * i},{100 + i % 7},{'BG'[i % 2]},{40 + i % 5},12,Yes,No\n"
    for i in range(10)
)


def written(path, content):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def prepared(path):
    rows = read_csv(path, TITANIC)
    return Preparation(rows).names, Preparation(rows).matrix(rows).tolist(), rows.targets.tolist()


def each_line(change):
    return "".join(change(line) + "\n" for line in CLEAN.splitlines())


VARIANTS = {
    "byte-order mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "upper case": CLEAN.upper(),
    "column order": each_line(lambda line: ",".join(line.split(",")[::-1])),
    "quotes and spaces": each_line(lambda line: ", ".join(f'"{cell} "' for cell in line.split(","))),
    "an index and trailing commas": each_line(lambda line: f"{len(line)},{line},,"),
    "a title and empty rows": "Passengers\n\n" + CLEAN.replace("S\n", "S\n,,,,,,,,,\n\n"),
    "other spellings": CLEAN.replace(",,", ",NA,").replace("\n1,", "\n1.0,").replace(",S", ",Southampton"),
}


@pytest.mark.parametrize("name", VARIANTS)
def test_a_file_as_users_save_it_reads_like_a_clean_one(name, tmp_path):
    assert prepared(written(tmp_path / "a.csv", VARIANTS[name])) == prepared(
        written(tmp_path / "b.csv", CLEAN)
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.replace("22.5", "old"), "a.csv:3: age is 'old'"),
        (CLEAN.replace("22.5", "1e99"), "a.csv:3: .*beyond the limit"),
        (CLEAN.replace("\n1,2", "\n2,2"), "a.csv:4: survived is '2'"),
        (CLEAN.replace("AB 1", "AB, 1"), "a.csv:2: the header has 10 cells, but this row has 11"),
        (CLEAN.replace("B3,", ""), "a.csv:3: the header has 10 cells, but this row has 9"),
        (CLEAN.replace("B3", '"B3'), "a.csv:3: .*quotes"),
        (CLEAN.replace("8.05", '"1,050"'), "a.csv:2: fare is '1,050', where the comma"),
        (CLEAN.replace("parch", "AGE"), "a.csv:1: the header has more than one column named age"),
        (CLEAN.replace("sex", "gender"), "a.csv:1: the header has no column named sex"),
        (CLEAN.replace("B3", "é").encode("cp1252"), "a.csv:3: this is not UTF-8"),
        (CLEAN.splitlines()[0], "no rows below the header"),
        (CARSEATS, "found no Titanic header"),
    ],
)
def test_a_bad_file_gets_its_line_and_cause(content, message, tmp_path):
    with pytest.raises(QuodError, match=message):
        read_csv(written(tmp_path / "a.csv", content), TITANIC)


def test_preparation_learns_from_the_training_rows_alone(tmp_path):
    rows = read_csv(written(tmp_path / "a.csv", CLEAN), TITANIC)
    preparation = Preparation(rows.take(slice(1, None)), seen_more_than=1, standardise=["pclass"])
    first = dict(zip(preparation.names, preparation.matrix(rows)[0], strict=True))
    expected = {"sex = female": 0, "age": 4, "sibsp": 0, "parch": 0, "ticket = pc 2": 0, "fare": 8.05}
    assert first == pytest.approx(expected | {"pclass": 1.5**0.5})


@pytest.fixture
def folder(tmp_path):
    header, *rows = CLEAN.splitlines(keepends=True)
    written(tmp_path / "titanic_training.csv", header + "".join(rows * 15) + rows[0][1:])
    written(tmp_path / "titanic_testing_data.csv", each_line(lambda line: line.partition(",")[2]))
    x = np.random.default_rng(0).poisson(1, (90, 32))
    x = x[np.argsort(x[:, 28] > 0)]
    savemat(
        tmp_path / "spam_data.mat",
        {"training_data": x, "training_labels": x[:, 28] > 0, "test_data": x[[0, -1]]},
    )
    return tmp_path


def test_predictions_are_written_and_dropped_rows_are_named(folder):
    outcome = run("trees-forests", data=folder, trees=5, min_leaf=1)
    assert outcome.files == {
        "predictions_titanic.csv": "id,survived\n1,0\n2,1\n3,1\n4,0\n",
        "predictions_spam.csv": "id,spam\n1,0\n2,1\n",
    }
    assert outcome.numbers["spam"]["tree"]["roots"][0]["feature"] == "!"
    assert "titanic_training.csv: dropped line 62, with no label." in outcome.notes
    assert not any("substitute" in line for line in outcome.data)


def test_validation_rows_never_reach_the_preparation(folder, monkeypatch):
    sizes = []
    monkeypatch.setattr(
        trees_forests, "Preparation", lambda rows, *a: sizes.append(len(rows)) or Preparation(rows, *a)
    )
    run("trees-forests", data=folder, trees=1)
    assert sizes.count(40) == 9  # three models by three folds, of the 60 labelled passengers


def test_files_are_told_apart_by_their_labels(folder):
    test, training, spam = (folder / name for name in ("a.csv", "b.csv", "spam_data.mat"))
    (folder / "titanic_testing_data.csv").rename(test)
    (folder / "titanic_training.csv").rename(training)
    assert "predictions_titanic.csv" in run("trees-forests", data=[test, spam, training], trees=1).files
    with pytest.raises(QuodError, match="name the training file too"):
        run("trees-forests", data=test)
    with pytest.raises(QuodError, match="3 folds need 3 rows labelled died, but there are 2"):
        run("trees-forests", data=[written(test, CLEAN), spam])
    with pytest.raises(QuodError, match="No such file"):
        run("trees-forests", data=folder / "absent.csv")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"training_labels": [0, 1]}, "training_labels is 1 × 2, but training_data has 3 rows"),
        ({"training_labels": [0, -1, 1]}, "row 2 of training_labels is -1"),
        ({"training_data": "words"}, "training_data is not a matrix"),
        ({"test_data": np.ones((2, 5))}, "test_data has 5 columns"),
        ({"test_data": np.diag([1, np.inf, 1])}, "row 2, column 2 of test_data"),
    ],
)
def test_a_bad_matlab_file_gets_its_cause(changes, message, tmp_path):
    savemat(tmp_path / "a.mat", {"training_data": np.eye(3), "training_labels": [0, 1, 1]} | changes)
    with pytest.raises(QuodError, match=message):
        read_spam(tmp_path / "a.mat")


def test_matlab_labels_may_be_a_column_and_the_file_must_be_whole(tmp_path):
    savemat(tmp_path / "a.mat", {"training_data": np.eye(3), "training_labels": [[0], [np.nan], [1]]})
    assert read_spam(tmp_path / "a.mat")[0].labelled.tolist() == [True, False, True]
    with pytest.raises(QuodError, match="cannot read this as a MATLAB file"):
        read_spam(written(tmp_path / "b.mat", (tmp_path / "a.mat").read_bytes()[:200]))


def test_carseats_predicts_unlabelled_test_rows_and_refuses_gaps(tmp_path):
    training = written(tmp_path / "carseats_train.csv", CARSEATS)
    written(tmp_path / "carseats_test.csv", CARSEATS.replace("\n8,", "\n,"))
    outcome = run("carseats-sgd", data=training)
    assert len(outcome.files["predictions_carseats.csv"].splitlines()) == 11
    assert "carseats_test.csv: predicted lines 5, 9 without scoring, for lack of Sales." in outcome.notes
    with pytest.raises(QuodError, match=r"carseats_train.csv:3: CompPrice is missing"):
        run("carseats-sgd", data=written(training, CARSEATS.replace(",121,", ",,")))
