"""The devices and the computer that they are plugged into. Nothing here knows of the game.

`cameras` gives frames, and `panel` is the buttons, buzzer, LEDs and speaker. `machine` says what computer
this is, and `systemd` talks to the service manager. `errors` has the root of their errors.
"""
