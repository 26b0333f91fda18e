"""Run a notebook in a confined kernel, and turn the runs into points."""
