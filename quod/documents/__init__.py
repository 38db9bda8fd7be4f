"""Check the mathematics in LaTeX, Markdown and notebook files."""
