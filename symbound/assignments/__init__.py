"""Problem files, variants and sheets."""
