"""The colours, and the drawing behind each result's ``plot``."""
