"""What a grading run stores, and what it tells students and instructors."""
