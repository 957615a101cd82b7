"""The application: everything between the commands and the models."""
