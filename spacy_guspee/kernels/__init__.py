"""Compiled loops and array helpers. Arrays go in, and arrays come out."""
