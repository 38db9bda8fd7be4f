"""Outcomes as people and programs read them: terminal text, JSON and Markdown."""
