"""The widgets and display strings that screens share. Nothing here may import `session`.

A menu builds a tree of widgets from its state for every frame, so no widget holds state. `layout` positions
them, `labels`, `buttons`, `inputs`, `scrolling` and `panels` draw them, and `focus` routes input to them.
"""
