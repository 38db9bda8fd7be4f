"""Z3 on a polynomial abstraction, with instances of standard lemmas."""
