"""Marks every made-up answer to the leak hunt. Exits with 1 if one gets a wrong mark."""

import sys

from measuring import use_one_thread


def main() -> int:
    from featurekit.workers.guard import Guard
    from featurekit.workers.limits import Limits
    from test_leak_hunt import RIGHT, WRONG, mark

    guard, unfair = Guard(Limits()), 0
    for answer in [*RIGHT, *WRONG]:
        result = mark(answer, guard)
        ceiling = 1 if answer.rule in ("leak", "zero") else result.max_score
        if not (result.score < ceiling if answer.rule else result.score == result.max_score):
            unfair += 1
            print(f"{answer}: {result.score}/{result.max_score}", *(x.id for x in result.findings))
    guard.close()
    print(f"{len(RIGHT)} right and {len(WRONG)} wrong answers; wrong marks: {unfair}")
    return unfair


if __name__ == "__main__":
    use_one_thread()
    sys.exit(main() > 0)
