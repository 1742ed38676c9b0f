"""Events and mentions: what they are, how a Doc stores them, how they are scored."""
