"""What the commands do, without their flags and printing. `referee` exports the public part."""
