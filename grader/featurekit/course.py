"""The package under which the default course's modules are imported."""

from featurekit.courses import default_course

__path__ = [str(default_course().folder)]
