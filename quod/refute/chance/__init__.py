"""Random quantities as terms in independent sources, and their moments."""
