"""From a formula's text to a matrix of numbers: expressions, factors, terms, then a design."""
