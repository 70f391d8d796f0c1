"""The constants that shape a model. Prices and penalties are in units of the summed log loss."""

AS_READ_SHARE = 0.3
PRICE = 1.0
NOISE_SCALE = 60.0
JOIN_SIZE = 1.0
SECOND_SIDE_SIZE = 0.7
SET_PENALTY = 2.5
LASSO = 0.0
RIDGE = 0.04
FLAT = 0.2
CRISP_WIDTH = 0.6
NARROWEST = 0.15
POWER = 1
KNOTS = 20
EXPLORE = 1
PATIENCE = 2
TEACH = True
