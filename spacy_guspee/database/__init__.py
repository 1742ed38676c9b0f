"""Databases of events, without text: facts, their files, and prototype words."""
