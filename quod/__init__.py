"""Check the derivations of machine learning and statistics."""
