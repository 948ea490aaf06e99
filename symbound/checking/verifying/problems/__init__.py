"""What a result's problem declares, in terms that can be evaluated."""
