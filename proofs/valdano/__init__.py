"""Valdano and Arenas, "Exact rank-reduction of network models"."""
