"""From constraints, however they were typed, to parameter sets."""
