"""A game night. `transition.handle` takes a session, an event and the time, and returns the next session."""
