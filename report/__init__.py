"""Outcomes to LaTeX, PDF and HTML."""
