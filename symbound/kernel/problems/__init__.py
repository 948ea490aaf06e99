"""What the kernel must know besides to read the steps of the other questions. `prove` rests on none of it."""
