"""The server, which simulates each battle and broadcasts its commands."""
