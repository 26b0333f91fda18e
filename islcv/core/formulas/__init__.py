"""From a formula's text to a matrix of numbers: expressions, then terms, then a design."""
