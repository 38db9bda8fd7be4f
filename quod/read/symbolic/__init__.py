"""Reading SymPy objects."""
