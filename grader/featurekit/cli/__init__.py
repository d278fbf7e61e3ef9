"""The `featurekit` command. Each module imports pandas only once its command runs."""

import contextlib
import errno
import io
import os
import sys
import traceback
from typing import Any

import click

from featurekit import __version__
from featurekit.cli.audit import audit
from featurekit.cli.check import check
from featurekit.cli.course import course
from featurekit.cli.grade import grade
from featurekit.cli.handout import gradescope, handout
from featurekit.cli.hint import hint
from featurekit.cli.nbgrader import nbgrader
from featurekit.cli.options import GRADER_FAULT
from featurekit.courses import BadCourse, default_course
from featurekit.platforms.nbgrader import BadAssignment
from featurekit.settings import BadSettings
from featurekit.submissions.entries import NotAClass
from featurekit.text import LANGUAGES, say
from featurekit.workers.launching import ONE_THREAD


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.exceptions.Exit, click.Abort, BrokenPipeError):
            raise
        except (BadSettings, BadAssignment, NotAClass) as error:
            raise click.UsageError(str(error)) from error
        except OSError as error:
            said = ": ".join(str(x) for x in [error.filename, error.strerror or error] if x)
            if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EIO):
                raise click.UsageError(said) from error
            click.echo(f"Error: {said}", err=True)
            ctx.exit(GRADER_FAULT)
        except Exception:
            # Python's own exit code, 1, would read as a mark below the pass mark.
            traceback.print_exc()
            for lang in LANGUAGES:
                click.secho(say("summary.grader-fault", lang), fg="red", bold=True, err=True)
            ctx.exit(GRADER_FAULT)


@click.group(
    cls=_Commands, commands=[check, hint, grade, handout, gradescope, nbgrader, audit, course]
)
@click.version_option(__version__)
def main() -> None:
    """Auto-graded exercises on tables, their grader, and a leak auditor."""
    os.environ.update(ONE_THREAD)
    for stream in (sys.stdout, sys.stderr):
        # On Windows a pipe would otherwise get a code page without Cyrillic.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")


# A handout of another course has the engine alone.
with contextlib.suppress(BadCourse):
    for command in default_course().module("commands").COMMANDS:
        main.add_command(command)
