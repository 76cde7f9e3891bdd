"""Untrusted search for proofs and counterexamples. Only the kernel's rules can accept its finds."""
