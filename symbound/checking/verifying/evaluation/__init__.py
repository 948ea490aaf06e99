"""The value of notation in one instance of a problem."""
