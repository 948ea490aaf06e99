"""Parameter sets and function classes, handled only by evaluating their conditions and formulas."""
