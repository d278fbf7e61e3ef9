"""The terminal text of representative failures. UPDATE_GOLDEN=1 rewrites the files."""

import os

import pytest

from answer_bank import LANGUAGES, ROOT, answers, mark
from featurekit.reports.terminal import failure_text

SHOWN = [
    "typical_price-mean",
    "typical_price-agg",
    "typical_price-merge-loses-index",
    "price_gap-forgotten-return",
    "price_per_gb-column-typo",
    "price_table-count-for-size",
    "cyclic-fixed-period",
    "holdout_typical_price-medians-from-both",
    "out_of_fold_encode-naive",
    "out_of_fold_encode-full-prior",
    "OutOfFoldEncoder-leave-one-out",
    "build_features-complaints",
]


@pytest.mark.parametrize("lang", LANGUAGES, ids=str)
def test_failures_read_as_they_should(lang, guard):
    by_name = {str(answer): answer for answer in answers("wrong")}
    texts = [failure_text(mark(by_name[name], guard), lang) for name in SHOWN]
    text = f"\n\n{'=' * 80}\n".join(texts) + "\n"
    golden = ROOT / "tests" / "golden" / f"failures.{lang}.txt"
    if os.environ.get("UPDATE_GOLDEN"):
        golden.write_text(text, encoding="utf-8")
    assert text == golden.read_text(encoding="utf-8")
