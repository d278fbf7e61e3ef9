# These have the exercises' file names, and are no student's work.
collect_ignore = ["right", "wrong"]
