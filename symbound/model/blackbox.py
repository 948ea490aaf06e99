"""A class that is known only through a procedure that fits it."""

import copy
from collections.abc import Callable
from typing import Any, Protocol

import numpy as np

from symbound.errors import InputError
from symbound.model.class_tree import FunctionClass
from symbound.model.constants import Constants
from symbound.numerics.intervals import Floats


class Estimator(Protocol):
    """An object with `fit` and `predict`, as in scikit-learn."""

    def fit(self, points: Any, labels: Any, /) -> object: ...

    def predict(self, points: Any, /) -> object: ...


class BlackBoxClass(FunctionClass):
    """A class that is known only through a procedure that fits it.

    Nothing says that the fit is the best one, so the complexity is only ever an estimate.

    Parameters
    ----------
    estimator_or_function
        A scikit-learn estimator, or a function `fit(X, signs)` that returns the fitted predictions on X.

    Examples
    --------
    >>> import symbound as sb
    >>> memoriser = sb.BlackBoxClass(lambda X, signs: signs)
    >>> r = sb.empirical_rademacher(memoriser, [1, 2, 3], draws=20)
    >>> r.kind, float(r)
    ('estimate', 1.0)
    """

    def __init__(self, estimator_or_function: Estimator | Callable[[Floats, Floats], object]) -> None:
        self._learner: Any = estimator_or_function
        self._is_estimator = all(hasattr(self._learner, name) for name in ("fit", "predict"))
        if isinstance(self._learner, type) or not (self._is_estimator or callable(self._learner)):
            raise InputError(
                "Give an estimator instance with fit and predict, or a function fit(X, signs) that returns "
                "predictions."
            )
        self._name = getattr(self._learner, "__name__", type(self._learner).__name__)
        self._constants = Constants()

    def _predictions(self, points: Floats, signs: Floats, seed: int) -> Floats:
        """Fit the signs, and return the predictions on the same points, checked to be finite numbers."""
        found = (
            self._fitted(points, signs, seed)
            if self._is_estimator
            else self._learner(points.copy(), signs.copy())
        )
        try:
            predictions: Floats = np.asarray(found, dtype=float).reshape(len(signs))
        except (TypeError, ValueError):
            raise InputError(
                f"{self._name} must return one number for each of the {len(signs)} points."
            ) from None
        if not np.isfinite(predictions).all():
            raise InputError(f"{self._name} returned a prediction that is NaN or infinite.")
        return predictions

    def _fitted(self, points: Floats, signs: Floats, seed: int) -> Any:
        """The predictions of a fresh copy of the estimator, seeded wherever the user left it unseeded."""
        learner = self._learner
        fresh = (
            learner.__sklearn_clone__() if hasattr(learner, "__sklearn_clone__") else copy.deepcopy(learner)
        )
        if hasattr(fresh, "get_params"):
            unseeded = [
                key
                for key, value in fresh.get_params().items()
                if key.endswith("random_state") and value is None
            ]
            fresh.set_params(**dict.fromkeys(unseeded, seed % 2**32))
        try:
            fresh.fit(points.copy(), signs.astype(int))
        except ValueError:
            if np.ptp(signs) > 0:
                raise
            return signs  # many classifiers refuse to fit a single label, which a constant gets right
        return fresh.predict(points.copy())

    def _as_data(self) -> dict[str, Any]:
        return {"class": {"black_box": self._name}}

    def __repr__(self) -> str:
        return f"BlackBoxClass({self._name})"
