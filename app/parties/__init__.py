"""Parties: a group playlist that guests join and change while it plays."""
