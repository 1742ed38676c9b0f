"""From events to triggers with links, and back, for all three extractors."""
