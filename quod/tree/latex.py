"""A tree as LaTeX that needs only amsmath and amssymb, and that `quod.read` reads back as the same tree."""

from collections.abc import Sequence

from quod.tree import build
from quod.tree.node import BOUND_FROM, DERIVATIVES, Node
from quod.tree.printer import Level, Printed, Printer, decimal, is_family, script
from quod.tree.walk import conjuncts, transform

_SIGNS = {
    "eq": "=", "ne": r"\ne", "lt": "<", "le": r"\le", "gt": ">", "ge": r"\ge", "succ": r"\succ",
    "succeq": r"\succeq", "approx": r"\approx", "distributed": r"\sim",
}  # fmt: skip
_CONNECTIVES = {
    "and": (r"\text{ and }", Level.AND), "or": (r"\text{ or }", Level.OR),
    "implies": (r"\implies", Level.ARROW), "iff": (r"\iff", Level.ARROW),
}  # fmt: skip
_LARGE = {
    "sum": r"\sum", "product": r"\prod", "max_over": r"\max", "min_over": r"\min", "minimum": r"\min",
    "maximum": r"\max", "argmin": r"\operatorname*{argmin}", "argmax": r"\operatorname*{argmax}",
}  # fmt: skip
_COMMANDS = "exp log sin cos tan arcsin arccos arctan sinh cosh tanh max min det Phi"
_FUNCTIONS = {name: "\\" + name for name in _COMMANDS.split()} | {
    "gamma": r"\Gamma", "trace": r"\operatorname{tr}", "diagonal": r"\operatorname{diag}",
    "expectation": r"\mathbb{E}", "variance": r"\operatorname{Var}", "covariance": r"\operatorname{Cov}",
    "probability": r"\Pr",
}  # fmt: skip
_FENCES = {"abs": (r"\lvert", r"\rvert"), "floor": (r"\lfloor", r"\rfloor"), "ceil": (r"\lceil", r"\rceil")}


class Latex(Printer):
    def other(self, node: Node) -> Printed:
        if node.op in _SIGNS:
            return self.text(node.args[0], Level.SUM) + self.continued(node), Level.RELATION
        if node.op in _CONNECTIVES:
            sign, level = _CONNECTIVES[node.op]
            return f" {sign} ".join(self.text(part, Level(level + 1)) for part in node.args), level
        name = node.name or node.op
        return self.called(_FUNCTIONS[name], node.args) if name in _FUNCTIONS else super().other(node)

    def continued(self, relation: Node) -> str:
        """A relation without its left side."""
        right = relation.args[1]
        if relation.op == "approx" and right.op == "number":
            places = int(relation.value)
            if places < 0:
                return rf" \approx {decimal(right.value / 10**-places, 0)} \times 10^{{{-places}}}"
            return rf" \approx {decimal(right.value, places)}"
        return f" {_SIGNS[relation.op]} {self.text(right, Level.SUM)}"

    def _chain(self, node: Node) -> Printed:
        text, last, level = "", None, Level.RELATION
        for link in node.args:
            if link.op in _SIGNS and link.args[0] == last:
                text += self.continued(link)
            else:
                text, level = (text + r" \text{ and } ", Level.AND) if text else (text, level)
                text += self.text(link, Level.RELATION)
            last = link.args[link.op != "approx"] if link.op in _SIGNS else None
        return text, level

    def _true(self, node: Node) -> Printed:
        return r"\text{true}", Level.ATOM

    def _not(self, node: Node) -> Printed:
        (statement,) = node.args
        if statement.op == "integer":
            return self.text(statement.args[0]) + r" \notin \mathbb{Z}", Level.RELATION
        return r"\text{not } " + self.fenced(self.text(statement)), Level.RELATION

    def _integer(self, node: Node) -> Printed:
        return self.text(node.args[0]) + r" \in \mathbb{Z}", Level.RELATION

    def said(self, subject: str, words: str, rest: Sequence[Node] = ()) -> Printed:
        return rf"{subject} \text{{ {words}{' ' * bool(rest)}}} {self.listed(rest)}".rstrip(), Level.RELATION

    def _property(self, node: Node) -> Printed:
        return self.said(self.text(node.args[0]), node.name)

    _function_property = _property

    def _behaves(self, node: Node) -> Printed:
        return self.said(self.text(node.args[1]), node.name + " in", node.args[:1])

    def members(self, node: Node) -> str:
        if not is_family(node) or not node.shape:
            return self.text(node)
        return self.family(node.name, node.shape[0])

    def family(self, name: str, count: Node) -> str:
        between = ", " if count == build.TWO else r", \dots, "
        return between.join(self.member(name, [index])[0] for index in (build.ONE, count))

    def _independent(self, node: Node) -> Printed:
        return self.said(", ".join(map(self.members, node.args)), "independent")

    _independent_members = _independent

    def _identical_members(self, node: Node) -> Printed:
        return self.said(self.members(node.args[0]), "identically distributed")

    def _eigenvalues(self, node: Node) -> Printed:
        return self.said(self.members(node.args[0]), node.op.replace("_", " ") + " of", node.args[1:])

    _singular_values = _eigenvalues

    def _law(self, node: Node) -> Printed:
        if node.name == "chi2":
            return r"\chi^2" + script("_", self.text(node.args[0])), Level.POWER
        word = node.name.title().replace("_", "")
        return self.called(r"\mathcal{N}" if node.name == "normal" else rf"\text{{{word}}}", node.args)

    def _forall(self, node: Node) -> Printed:
        clauses = []
        while node.op == "forall":
            index, low, high = map(self.text, node.args[:3])
            clauses.append(rf"{index} = {low}, \dots" + f", {high}" * (node.args[2] != build.INFINITY))
            node = node.args[3]
        if node.op == "only":
            clauses.append(self.listed(conjuncts(node.args[0])))
            node = node.args[1]
        return self.text(node, Level.ARROW) + r" \text{ for all } " + r";\ ".join(clauses), Level.QUANTIFIED

    def _only(self, node: Node) -> Printed:
        return rf"{self.text(node.args[1])} \text{{ if }} {self.text(node.args[0])}", Level.ARROW

    def _tuple(self, node: Node) -> Printed:
        return self.listed(node.args), Level.AND

    def _named(self, node: Node) -> Printed:
        arguments = node.args[1:]
        if not arguments:
            return self.name(node.name)
        return (
            self.member(node.name, arguments)
            if node.name.endswith("_")
            else self.called(node.name, arguments)
        )

    def _call(self, node: Node) -> Printed:
        return self.called(node.name, node.args)

    def _apply(self, node: Node) -> Printed:
        first = node.args[0]
        if node.name in _FENCES and not (node.name == "abs" and node.shape):
            return self.fenced(self.text(first), *_FENCES[node.name]), Level.ATOM
        if node.name == "factorial":
            return self.base(first) + "!", Level.POWER
        return self.binomial(*node.args) if node.name == "binomial" else self.other(node)

    def binomial(self, top: Node, bottom: Node) -> Printed:
        return rf"\binom{{{self.text(top)}}}{{{self.text(bottom)}}}", Level.ATOM

    def _root(self, node: Node) -> Printed:
        degree = "" if node.args[1] == build.TWO else f"[{self.text(node.args[1])}]"
        return rf"\sqrt{degree}{{{self.text(node.args[0])}}}", Level.FRACTION

    def _log_base(self, node: Node) -> Printed:
        return self.called(r"\log" + script("_", self.text(node.args[1])), node.args[:1])

    def _indicator(self, node: Node) -> Printed:
        return r"\mathbf{1}" + self.fenced(self.text(node.args[0]), "[", "]"), Level.ATOM

    def _cases(self, node: Node) -> Printed:
        rows = [
            [
                self.text(value),
                r"\text{otherwise}" if test == build.TRUE else r"\text{if } " + self.text(test),
            ]
            for test, value in zip(node.args[::2], node.args[1::2], strict=True)
        ]
        return self.table("cases", rows), Level.OPEN

    def _expectation(self, node: Node) -> Printed:
        count = 2 if node.op == "covariance" else 1
        subjects, conditions = node.args[:count], node.args[count:]
        if subjects[0].shape and subjects[1:] == subjects[:1]:
            subjects = subjects[:1]
        inside = r" \mid ".join(self.listed(part) for part in (subjects, conditions) if part)
        return _FUNCTIONS[node.op] + self.fenced(
            inside, *("[]" if node.op == "expectation" else "()")
        ), Level.ATOM

    _variance = _covariance = _probability = _expectation

    def operator(self, head: str, body: Node, variable: Node | None = None) -> Printed:
        """A later operator on the same variable, or a later product, would be read as outside this one."""
        last = body.args[-1] if body.op == "mul" else None
        rival = last and last.op in BOUND_FROM and (last.args[0] == variable or last.op == "product")
        return f"{head} {self.text(body, Level.SLASHED if rival else Level.OPEN)}", Level.OPEN

    def _sum(self, node: Node) -> Printed:
        index, low, high = map(self.text, node.args[:3])
        body, condition = node.args[3], ""
        if body.op == "only":
            condition, body = r",\, " + self.listed(conjuncts(body.args[0])), body.args[1]
        if node.op.endswith("_over"):
            return self.operator(
                rf"{_LARGE[node.op]}_{{{index} = {low}, \dots, {high}{condition}}}", body, node.args[0]
            )
        return self.operator(
            f"{_LARGE[node.op]}_{{{index}={low}{condition}}}{script('^', high)}", body, node.args[0]
        )

    _product = _max_over = _min_over = _sum

    def _tabulate(self, node: Node) -> Printed:
        index, _, size, body = node.args
        if body.op == "named" and body.name.endswith("_") and body.args[1:] == (index,) and not body.shape:
            return self.name(body.name)
        return (
            f"{self.fenced(self.text(body))}_{{{self.text(index)}=1}}{script('^', self.text(size))}",
            Level.POWER,
        )

    def _integral(self, node: Node) -> Printed:
        variable, low, high = map(self.text, node.args[:3])
        text, _ = self.operator(r"\int" + script("_", low) + script("^", high), node.args[3])
        return rf"{text} \, \mathrm{{d}}{variable}", Level.OPEN

    def _limit(self, node: Node) -> Printed:
        point = (
            self.text(node.args[1], Level.INDEXED) + "^" + node.name if node.name else self.text(node.args[1])
        )
        return self.operator(rf"\lim_{{{self.text(node.args[0])} \to {point}}}", node.args[2], node.args[0])

    def _minimum(self, node: Node) -> Printed:
        variable, domain, body = node.args
        facts, whole = list(conjuncts(domain)), Node("integer", (variable,))
        space = r"\mathbb{Z}" if whole in facts else r"\mathbb{R}"
        space += script("^", self.size(variable)) if variable.shape else ""
        match [fact.op for fact in facts if fact.args[:1] == (variable,)]:
            case ["ge" | "gt" as above, "le" | "lt" as below] if len(facts) == 2:
                ends = self.listed(fact.args[1] for fact in facts)
                space, facts = "(["[above == "ge"] + ends + ")]"[below == "le"], []
        conditions = ", ".join(self.text(fact, Level.RELATION) for fact in facts if fact != whole)
        under = rf"{self.text(variable)} \in {space}" + f" : {conditions}" * bool(conditions)
        head = _LARGE[node.op] if not node.name else r"\sup" if node.op == "maximum" else r"\inf"
        return self.operator(f"{head}_{{{under}}}", body, variable)

    _maximum = _argmin = _argmax = _minimum

    def differential(self, top: str, bottom: str) -> str:
        return rf"\frac{{{top}}}{{{bottom}}}"

    def _derivative(self, node: Node) -> Printed:
        variable, body = node.args
        order = 1
        while body.op == "derivative" and body.args[0] == variable:
            order, body = order + 1, body.args[1]
        mark = "d" if variable.op == "symbol" and body.free <= {variable.name} else r"\partial"
        power = script("^", str(order)) if order > 1 else ""
        below = self.text(variable, Level.INDEXED if power else Level.POWER)
        return self.operator(self.differential(mark + power, f"{mark} {below}{power}"), body)

    def _jacobian(self, node: Node) -> Printed:
        below = self._transpose(build.transpose(node.args[0]))[0]
        return self.operator(self.differential(r"\partial", rf"\partial {below}"), node.args[1])

    def _gradient(self, node: Node) -> Printed:
        order = "^2" if node.op == "hessian" else ""
        variable, body = node.args
        head = r"\nabla" + script("_", self.text(variable)) + order
        if body.op in ("call", "named") and not variable.free <= body.free:
            return f"{head} {self.fenced(self.text(body))}", Level.OPEN  # not the gradient at that point
        return self.operator(head, body)

    _hessian = _gradient

    def _at(self, node: Node) -> Printed:
        variable, point, body = node.args
        inner, order = body, 0
        while inner.op == "derivative" and inner.args[0] == variable:
            inner, order = inner.args[1], order + 1
        function = (
            inner.args[1] if inner.op in ("gradient", "hessian") and inner.args[0] == variable else inner
        )
        if function.op in ("call", "named") and function.args[function.op == "named" :] == (variable,):
            if function is not inner and not order:
                nabla = r"\nabla^2 " if inner.op == "hessian" else r"\nabla "
                return self.called(nabla + function.name, [point])[0], Level.PRODUCT
            if order and function is inner and "^" not in inner.name and not inner.name.endswith("_"):
                return self.called(inner.name + "'" * order, [point])
        if body.op in DERIVATIVES and point.op == "named" and not point.args[1:]:
            return self.show(transform(body, lambda part: point if part == variable else part))
        where = f"_{{{self.text(variable)} = {self.text(point)}}}"
        return self.evaluated(self.text(body, Level.OPEN)) + where, Level.OPEN

    def evaluated(self, body: str) -> str:
        return rf"\left. {body} \right|"


def latex(node: Node) -> str:
    return Latex().text(node)
