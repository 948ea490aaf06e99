"""Low-level numerics: integer and array algorithms, interval arithmetic and Z3. Nothing here uses Result."""
