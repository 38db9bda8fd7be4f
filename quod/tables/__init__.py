"""What is known about each function and each distribution, one entry apiece."""
