"""The navalsim tools. Their commands are public; their Python modules are private."""
