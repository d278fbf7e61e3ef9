"""Name a mistake that no course foresaw, by the one small edit of the code that mends it."""
