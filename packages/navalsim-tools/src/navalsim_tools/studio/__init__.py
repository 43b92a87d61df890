"""Studio: renders stills and video from scenes, and checks scenes against their pinned checkpoints."""
