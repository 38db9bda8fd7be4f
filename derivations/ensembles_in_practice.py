"""How many trees a forest needs."""

from quod.catalogue import Result
from quod.derivations.topics import ENSEMBLES

ensemble_size = Result(
    "ensemble-size",
    "How many trees",
    topic=ENSEMBLES,
    kind="empirical",
    about="Add trees until the out-of-bag or validation error levels off. More trees cost time, but do not "
    "overfit: they only take the vote closer to its limit. On spam, a forest's out-of-bag error stays near "
    "0.12 from 25 trees to 400.",
    see=["average-correlated", "out-of-bag"],
)
