"""The only package of the game that writes to the user's directories."""
