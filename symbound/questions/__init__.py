"""Answer a problem that is given as plain data, such as the keys of a problem file."""
