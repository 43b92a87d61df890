"""Set-up editing for the builder, and preview battles for the shipyard."""
