"""The systems of the two papers that Chalknote rests on, on its own corpus, trainer and scorer."""
