"""From a statement's characters to its syntax tree. Nothing here gives it a meaning."""
