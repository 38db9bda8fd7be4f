"""quod against its peers and its own targets. Run `python -m benchmarks` from the project's root."""
