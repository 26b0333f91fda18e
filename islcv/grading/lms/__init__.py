"""A learning management system's sheet: read it, find the students in it, and fill it in."""
