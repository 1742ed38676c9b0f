"""The steps of `project.yml`, which the wheel leaves out."""
