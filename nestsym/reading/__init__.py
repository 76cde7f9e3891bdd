"""Statements and tables from users' files."""
