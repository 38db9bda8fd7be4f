import pytest

from quod.verdicts import Decision, Verdict

# Each document ends in a step that holds with the first piece in the place of @, and is a slip with the second.
CASES = {
    "scalars": (r"\[ (a + b)^2 = a^2 + @ ab + b^2 \]", "2", "3"),
    "bold arrays": (r"\[ (\mathbf{A} \mathbf{B})^\top = @ \]", r"\mathbf{B}^\top \mathbf{A}^\top", r"\mathbf{A}^\top \mathbf{B}^\top"),
    "plain arrays": (r"\[ \|y - Xw\|^2 = y^T y - 2 y^T X w + w^T @ w \]", "X^T X", "X X^T"),
    "primes": (r"\[ (y - Xb)'(y - Xb) = y'y @ 2 b'X'y + b'X'Xb \]", "-", "+"),
    "misfit": (r"\[ \mathbf{x} (\mathbf{x}^\top \mathbf{w}) = (@) \mathbf{w} + 0 \mathbf{x} \]", r"\mathbf{x} \mathbf{x}^\top", r"\mathbf{x}^\top \mathbf{x}"),
    "prose": (r"Let $A$ be a @ matrix. Then \[ \nabla_x x^\top A x = 2 A x \]", "symmetric", "square"),
    "where": (r"\[ x^\top A y = y^\top A x \] where $A \in \mathbb{R}^{n \times n}$ is @.", "symmetric", "arbitrary"),
    "bare nabla": (r"Let $J(w) = w^\top w$. Then \[ \nabla J(w) = @ w \]", "2", "3"),
    "operand on top": (r"\[ L = (y - wx)^2 \] so \[ \frac{\partial L}{\partial w} = @ 2x (y - wx) \]", "-", "+"),
    "by a variance": (r"\[ \frac{\partial}{\partial \sigma^2} \log \sigma^2 = \frac{1}{\sigma^@} \]", "2", "4"),
    "samples": (r"\[ \frac{\partial}{\partial \theta_j} \sum_i (\theta^T x^{(i)})^2 = @ \sum_i \theta^T x^{(i)} x_j^{(i)} \]", "2", "4"),
    "rows": (r"\[ \sum_{i=1}^n y_i \mathbf{x}_i = @ \mathbf{X}^\top \mathbf{y} \]", "", "-"),
    "means": (r"\[ \sum_{i=1}^n (x_i - \bar{x})^2 = \sum_{i=1}^n x_i^2 - @ \bar{x}^2 \]", "n", ""),
    "dots": (r"\[ \log(a_1 \cdots a_n) = @ \sum_{i=1}^n \log a_i \]", "", "-"),
    "logistic": (r"\[ \sigma(-z) = 1 @ \sigma(z) \]", "-", "+"),
    "words": (r"\[ \text{RSS} = \sum_i r_i^2 \] so \[ \frac{\partial \text{RSS}}{\partial r_j} = @ r_j \]", "2", "3"),
    "product rule": (r"\[ \log p(x, z; \theta) - \log p(z) = @ \log p(x \mid z; \theta) \]", "", "-"),
    "two outcomes": (r"\[ p(y = 1 \mid x) = 1 @ p(y = 0 \mid x) \]", "-", "+"),
    "weights": (r"\[ \int q(z) \log \frac{p(x, z)}{q(z)} dz = E_q[\log p(x, z)] @ E_q[\log q(z)] \]", "-", "+"),
    "laws": (r"Let $X \sim \text{Poisson}(\lambda)$. Then \[ 2 E[X^2] = 2 \lambda^2 + @ \lambda \]", "2", "3"),
    "two derivatives": (r"\[ \frac{\partial L}{\partial m} = a - n m \] \[ \frac{\partial L}{\partial n} = a - m n^2 \] Setting these to zero, \[ m = @ \frac{a}{n} \]", "", "-"),
    "named moments": (r"\[ E[X^2] - 2 \mu E[X] + \mu^2 = E[X^2] @ \mu^2 \]", "-", "+"),
    "bare expectations": (r"\[ E[(X - EX) Y] = E[XY] @ E[X] E[Y] \]", "-", "+"),
    "estimates": (r"\[ \frac{\partial L}{\partial m} = a - b m \] Setting this to zero, \[ m_{ML} = @ \frac{a}{b} \]", "", "-"),
    "by an inverse": (r"\[ \nabla_{\Sigma^{-1}} \log |\Sigma| + \nabla_{\Sigma^{-1}} x^T \Sigma^{-1} x = x x^T @ \Sigma \]", "-", "+"),
    "dropped index": (r"\[ y_i x_i - p x = (y_i @ p) x \]", "-", "+"),
    "labelled means": (r"\[ E(X - \mu_X) = E(X) @ \mu_X \]", "-", "+"),
    "runs": (r"\[ \log (p(x_1) \cdots p(x_n)) = @ \sum_i \log p(x_i) \]", "", "-"),
    "long sums": (r"\[ \sum_{i=1}^n (x_i - m)^2 = \sum_{i=1}^n x_i^2 - @ x_i m + m^2 \]", "2", "3"),
    "bars": (r"\[ \int_0^1 x^2 \, dx = \left[ \frac{x^3}{@} \right]_0^1 \]", "3", "2"),
    "primed function": (r"Let $f(x) = x^3$. Then $f'(x) = @ x^2 + 0$.", "3", "2"),
    "hidden dependence": (r"\[ \frac{\partial}{\partial z} y^2 = @ y \frac{\partial y}{\partial z} \]", "2", "3"),
    "iterates": (r"\[ \|\mathbf{x}^{t} - \mathbf{g}\|^2 = \|\mathbf{x}^t\|^2 @ 2 \mathbf{g}^T \mathbf{x}^{t} + \|\mathbf{g}\|^2 \]", "-", "+"),
    "loose transposes": (r"\[ (\mathbf{x} - \mathbf{m})^2 = \mathbf{x}^2 @ 2 \mathbf{x} \mathbf{m} + \mathbf{m}^2 \]", "-", "+"),
    "a site's macros": (r"\[ (\bX \bw)^T = @ \]", r"\bw^T \bX^T", r"\bw^T \bX"),
    "reversed": (r"\[ x^2 + 1 @ 2x \]", r"\ge", r"\le"),
    "Bayes": (r"\[ 2 p(y \mid x) = @ \frac{p(x \mid y) p(y)}{\sum_{y'} p(x \mid y') p(y')} \]", "2", "3"),
    "proportional": (r"\[ p(\mu \mid x) \propto e^{-(x - \mu)^2} \propto e^{-\mu^2 @ 2 x \mu} \]", "+", "-"),
    "constant": (r"\[ f(w) = (w - a)^2 = w^2 @ 2 a w + \text{const} \]", "-", "+"),
    "order": (r"\[ \sqrt{x + h} = \sqrt{x} + \frac{h}{@ \sqrt{x}} + O(h^2) \]", "2", ""),
    "optimisers": (r"\[ \arg\max_w e^{-(w - a)^2} = \arg@_w (w - a)^2 \]", r"\min", r"\max"),
    "moments": (r"\[ \mathrm{Var}(aX + b) = @ \mathrm{Var}(X) + 0 b \]", "a^2", "a"),
    "independence": (r"\[ \mathrm{Var}(X - Y) = \mathrm{Var}(X) @ \mathrm{Var}(Y) \]", "+", "-"),
    "solving": (r"We solve \begin{align} X^T (y - X w) &= 0 \\ w &= @ (X^T X)^{-1} X^T y \end{align}", "", "-"),
    "set to zero": (r"\[ \frac{\partial L}{\partial m} = a - n m \] Setting this to zero, \[ \hat{m} = @ \frac{a}{n} \]", "", "-"),
    "restated": (r"\[ f(x) = (x + 1)^2 \] Expanding gives \[ f(x) = x^2 + @ x + 1 \]", "2", "3"),
    "idle symbols": (r"\[ Q = a \log p + b^2 \] so \[ \frac{\partial Q}{\partial p} = @ \frac{a}{p} \]", "", "-"),
    "inline": (r"Hence $f = (a + b)(a - b) = a^2 @ b^2$.", "-", "+"),
}  # fmt: skip


@pytest.mark.parametrize(("text", "right", "wrong"), CASES.values(), ids=CASES)
def test_a_right_step_is_likely_and_its_slip_suspect(verdicts, text, right, wrong):
    assert verdicts(text.replace("@", right)).split()[-1] == "likely"
    assert verdicts(text.replace("@", wrong)).split()[-1] == "suspect"


@pytest.mark.parametrize(
    "text",
    [
        r"\[ X^\top X w = X^\top y \]",
        r"\[ \sum_i p_i (1 + x_i) = 1 + \sum_i p_i x_i \]",
        r"\[ \mathbb{E}[(y - f)^2] = \sigma^2 \]",
        r"\[ \frac{\partial L}{\partial w} = \frac{\partial L}{\partial z} \frac{\partial z}{\partial w} \]",
        r"\[ p(x, y) = p(x) p(y) \]",
        r"\[ f(t x + (1 - t) y) \le t f(x) + (1 - t) f(y) \]",
        r"\[ x^\top \Sigma^{-1} \mu = \mu^\top \Sigma^{-1} x \]",
        r"\begin{align} a &= x + y \\ b &= x - y \end{align}",
        r"\[ w = w - \eta g \]",
        r"\item We get \[ f(x) = x^2 \] \item We get \[ f(x) = x^3 \]",
        r"\begin{align} \mathbb{E}[x] &= 0 \\ \mathbb{E}[x^2] &= 1 \end{align}",
        r"\textbf{Problem 1.} \[ f(x) = x^2 \] \textbf{Problem 2.} We have \[ f(x) = x^3 \]",
        r"\[ x^2 = 2x \implies x (x - 2) = 0 \]",
        r"\begin{itemize} \item $J(w) = w^2$. \item $J(w) = w^3$. \end{itemize} \[ J'(w) = 3 w^2 \]",
        r"\section{A} \[ f(x) = x^2 \] \section{B} We have \[ f(x) = x^3 \]",
    ],
)
def test_what_may_rest_on_something_unsaid_raises_no_alarm(verdicts, text):
    assert not {"suspect", "refuted"} & set(verdicts(text).split())


def test_the_reading_is_shown(steps):
    [step] = steps(r"\[ \mathbf{w}^\top \mathbf{x} \log a^2 = 2 \mathbf{x}^\top \mathbf{w} \log a \]")
    assert [str(line) for line in step.reading] == ["w, x ∈ ℝⁿ", "a > 0"]


def test_givens_and_inferred_symbols_mix(verdicts):
    text = (
        "% given: A \\in \\mathbb{R}^{n \\times n}\n% given: A \\text{ @}\n\\[ x^\\top A y = y^\\top A x \\]"
    )
    assert verdicts(text.replace("@", "symmetric")) == "likely"
    assert verdicts(text.replace("@", "invertible")) == "suspect"


def test_a_reading_that_ran_out_of_time_stops_the_blame(verdicts, decide):
    def slow_when_bounded(claim, givens, seed):
        if givens.facts:
            return Decision(Verdict.UNKNOWN, reason="time limit reached")
        return decide(claim, givens, seed)

    assert verdicts(r"\[ |a| + b = a + b \]", decide=slow_when_bounded) == "unknown"
