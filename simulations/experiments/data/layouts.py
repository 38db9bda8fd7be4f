"""The CSV layouts that the experiments read."""

from quod.simulations.experiments.data.columns import YES_OR_NO, Column, Layout


def _words_or_initials(*words: str) -> dict[str, float | str]:
    return {spelling: word for word in words for spelling in (word.casefold(), word[0].casefold())}


TITANIC = Layout(
    "Titanic",
    Column("survived", spellings=YES_OR_NO | {"survived": 1.0, "died": 0.0}, optional=True),
    (
        Column("pclass", spellings={"1": 1.0, "2": 2.0, "3": 3.0, "1st": 1.0, "2nd": 2.0, "3rd": 3.0}),
        Column("sex", categorical=True, spellings=_words_or_initials("female", "male")),
        Column("age"),
        Column("sibsp"),
        Column("parch"),
        Column("ticket", categorical=True, optional=True),
        Column("fare", optional=True),
        Column("cabin", categorical=True, optional=True),
        Column(
            "embarked",
            categorical=True,
            spellings=_words_or_initials("Cherbourg", "Queenstown", "Southampton"),
            optional=True,
        ),
    ),
    ("titanic_training.csv", "titanic_testing_data.csv"),
)

CARSEATS_NUMBERS = ("CompPrice", "Income", "Advertising", "Population", "Price", "Age", "Education")
CARSEATS = Layout(
    "Carseats",
    Column("Sales", optional=True),
    (
        *(Column(name, gaps=False) for name in CARSEATS_NUMBERS),
        Column(
            "ShelveLoc", categorical=True, spellings=_words_or_initials("Bad", "Medium", "Good"), gaps=False
        ),
        Column("Urban", spellings=YES_OR_NO, gaps=False),
        Column("US", spellings=YES_OR_NO, gaps=False),
    ),
    ("carseats_train.csv", "carseats_test.csv"),
)
