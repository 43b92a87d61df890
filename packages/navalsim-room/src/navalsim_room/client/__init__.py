"""The client, which re-simulates the server's battle from its commands."""
