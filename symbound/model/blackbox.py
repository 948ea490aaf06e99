"""A class that is known only through a procedure that fits it."""

import copy
from typing import Any

import numpy as np

from symbound.errors import InputError
from symbound.model.classes import FunctionClass
from symbound.model.constants import Constants
from symbound.numerics.intervals import Floats


class BlackBoxClass(FunctionClass):
    """A scikit-learn estimator, or a function `fit(X, signs)` that returns the fitted predictions on X.

    Nothing says that the fit is the best one, so its complexity is only ever an estimate.
    """

    def __init__(self, estimator_or_function: Any) -> None:
        self._learner = estimator_or_function
        self._is_estimator = all(hasattr(self._learner, name) for name in ("fit", "predict"))
        if isinstance(self._learner, type) or not (self._is_estimator or callable(self._learner)):
            raise InputError(
                "Give an estimator instance with fit and predict, or a function fit(X, signs) that returns "
                "predictions."
            )
        self._name = getattr(self._learner, "__name__", type(self._learner).__name__)
        self._constants = Constants()

    def _predictions(self, points: Floats, signs: Floats, seed: int) -> Floats:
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
