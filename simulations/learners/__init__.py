"""Learning methods written in NumPy, shared by the experiments and the catalogue's simulations."""
