"""Claims and their checking. Write them with the names in `nestsym.claims.api`."""
