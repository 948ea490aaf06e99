"""Results and their derivations: steps, lemmas, notation, printers and the saved format."""
