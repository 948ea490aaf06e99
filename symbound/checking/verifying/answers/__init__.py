"""Check a result's final answer against its problem, without relying on the steps."""
