"""How sure a number is: intervals, comparisons and the bootstrap."""
