"""The givens that the results on regression and regularisation share."""

DESIGN = [r"X \in \mathbb{R}^{n \times d}"]
FULL_RANK = [*DESIGN, r"X \text{ full column rank}"]
OBSERVED = [r"y \in \mathbb{R}^n", r"w \in \mathbb{R}^d"]
NOISY = [
    *FULL_RANK,
    r"w^* \in \mathbb{R}^d",
    r"\sigma > 0",
    r"z \sim \mathcal{N}(0, \sigma^2 I_n)",
    r"y := X w^* + z",
    r"G := X^\top X",
]
EIGENVALUES = r"\gamma_1, \dots, \gamma_d \text{ eigenvalues of } G"
RIDGE = [*NOISY, r"\lambda > 0", r"\hat{w} := (G + \lambda I)^{-1} X^\top y"]

# The running example: a straight line through four points.
LINE = r"X := \begin{pmatrix} 1 & 0 \\ 1 & 1 \\ 1 & 2 \\ 1 & 3 \end{pmatrix}"
LINE_OBSERVED = [LINE, r"y := \begin{pmatrix} 1 \\ 3 \\ 4 \\ 8 \end{pmatrix}"]
LINE_NOISY = [
    LINE,
    r"w^* := \begin{pmatrix} 1 \\ 2 \end{pmatrix}",
    r"z \sim \mathcal{N}(0, I_4)",
    "y := X w^* + z",
]
LINE_RIDGE = [*LINE_NOISY, r"\hat{w} := (X^\top X + I)^{-1} X^\top y"]
