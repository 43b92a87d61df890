"""Audio: `event_collector` converts frame inputs to `AudioFrame` messages, and `mixer` renders them."""
