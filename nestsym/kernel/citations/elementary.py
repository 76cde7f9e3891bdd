"""Facts about exp, log, powers and the trigonometric and hyperbolic functions."""
