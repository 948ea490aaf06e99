"""What every question shares: its context, the planner, and the Monte Carlo driver."""
