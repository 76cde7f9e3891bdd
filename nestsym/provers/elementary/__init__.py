"""Identities and inequalities between elementary functions, proved without hints."""
