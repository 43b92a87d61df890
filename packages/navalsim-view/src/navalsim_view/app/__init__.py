"""The application: screen navigation, the window and the main loop."""
