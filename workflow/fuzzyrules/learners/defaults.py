"""Defaults that the config shares with the estimators, here so that it is read without NumPy."""

POPULATION = 20
GENERATIONS = 500
MUTATION = 0.3
CROSSOVER = 0.5

INITIAL_SLOPE = 2.0
MIN_WIDTH = 0.05
SLOPE_BOUNDS = (0.1, 5.0)
LEVEL_MARGIN = 0.5
RULE_PRICE = 0.005
CLUSTER_ROWS = 3000

SIMPLIFY_TOLERANCE = 0.01
SIMPLIFY_STEPS = ("merge", "join", "drop")
SIMILARITY = 0.6
