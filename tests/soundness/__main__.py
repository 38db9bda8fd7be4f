"""`python -m soundness [COUNT [FIRST]]`, from tests/: exits with 1 if a proved claim is refuted."""

import argparse
import sys
import traceback
from collections import Counter

from soundness.cases import Outcome, run, run_theorem

parser = argparse.ArgumentParser(
    description="Prove generated claims with the refuter off, then try to refute them."
)
parser.add_argument("count", type=int, nargs="?", default=20_000)
parser.add_argument("first", type=int, nargs="?", default=0)
parser.add_argument("--theorems", action="store_true", help="try to refute instances of theorems instead")
arguments = parser.parse_args()

tally = Counter()
for number in range(arguments.first, arguments.first + arguments.count):
    try:
        outcome = run_theorem(number) if arguments.theorems else run(number)
    except Exception:
        outcome = Outcome("crashed", traceback.format_exc(limit=-3))
    tally[outcome.kind] += 1
    if outcome.kind in ("unsound", "crashed", "refuted only outside the provisos"):
        print(f"case {number} {outcome.kind}: {outcome.report}", flush=True)
    if tally.total() % 1000 == 0 or tally.total() == arguments.count:
        print(", ".join(f"{count} {kind}" for kind, count in tally.most_common()), flush=True)
sys.exit(bool(tally["unsound"] or tally["crashed"]))
