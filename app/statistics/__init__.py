"""The facts behind the statistics page, worked out once per bundle."""
