"""What cheap reasoning knows of a node: intervals, linear facts, wholeness and the structure of matrices."""
