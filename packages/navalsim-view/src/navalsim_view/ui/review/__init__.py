"""The review screen: losses, tracks, win probability and turning points of a recorded battle."""
