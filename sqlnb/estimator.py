"""sqlnb as a scikit-learn classifier."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sqlnb.api import trained
from sqlnb.core.options import Options
from sqlnb.engines import Input
from sqlnb.errors import SqlnbError, require
from sqlnb.model import Model

if not TYPE_CHECKING:
    require("sklearn", "sklearn")

from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_array, check_consistent_length, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

_LABEL, _WEIGHT = "sqlnb label", "sqlnb weight"


class InvalidInput(SqlnbError, ValueError):
    """scikit-learn's tools expect a refusal to be a ValueError."""


@contextmanager
def _as_value_errors() -> Iterator[None]:
    try:
        yield
    except SqlnbError as error:
        raise InvalidInput(str(error)) from error


class NaiveBayesClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """The parameters are those of `sqlnb.fit`. After fitting, `model_` is a `sqlnb.Model` of class indexes.

    A pandas or Polars frame is taken as it is, text and NULLs included, and its columns get their roles as in
    `sqlnb.fit`. An array must hold numbers, and all its columns are used, under the names x0, x1, ...

    >>> rows = pd.read_csv("customers.csv")
    >>> classifier = sqlnb.NaiveBayesClassifier(alpha=0.5).fit(rows.drop(columns="churned"), rows.churned)
    >>> classifier.predict_proba(rows.drop(columns="churned")).shape
    (3000, 2)
    """

    def __init__(
        self,
        *,
        alpha: float = 1.0,
        prior: Mapping[Any, float] | str | None = None,
        numeric: str = "gaussian",
        bandwidth_adjust: float = 1.0,
        bins: int = 10,
        categorical: Sequence[str] | None = None,
        text: Sequence[str] | None = None,
        exclude: Sequence[str] | None = None,
        family: Mapping[str, str] | None = None,
        null_as_level: bool = False,
        auto: bool = False,
        seed: int = 0,
    ):
        self.alpha = alpha
        self.prior = prior
        self.numeric = numeric
        self.bandwidth_adjust = bandwidth_adjust
        self.bins = bins
        self.categorical = categorical
        self.text = text
        self.exclude = exclude
        self.family = family
        self.null_as_level = null_as_level
        self.auto = auto
        self.seed = seed

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """`sample_weight` counts each row that many times."""
        rows, labels = self._frame(X, reset=True), self._labels(y)
        self.classes_ = np.unique(labels)
        return self._train(self._labelled(rows, labels, sample_weight), every_column=not _is_frame(X))

    def partial_fit(self, X: Any, y: Any, classes: Any = None, sample_weight: Any = None) -> Self:
        """Add a batch. The first call names all the `classes`; every column is used."""
        first = not hasattr(self, "model_")
        if first and classes is None:
            raise InvalidInput("classes must be passed on the first call to partial_fit.")
        if classes is not None and not first and not np.array_equal(np.unique(classes), self.classes_):
            raise InvalidInput(
                f"classes={classes!r} is not the same as on the first call: {self.classes_!r}."
            )
        rows, labels = self._frame(X, reset=first), self._labels(y)
        if first:
            self.classes_ = np.unique(classes)
        rows = self._labelled(rows, labels, np.ones(len(rows)) if sample_weight is None else sample_weight)
        if first:
            return self._train(rows, every_column=True)
        with _as_value_errors():
            fitted = self.model_.fitted
            weighted = replace(fitted, spec=replace(fitted.spec, weight=_WEIGHT))
            self.model_: Model = Model(weighted).update(rows, force=True)
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        check_is_fitted(self)
        with _as_value_errors():
            return np.asarray(self.classes_[self.model_.predict(self._frame(X, reset=False)).to_numpy()])

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        check_is_fitted(self)
        with _as_value_errors():
            return np.array(self.model_.predict_proba(self._frame(X, reset=False)))

    def predict_log_proba(self, X: Any) -> NDArray[np.float64]:
        with np.errstate(divide="ignore"):
            return np.log(self.predict_proba(X))

    def _frame(self, X: Any, *, reset: bool) -> pd.DataFrame:
        if _is_frame(X):
            validate_data(self, X, reset=reset, skip_check_array=True)
            rows = X if isinstance(X, pd.DataFrame) else X.to_pandas()
        else:
            array = validate_data(self, X, reset=reset, dtype=np.float64, ensure_all_finite=False)
            rows = pd.DataFrame(array)
        names = getattr(self, "feature_names_in_", [f"x{i}" for i in range(rows.shape[1])])
        return pd.DataFrame(rows.set_axis(list(names), axis=1))

    def _labels(self, y: Any) -> NDArray[Any]:
        if y is None:
            raise InvalidInput(f"{type(self).__name__} requires y to be passed, but the target y is None.")
        labels = check_array(column_or_1d(y, warn=True), ensure_2d=False, dtype=None, input_name="y")
        check_classification_targets(labels)
        return np.asarray(labels)

    def _labelled(self, rows: pd.DataFrame, labels: NDArray[Any], weights: Any) -> pd.DataFrame:
        check_consistent_length(rows, labels)
        indexes = pd.Index(self.classes_).get_indexer(pd.Index(labels))
        if (indexes < 0).any():
            raise InvalidInput(
                f"The label {labels[indexes < 0][0]!r} is not among the classes {self.classes_!r}."
            )
        extra = {_LABEL: indexes}
        if weights is not None:
            weights = check_array(weights, ensure_2d=False, dtype=np.float64, input_name="sample_weight")
            if weights.shape != labels.shape:
                raise InvalidInput(f"sample_weight has shape {weights.shape}, not {labels.shape}.")
            if not weights.any():
                raise InvalidInput("Sample weights must contain at least one non-zero number.")
            extra[_WEIGHT] = weights
        return rows.assign(**extra)

    def _train(self, rows: pd.DataFrame, *, every_column: bool) -> Self:
        options = {**self.get_params(), "target": _LABEL, "weight": _WEIGHT if _WEIGHT in rows else None}
        if isinstance(self.prior, Mapping):
            place = {label: index for index, label in enumerate(self.classes_.tolist())}
            options["prior"] = {place.get(label, f"{label} (no class)"): p for label, p in self.prior.items()}
        if every_column:
            others = (_LABEL, _WEIGHT, *(self.exclude or ()))
            options["feature"] = [name for name in rows if name not in others]
        classes = tuple(range(len(self.classes_)))
        with _as_value_errors():
            self.model_ = trained(Input(rows), replace(Options.of(options), classes=classes))
        return self


def _is_frame(X: object) -> bool:
    return isinstance(X, pd.DataFrame) or (hasattr(X, "to_pandas") and hasattr(X, "columns"))
