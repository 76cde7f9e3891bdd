"""Facts about matrices: rank, spectrum, inertia and Kronecker products."""
