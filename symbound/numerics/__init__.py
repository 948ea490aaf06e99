"""Integer, array and decision kernels, which know no Result."""
