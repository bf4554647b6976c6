"""The YAML language and the decision function."""
