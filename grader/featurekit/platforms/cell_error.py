"""An error for a notebook's cell that is a message to the student, with no code of ours."""


class CellError(ValueError):
    def _render_traceback_(self) -> list[str]:
        """IPython shows these lines in place of a traceback."""
        return str(self).split("\n")
