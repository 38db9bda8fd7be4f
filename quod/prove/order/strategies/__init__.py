"""The search for a proof of an inequality between numbers."""
