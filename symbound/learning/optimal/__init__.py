"""The predictor with the least expected cost."""
