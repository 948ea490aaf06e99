"""The `symbound` command line."""
