"""Sentence trees, from any English parse; and the bundled text segmentation."""
