"""Parameter sets. Each knows its support function and its maximiser."""
