"""Result, Step, Lemma and their printers."""
