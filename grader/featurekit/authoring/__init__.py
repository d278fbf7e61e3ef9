"""For an author: start a course, and prove it."""
