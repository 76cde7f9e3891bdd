"""Facts about continuity, series, derivatives and integrals."""
