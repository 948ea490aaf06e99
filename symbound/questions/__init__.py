"""From a problem as plain data to its Result."""
