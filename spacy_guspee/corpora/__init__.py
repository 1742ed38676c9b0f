"""Prepare the public corpora for the commands of `project.yml`."""
