"""A name is tried on tables that marking did not reach, and says so if one refutes it."""

import pytest

from answer_bank import EN, LANGUAGES, Answer, course, mark
from featurekit.engine.naming import IN_DOUBT
from featurekit.grading.marking import with_repair_here
from featurekit.text import say

MEAN = """def typical_price(board):
    return board.groupby(["model", "year"])["price"].transform("mean")"""


def answer_of(name, code):
    return Answer(course.exercises[name].file, name, "", "import numpy as np\n" + code)


def test_a_name_that_every_table_bears_out_is_said_plainly(guard):
    finding = mark(answer_of("typical_price", MEAN), guard).findings[0]
    assert finding.id == "mean-for-median"
    assert say(IN_DOUBT, EN) not in finding.say(EN)


@pytest.mark.parametrize("lang", LANGUAGES)
def test_the_first_of_two_mistakes_keeps_its_name_and_is_said_to_be_in_doubt(lang, guard):
    code = """def price_deviation(price, typical):
    return np.log(price / typical).clip(-9, 9)"""
    answer = answer_of("price_deviation", code)
    finding = with_repair_here(course, mark(answer, guard), answer.submission).findings[0]
    assert finding.id == "forgot-abs"
    assert finding.say(lang).endswith(say(IN_DOUBT, lang))


def test_of_two_names_that_fit_the_marked_tables_the_one_that_fits_the_others_is_given(guard):
    # With a factor of 2 this lower edge is 0, so that no cheap price is marked.
    code = """def outside_corridor(price, typical, factor=2.0):
    return (price - typical).abs() > typical * factor - typical"""
    finding = mark(answer_of("outside_corridor", code), guard).findings[0]
    assert (finding.id, finding.params) == ("edges-by-difference", {})


def test_a_name_in_doubt_gives_way_to_an_edit_that_mends_every_table(guard):
    code = """def phone_age(board, current_year):
    return (current_year - board["year"]).where(board["year"] != current_year, 1)
"""
    answer = answer_of("phone_age", code)
    before = mark(answer, guard)
    assert before.findings[0].params == {"more": IN_DOUBT}
    after = with_repair_here(course, before, answer.submission)
    assert (after.findings[0].id, after.score) == ("needless-change", before.score)
    assert "more" not in after.findings[0].params


def test_folds_of_the_wrong_size_are_not_said_to_use_their_own_labels(guard):
    # On 11 rows, a prior from each row's own fold gives these very codes.
    code = """from sklearn.base import BaseEstimator

class OutOfFoldEncoder(BaseEstimator):
    def __init__(self, n_splits=5, smoothing=10.0, random_state=None):
        self.n_splits, self.smoothing, self.random_state = n_splits, smoothing, random_state

    def fit(self, X, y):
        self.x_, self.y_ = np.array(X)[:, 0], np.array(y)
        return self

    def codes(self, wanted, used):
        x, y, m = self.x_[used], self.y_[used], self.smoothing
        return [
            (y[x == c].sum() + m * y.mean()) / ((x == c).sum() + m) if c in x else y.mean()
            for c in wanted
        ]

    def transform(self, X):
        return np.array(self.codes(np.array(X)[:, 0], slice(None)))

    def fit_transform(self, X, y):
        folds = np.arange(len(self.fit(X, y).y_)) // self.n_splits
        return np.concatenate([self.codes(self.x_[folds == f], folds != f) for f in set(folds)])
"""
    result = mark(answer_of("OutOfFoldEncoder", code), guard)
    assert result.score < result.max_score
    assert "own-fold" not in [finding.id for finding in result.findings]


def test_a_plain_map_of_means_is_told_of_its_unseen_categories_first(guard):
    code = """def holdout_encode(train_categories, train_target, new_categories, smoothing=0.0):
    return new_categories.map(train_target.groupby(train_categories.to_numpy()).mean())"""
    finding = mark(answer_of("holdout_encode", code), guard).findings[0]
    assert (finding.id, finding.params) == ("unseen-left-missing", {})
