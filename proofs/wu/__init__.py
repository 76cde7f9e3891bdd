"""Wu, Shi, Zhang and Mariani, "The mathematics of non-linear metrics for nested networks"."""
