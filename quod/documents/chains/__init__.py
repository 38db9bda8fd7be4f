"""From a formula's tokens to its chains of relations."""
