"""Marking by hand, in JupyterLab."""
