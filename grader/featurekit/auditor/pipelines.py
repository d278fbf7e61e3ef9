"""The three forms of a pipeline, as one way of calling it."""

import contextlib
import gc
import inspect
import io
import random
import warnings
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from featurekit.auditor.features import Features, Refused, read_features
from featurekit.auditor.subject import Built
from featurekit.seeding import seeded

NOTHING = Features({}, 0)
MAX_ERROR = 300


class BadCall(ValueError):
    """The audit was asked for wrongly; nothing is known about the pipeline."""


def _without_predictor(estimator: Any) -> Any:
    from sklearn.base import is_classifier, is_regressor
    from sklearn.pipeline import Pipeline

    if isinstance(estimator, Pipeline):
        *steps, (name, last) = estimator.steps
        last = last if last in (None, "passthrough") else _without_predictor(last)
        steps += [] if last is None else [(name, last)]
        return type(estimator)(steps) if steps else None
    if hasattr(estimator, "param_grid") or hasattr(estimator, "param_distributions"):
        return _without_predictor(estimator.estimator)
    predicts = hasattr(estimator, "predict") and (
        is_classifier(estimator) or is_regressor(estimator)
    )
    return None if predicts or not hasattr(estimator, "transform") else estimator


def _required_arguments(function: Callable[..., Any]) -> int:
    kinds = (inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD)
    parameters = [x for x in inspect.signature(function).parameters.values() if x.kind in kinds]
    required = sum(each.default is each.empty for each in parameters)
    # `build(train, test=None)` is still a function of two tables.
    optional_test = required == 1 and len(parameters) > 1 and "test" in parameters[1].name
    return required + optional_test


class _Generators:
    """Those made before the audit, such as a module's `rng`, which every call would advance."""

    def __init__(self) -> None:
        kinds = (np.random.Generator, np.random.RandomState, random.Random)
        self._found = [x for x in gc.get_objects() if type(x) in kinds]

    @contextlib.contextmanager
    def rewound_afterwards(self) -> Iterator[None]:
        with contextlib.ExitStack() as stack:
            for each in self._found:
                if isinstance(each, np.random.Generator):
                    stack.callback(setattr, each.bit_generator, "state", each.bit_generator.state)
                elif isinstance(each, random.Random):
                    stack.callback(each.setstate, each.getstate())
                else:
                    stack.callback(each.set_state, each.get_state(legacy=False))
            yield


class Pipeline:
    """Calls the caller's code on copies, quietly, with chance pinned."""

    def __init__(self, pipeline: Any, target: Any, on_call: Callable[[], None]) -> None:
        self._target, self._on_call = target, on_call
        self.calls, self.index = 0, "own"
        if isinstance(pipeline, type):
            raise BadCall(f"give an instance, {pipeline.__name__}(), and not the class")
        self._code = pipeline
        self._call: Callable[[pd.DataFrame, pd.DataFrame], Built] = self._build
        if hasattr(pipeline, "fit"):
            self._code, self._call = _without_predictor(pipeline), self._transform
            if self._code is None:
                raise BadCall("this is a model with no step that makes features")
        elif not callable(pipeline) or _required_arguments(pipeline) not in (1, 2):
            raise BadCall(
                "a pipeline is build(train, test), features(table), or a scikit-learn transformer"
            )
        elif _required_arguments(pipeline) == 1:
            self._call = self._features
        self.takes_one_table = self._call == self._features
        self._generators = _Generators()

    def __call__(self, train: pd.DataFrame, test: pd.DataFrame) -> Built:
        self.calls += 1
        self._on_call()
        if self.index != "own":
            start = len(train) if self.index == "running" else 0
            train = train.reset_index(drop=True)
            test = test.set_axis(pd.RangeIndex(start, start + len(test)))
        with (
            self._generators.rewound_afterwards(),
            seeded(0),
            warnings.catch_warnings(action="ignore"),
            contextlib.redirect_stdout(io.StringIO()),
        ):
            try:
                return self._call(train, test)
            except Refused:
                raise
            except (Exception, SystemExit) as error:
                raise Refused(f"{type(error).__name__}: {error}"[:MAX_ERROR]) from error

    def _without_target(self, result: Any, given: pd.DataFrame) -> Features:
        """The target, passed through as it came, is no feature."""
        features, name = read_features(result, given), str(self._target)
        if name in features.columns:
            labels = read_features(given[self._target], given)[name]
            pairs = np.unique(np.nan_to_num([labels, features[name]]), axis=1)
            # Recoding it, as from text to 0 and 1, leaves it the target.
            if len(set(pairs[0])) == pairs.shape[1]:
                del features.columns[name]
        return features

    def _features(self, table: pd.DataFrame, _: pd.DataFrame) -> Built:
        return Built(self._without_target(self._code(table.copy()), table), NOTHING)

    def _build(self, train: pd.DataFrame, test: pd.DataFrame) -> Built:
        result = self._code(train.copy(), test.copy())
        if not isinstance(result, tuple | list) or len(result) != 2:
            raise Refused(f"the result is a {type(result).__name__}, not a pair of tables")
        held_out = read_features(result[1], test)
        if str(self._target) in held_out.columns and np.isfinite(held_out[str(self._target)]).any():
            return Built(read_features(result[0], train), held_out)
        return Built(self._without_target(result[0], train), held_out)

    def _transform(self, train: pd.DataFrame, test: pd.DataFrame) -> Built:
        from sklearn.base import clone

        fitted, labels = clone(self._code, safe=False), train[self._target].copy()
        inputs = train.drop(columns=self._target)
        if hasattr(fitted, "fit_transform"):
            result = fitted.fit_transform(inputs.copy(), labels)
        else:
            fitted.fit(inputs.copy(), labels)
            result = fitted.transform(inputs.copy())
        names = None
        if not isinstance(result, pd.DataFrame):
            with contextlib.suppress(Exception):
                names = fitted.get_feature_names_out()
        held_out = read_features(fitted.transform(test.copy()), test, names)
        return Built(read_features(result, inputs, names), held_out)
