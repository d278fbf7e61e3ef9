"""Load a student's code and call it within limits, here or in a confined worker."""
