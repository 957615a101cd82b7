"""From the library to a bundle, and measuring the result."""
