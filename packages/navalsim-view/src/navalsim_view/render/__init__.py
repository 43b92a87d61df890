"""The 3D view. `renderer` runs the passes; its sibling modules and shaders are shared by the subpackages."""
