"""The instructor's notebook: its questions, its files and its student copy."""
