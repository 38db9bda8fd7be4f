"""The typed tree that reading produces and that proving, refuting and printing consume."""
