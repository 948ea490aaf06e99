"""How the fitted predictor varies with the dataset: bias, variance and optimism."""
