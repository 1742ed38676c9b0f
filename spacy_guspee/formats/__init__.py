"""Read documents from files, and write events to them."""
