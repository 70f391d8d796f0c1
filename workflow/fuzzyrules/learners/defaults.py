"""The two-stage learners' defaults, apart from them so that a config is read without NumPy."""

POPULATION = 50
GENERATIONS = 200
MUTATION = 0.5
CROSSOVER = 0.9

INITIAL_SLOPE = 2.0
MIN_WIDTH = 0.05
SLOPE_BOUNDS = (0.1, 5.0)
LEVEL_MARGIN = 0.5
RULE_PRICE = 0.005
CLUSTER_ROWS = 3000
