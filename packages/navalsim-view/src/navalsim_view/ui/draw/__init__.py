"""2D drawing: `DrawList` collects shapes and text as quads, and `UiRenderer` draws them in one call."""
