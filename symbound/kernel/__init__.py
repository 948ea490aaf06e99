"""The kernel, which checks that a step follows from an instance of its lemma. It imports no search."""
