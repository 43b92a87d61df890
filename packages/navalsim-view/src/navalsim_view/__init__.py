"""The navalsim game. Its command, `navalsim`, is public; its Python modules are private."""
