"""Valdano and Arenas as a library: network models A = V Δ Vᵀ and their rank reduction."""
