"""What runs inside the workers: one module for each kind of target."""
