"""The most that the reader accepts. Each figure is far above what people write."""

MAX_LENGTH = 20_000  # characters in a formula
MAX_NESTING = 50  # brackets, arguments and operators inside one another
MAX_DIGITS = 1_000  # in one number
MAX_NODES = 100_000  # in a formula, once its definitions are written out
MAX_DEPTH = 150  # of that formula's tree
MAX_FACTORS_READ = 100_000  # over all the passes that settle a formula's sizes
