"""The spaCy components, and the corpus reader that trains them."""
