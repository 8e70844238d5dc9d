"""What to tell people about a picture: why it is refused, and what to change. Each can be translated."""

from calibration import Advice
from engine.errors import InputError
from engine.phrases import Phrase, say

_FLICKER = say("The lamp flickers and draws bands across the picture. Turn it up fully, or use another lamp.")
_REFUSALS = {
    "no_board": say("No board is in the picture. Point the camera at the board, from above."),
    "partial_board": say(
        "Only part of the board is in sight. Get all four sections in the picture, uncovered."
    ),
    "other_game": say("This grid is not a Ricochet Robots board. Lay out the four sections of 8 by 8 cells."),
    "too_dark": say("The picture is too dark to find the board. Switch on a lamp, or uncover the lens."),
    "too_bright": say("The picture is too bright to find the board. Dim the lamp, or move it aside."),
    "blurred": say("The picture is too blurred to find the board. Focus the camera and hold it still."),
    "loose_sections": say("The sections lie too far apart. Push the four of them together."),
    "flicker": _FLICKER,
    "too_small": say("The picture is too small to show the cells. Use one of at least 640 by 480 pixels."),
}
_ADVICE = {
    "raise_camera": say("Raise the camera, so that the whole board fits with a little room around it."),
    "too_dark": say("The board is too dark. Switch on a lamp."),
    "too_bright": say("The board is too bright. Dim the lamp, or move it away."),
    "blurred": say("The picture is blurred. Focus the camera, and clean its lens."),
    "flicker": _FLICKER,
    "too_steep": say("The camera looks at the board from the side. Move it over the middle."),
    "lower_camera": say("Lower the camera: the board is small in the picture."),
    "low_resolution": say("The picture has too few pixels. Set the camera to at least 1280 by 960."),
    "gaps": say("Push the four sections together."),
}
_FLAWS = {
    "swapped_colors": say("The picture's colours are swapped. Check the colour format of the camera or app."),
    "no_color": say("The picture has too little colour. Use a white lamp, and a camera set to colour."),
    "smeared": say("The picture is smeared by movement. Hold the camera still, or add light."),
    "illegible": say("The printed symbols are hard to make out. Add light, or use a sharper picture."),
}
_REGIONS = {
    "top left": say("at the top left"),
    "top": say("at the top"),
    "top right": say("at the top right"),
    "left": say("on the left"),
    "middle": say("in the middle"),
    "right": say("on the right"),
    "bottom left": say("at the bottom left"),
    "bottom": say("at the bottom"),
    "bottom right": say("at the bottom right"),
}


def refusal(code: str) -> InputError:
    """The error for a code of `calibration.NoBoardError`."""
    return InputError(code, _REFUSALS[code])


def flaw_phrase(flaw: str) -> Phrase:
    """The cause and the cure of a `Reading.flaw`."""
    return _FLAWS[flaw]


def advice_phrase(advice: Advice) -> Phrase:
    if advice.region is None:
        return _ADVICE[advice.code]
    where = _REGIONS[advice.region]
    return {
        "cut_off": say("The board is cut off {where}. Move the board or the camera.", where=where),
        "glare": say("There is glare {where}. Move the lamp to the side.", where=where),
        "shadow": say("There is a deep shadow {where}. Light the board more evenly.", where=where),
    }[advice.code]
