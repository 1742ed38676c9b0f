"""The `guspee` command."""
