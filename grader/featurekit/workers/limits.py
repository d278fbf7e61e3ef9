"""How long and how large a call, an exercise and a whole submission may be."""

from dataclasses import dataclass

from featurekit.engine.results import Failure, Note

LARGE_TABLE_ROWS = 90
LARGE_TABLE_FACTOR = 6
EXERCISE_FACTOR = 30
SUBMISSION_FACTOR = 60
WAITING_FACTOR = 12
WALL_FACTOR = 30
EARNED_BY_SMALL, EARNED_BY_LARGE = 0.05, 0.5
LIBRARY_HEADROOM_MB = 256
SCRATCH_MB, SCRATCH_ENTRIES = 500, 20_000
ALLOCATIONS_BETWEEN_COLLECTIONS = 20_000
"""Imports and pandas make many small objects that need no collector."""
MAX_PROCESSES = 512


@dataclass(frozen=True)
class Limits:
    seconds: float = 10.0
    """Of CPU time, for one call on a small table."""
    memory_mb: int = 1024
    """On top of what the libraries hold."""

    def for_rows(self, rows: int) -> float:
        # Nested Python loops over a large table are slow, but they are not wrong.
        return self.seconds * (LARGE_TABLE_FACTOR if rows > LARGE_TABLE_ROWS else 1)

    def earned_by(self, rows: int) -> float:
        """What a call adds to the allowances, so that a thorough check makes no answer too slow."""
        return self.seconds * (EARNED_BY_LARGE if rows > LARGE_TABLE_ROWS else EARNED_BY_SMALL)

    def exceeded(self, cause: str, seconds: float) -> Failure:
        params = {"seconds": f"{seconds:g}", "megabytes": str(self.memory_mb)}
        return Failure(cause, params, halts=True)


@dataclass
class Budget:
    """What one submission has used, over all its workers and the processes that they start."""

    limits: Limits
    earned: float = 0.0
    cpu: float = 0.0
    waiting: float = 0.0
    wall: float = 0.0
    overdrawn: Note | None = None

    def spend(self, cpu: float, waiting: float, wall: float) -> None:
        self.cpu, self.waiting, self.wall = self.cpu + cpu, self.waiting + waiting, self.wall + wall
        working = SUBMISSION_FACTOR * self.limits.seconds + self.earned
        for used, allowed in [
            (self.cpu, working),
            (self.waiting, WAITING_FACTOR * self.limits.seconds + self.earned),
            (self.wall, WALL_FACTOR * working),
        ]:
            if used > allowed:
                self._overdraw("too-much-time", seconds=f"{allowed:.0f}")

    def run_out_of_space(self) -> None:
        self._overdraw("too-much-space", megabytes=str(SCRATCH_MB), files=str(SCRATCH_ENTRIES))

    def _overdraw(self, id: str, **params: str) -> None:
        self.overdrawn = self.overdrawn or Note(id, params, needs_a_look=True)
