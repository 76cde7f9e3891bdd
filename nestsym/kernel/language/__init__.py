"""The operators of the term language, each with its sorts, its domain and its value."""
