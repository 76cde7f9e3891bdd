"""The search for proofs about sums, products, limits, derivatives and integrals."""
