"""Links, pasted text and files become rows, and rows become seeds with a report."""
