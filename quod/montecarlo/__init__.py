"""Monte Carlo and numerical checks with error control. Only `outcome` and `targets` load without NumPy."""
