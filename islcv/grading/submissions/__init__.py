"""What was handed in, whose it is, and which cells answer which question."""
