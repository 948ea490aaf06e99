"""Every fact that a step may cite, as data. `lemma_catalogue` finds one by its name."""
