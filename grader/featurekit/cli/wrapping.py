"""Prose for a terminal of any width."""

import textwrap

from featurekit.reports.terminal import WIDTH


def fitted(text: str, width: int) -> str:
    """Wraps each line, with a list's items hanging."""
    return "\n".join(
        textwrap.fill(
            line,
            min(width, WIDTH),
            subsequent_indent="  " * line.startswith("- "),
            break_long_words=False,
            break_on_hyphens=False,
        )
        for line in text.splitlines()
    )
