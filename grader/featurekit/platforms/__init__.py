"""Front ends: pytest, notebooks, nbgrader, course CI and learning platforms."""
