"""The expected and the empirical cost of one predictor."""
