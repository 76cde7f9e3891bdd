"""Guesses at points where a statement applies, is false or is undefined. None of it is trusted."""
