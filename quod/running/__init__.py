"""Runs checks in worker processes that can be killed. The calling process imports no mathematics."""
