"""A student's wrong call, answered without click's English around it."""

from typing import IO, Any

import click

from featurekit.cli.options import console
from featurekit.reports.terminal import wrapped


class Refusal(click.ClickException):
    exit_code = 2

    def show(self, file: IO[Any] | None = None) -> None:
        click.echo(wrapped(self.message, console(stderr=True).width), file, err=True)
