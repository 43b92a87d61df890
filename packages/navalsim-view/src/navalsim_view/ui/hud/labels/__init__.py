"""The content, layout and drawing of ship labels."""
