"""Terms written out: as plain text, as LaTeX and as SymPy expressions."""
