"""Where data enter: a DataFrame's columns, checked once and read by position."""
