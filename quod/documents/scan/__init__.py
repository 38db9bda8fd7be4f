"""From a file to its prose, comments and formulas, with macros expanded and true positions."""
