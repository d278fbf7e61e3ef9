"""Find a submission, load its code, and call it here or in a worker."""
