"""The recommenders that need PyTorch. Nothing outside this package imports it."""
