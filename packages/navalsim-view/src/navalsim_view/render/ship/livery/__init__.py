"""Ship colours and the hull texture."""
