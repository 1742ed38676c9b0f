"""The measurements behind docs/results.md. Run them through `project.yml`."""
