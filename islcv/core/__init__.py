"""The library. It knows nothing of the course or the grader. Start reading at ``crossval``."""
