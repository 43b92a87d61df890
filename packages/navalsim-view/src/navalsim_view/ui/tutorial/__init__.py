"""The tutorial screens: the lesson list, and a lesson in progress."""
