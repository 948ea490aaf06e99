"""Check a result independently, without the rules that produced it."""
