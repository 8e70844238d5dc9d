"""Reads one picture: which sections, which robots on which cells, and which chip, each with a confidence.

Three small networks give evidence, and the rules of the game decide. `table.read_table` takes these steps:

1. `flat`: the board seen from straight above, in even light;
2. `layout`: the four faces, which `sections` names from the evidence for each wall and symbol (`prints`),
   once `misfits` has found any section that was fitted a row off;
3. `detections`: whatever may be a robot, from which `robots` gives each colour a cell, with `floor_pattern`
   to tell a shadow from the silver one;
4. `chips`: the chip, with `hues` for green against yellow and `vortex` for that chip on its own cell.

`symbols` runs the symbol network for all of them. `messages` has the sentences about a picture, and
`overlay` draws a reading. Lengths are in cells unless a name says pixels, and levels go from 0 to 255.
"""
