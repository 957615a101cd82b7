"""One playlist for several people."""
