"""The Monte Carlo checks of the catalogue, and the experiments."""
