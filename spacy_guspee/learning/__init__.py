"""What the models share to learn: features, a linear layer, losses and an optimizer."""
