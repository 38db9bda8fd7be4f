"""quod from Python: scripts, tests, the REPL and notebooks."""
