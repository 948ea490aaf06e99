"""Grade typed answers, worked tables of sign vectors, and files with a whole class's answers."""
