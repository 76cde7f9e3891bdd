"""The parts of `nestsym check`: settling a user's statement, and the processes that do it."""
