"""Cameras, buttons, buzzer, LEDs, speaker, and the machine they hang on. It knows nothing of the game."""
