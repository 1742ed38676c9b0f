"""The default model: a conditional tree model that learns from any mix of evidence."""
