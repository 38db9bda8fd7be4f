"""Evaluates a formula whose random symbols are each given as a list of equally likely outcomes."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from quod.montecarlo.numeric import evaluate
from quod.tree import build
from quod.tree.givens import Givens, Symbol
from quod.tree.node import Node
from quod.tree.walk import transform, unfold


def evaluate_averaging(node: Node, givens: Givens, values: Mapping[str, Any]) -> Any:
    """The outcomes lie along the first axis, and each moment is taken over them."""
    symbols, known = dict(givens.symbols), dict(values)
    givens = replace(givens, symbols=symbols)

    def mean(body: Node) -> Node:
        if not givens.random_names(body):
            return body
        average = build.symbol(f"mean {len(symbols)}", body.shape)
        known[average.name] = np.mean(evaluate(body, givens, known), axis=0)
        symbols[average.name] = Symbol(average)
        return average

    def averaged(part: Node) -> Node:
        match part.op, part.args:
            case "expectation", (body,):
                return mean(body)
            case "probability", (event,):
                return mean(Node("indicator", (event,)))
            case ("variance", (_,)) | ("covariance", (_, _)):
                first, last = (build.sub(side, mean(side)) for side in (part.args[0], part.args[-1]))
                return mean(build.mul(first, build.transpose(last)))
        return part

    return evaluate(transform(unfold(node), averaged), givens, known)
