"""Reading one given: what it declares, and the facts that it adds."""
