"""Arms of every build, grip, skin and sleeve: the simulation's flat ones, and rounded ones."""

from dataclasses import replace
from random import Random
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from engine.pieces import ROBOT_COLORS
from simulation.arms import Pose, capsules, draw_arm, random_arm
from simulation.drawing import smooth_noise, unit
from simulation.look import random_look
from simulation.room import Room
from simulation.solids import cast_down
from training.paint import any_paint, grey, hsv, in_color, pigment
from training.tracking.slanted import FINE, Slanted

GRIP_HEIGHT = 1.0
"""Above the foot of the robot that is held."""
_LAYERS = (1.0, 0.85, 0.6, 0.3)
_FINGERS = 4
_HAND_BONES = 3 * _FINGERS + 3 + 2


class ArmPicture(NamedTuple):
    """Each is as large as the view."""

    paint: np.ndarray
    cover: np.ndarray
    shadow: np.ndarray
    heights: np.ndarray | None
    """Above the grip, where they are known."""


def random_arm_picture(
    random: Generator, grip: np.ndarray, is_open: bool, room: Room, view: Slanted
) -> ArmPicture:
    """`grip` is the x, y and height of the point between the fingertips."""
    draw = _simulated if random.random() < 0.15 else _rounded
    return draw(random, grip, is_open, room, view)


def random_head_picture(random: Generator, middle: np.ndarray, view: Slanted) -> ArmPicture:
    """A head or a shoulder, which is near the camera. `middle` is where it shows, in cells."""
    cover = np.zeros(view.size, np.uint8)
    radii = random.uniform(3, 5.5, 2) * FINE
    cv2.ellipse(
        cover, (middle * FINE).astype(int), radii.astype(int), random.uniform(0, 180), 0, 360, 255, -1
    )
    light = 0.6 + 0.4 * cv2.blur(cover, (45, 45)) / np.float32(255)
    light += smooth_noise(random, len(cover), int(random.integers(8, 70))) * random.uniform(0, 0.15)
    hair = hsv(random.uniform(5, 45), random.uniform(0, 0.7), random.uniform(0.08, 0.9))
    color = hair if random.random() < 0.7 else _some_dye(random)
    paint = cv2.convertScaleAbs((light * (cover > 0))[..., None] * color.astype(np.float32))
    return ArmPicture(paint, cover, np.zeros_like(cover), None)


def _simulated(random: Generator, grip: np.ndarray, is_open: bool, room: Room, view: Slanted) -> ArmPicture:
    chooser = Random(int(random.integers(1 << 32)))
    shoulder = tuple(grip[:2] + 26 * unit(random.uniform(0, 7)))
    arm = random_arm(chooser, shoulder, random_look(chooser), random.random() < 0.4)
    arm = replace(arm, size=arm.size * random.uniform(1.04, 1.27), left=random.random() < 0.5)
    pose = Pose(*grip, open=is_open * random.uniform(0.3, 1), claw=random.uniform(0, 1.1))
    if is_open and random.random() < 0.25:
        pose = Pose(*grip, point=min(1, random.uniform(0, 3)))
    paint, keep = np.zeros((*view.size, 3), np.uint8), np.full((*view.size, 3), 255, np.uint8)
    for sprite in draw_arm(arm, pose, replace(room, shadow=0), view, np.ones(3)):
        sprite.lay_on(paint)
        sprite._replace(paint=None).lay_on(keep)
    cover = 255 - keep[..., 0]
    slant = -np.array(room.lamp[:2]) / room.lamp[2] - view.lean
    shift = np.column_stack([np.eye(2), slant * (grip[2] + 1.7) * FINE])
    return ArmPicture(paint, cover, cv2.warpAffine(cover, shift, view.size), None)


def _hand(random: Generator, is_open: bool) -> np.ndarray:
    """[bone, end, (ahead, thumbwards, up, radius)], from the point between the fingertips."""
    size = random.uniform(0.9, 1.45)
    radius, spacing = random.uniform(0.27, 0.35) * size, random.uniform(0.58, 0.72) * size
    steepness = random.random()
    first = np.array([-2.6 + 2.5 * steepness, random.uniform(-1.2, 0.6 * steepness), 1.4 + steepness]) * size
    wrist = (
        first
        + np.array([-random.uniform(2.5, 3.4), random.uniform(-1.3, -0.4), random.normal(0, 0.4)]) * size
    )
    gap = 0.3 + radius + is_open * random.uniform(0, 0.8)
    facing = random.uniform(-1.5, -0.1)
    points = is_open and random.random() < 0.25
    curl, fan = random.uniform(-1.2, 1.0), random.uniform(0.7, 1.4)
    tip = np.append(unit(facing) * gap, 0)
    first_tucked = 1 if points else random.choice([1, 2, _FINGERS], p=(0.15, 0.2, 0.65))
    bones = []
    for finger in range(_FINGERS):
        knuckle = first + np.array(
            [(0, 0.1, -0.1, -0.45)[finger] * size, -spacing * finger, -0.06 * finger**2]
        )
        if finger:
            tip = tip + np.array([curl * 0.6 - 0.15 * finger + 0.3, -spacing * fan, random.uniform(0, 0.45)])
        end = tip + random.normal(0, 0.08, 3)
        if points:
            knuckle[0] -= 1.3 * size
            end = np.zeros(3)
        if finger >= first_tucked:
            end = knuckle + np.array([0.4, 0, -1])
        bulge = np.array([random.uniform(0.1, 0.9), random.normal(-0.1, 0.1), 0.5]) * (
            0.3 if points else size
        )
        middle = (knuckle + end) / 2 + bulge
        thin = radius * (1, 1.02, 0.95, 0.85)[finger]
        bones += [
            ((*knuckle, thin * 1.25), (*middle, thin * 1.05)),
            ((*middle, thin * 1.05), (*end, thin * 0.85)),
        ]
        bones.append(((*(wrist - (1.3 * size * points, 0, 0)), 0.9 * size), (*knuckle, thin * 1.4)))
    wrist[0] -= 1.3 * size * points
    root = wrist + np.array([1.0, 0.9, -0.4]) * size
    thumb = np.append(unit(facing + np.pi + random.normal(0, 0.35)) * gap, 0)
    thumb = root + np.array([1.6, 0.1, -0.5]) * size if points else thumb
    joint = (root + thumb) / 2 + np.array([0.2, random.uniform(0.2, 0.9), 0.1]) * size
    bones += [((*root, 0.7 * size), (*joint, radius * 1.3)), ((*joint, radius * 1.3), (*thumb, radius))]
    bones += [((*wrist, 0.9 * size), (*root, 0.7 * size)), ((*root, 0.7 * size), bones[0][0])]
    bones.append((bones[0][0], bones[-6][0]))
    back = np.append(-unit(random.normal(0, 0.3)), 0.12)
    bare = random.uniform(0.3, 2.5) if random.random() < 0.65 else random.uniform(4, 14)
    cuff = wrist + back * bare
    bones.append(((*wrist, 0.9 * size), (*cuff, (0.9 + 0.035 * bare) * size)))
    width = (1 + 0.035 * bare + random.uniform(0, 0.35)) * size
    bones.append(((*(cuff + back * width), width), (*(cuff + back * 24), width + random.uniform(0.4, 1.4))))
    return np.array(bones)


def _rounded(random: Generator, grip: np.ndarray, is_open: bool, room: Room, view: Slanted) -> ArmPicture:
    bones = _hand(random, is_open)
    if random.random() < 0.4:  # The hand is rolled about the forearm, mostly onto its little finger.
        roll = np.exp(1j * random.uniform(-0.4, 1.0))
        across = (bones[..., 1] + 1j * bones[..., 2]) * roll
        bones[..., 1], bones[..., 2] = across.real, np.maximum(across.imag, -GRIP_HEIGHT / 2)
    if random.random() < 0.12:  # The robot is held deep under the hand.
        bones[..., :3] += (random.uniform(0.3, 1.6), random.uniform(0, 0.8), 0.6)
    if random.random() < 0.3:  # The fingers have moved, and the forearm has not.
        following = np.minimum(np.linalg.norm(bones[..., :3], axis=2, keepdims=True) / 5, 1)
        bones[..., :2] += following * unit(random.uniform(0, 7)) * random.uniform(0, 1.8)
    ahead = unit(random.uniform(0, 7))
    axes = np.array([ahead, np.array([ahead[1], -ahead[0]]) * random.choice([-1, 1])])
    joints = np.concatenate([bones[..., :2] @ axes, bones[..., 2:3]], axis=2) + grip
    ends, radii = view.project(joints), bones[..., 3] * FINE
    heights, parts, shadow = (np.zeros(view.size, np.uint8) for _ in range(3))
    layers = [
        (bones[bone, :, 2].mean() + bones[bone, :, 3].mean() * (1 - share**2) ** 0.5, bone, outline)
        for share in _LAYERS
        for bone, outline in enumerate(capsules(ends, radii * share))
    ]
    for height, bone, outline in sorted(layers, key=lambda layer: layer[0]):
        cv2.fillConvexPoly(heights, outline, float(np.clip(40 + 25 * height, 1, 255)), cv2.LINE_8, 4)
        cv2.fillConvexPoly(parts, outline, 1 + (bone > _HAND_BONES), cv2.LINE_8, 4)
    for outline in capsules(view.project(cast_down(joints, room)), radii):
        cv2.fillConvexPoly(shadow, outline, 255, cv2.LINE_8, 4)
    paint = _clothed(random, parts, ends, radii)
    cover = cv2.compare(parts, 0, cv2.CMP_GT)
    paint = cv2.multiply(paint, in_color(_shading(random, heights, cover, room)), dtype=cv2.CV_8U)
    return ArmPicture(paint, cover, shadow, (heights.astype(np.float32) - 40) / 25)


def _some_dye(random: Generator) -> np.ndarray:
    kind = random.random()
    if kind < 0.4:
        return pigment(random, ROBOT_COLORS[random.integers(5)])
    return any_paint(random) if kind < 0.7 else grey(random, 15, 245)


def _clothed(random: Generator, parts: np.ndarray, ends: np.ndarray, radii: np.ndarray) -> np.ndarray:
    tone = random.random()
    skin = hsv(random.uniform(5, 32), random.uniform(0.12, 0.45) + 0.25 * (1 - tone), 0.22 + 0.78 * tone)
    paint = np.zeros((*parts.shape, 3), np.uint8)
    paint[:] = _some_dye(random)
    if random.random() < 0.3:  # Stripes, checks or a print.
        across, down = random.choice([3, 25, 60], 2)
        paint[smooth_noise(random, len(paint), across, down) > random.uniform(0, 1.2)] = _some_dye(random)
    if random.random() < 0.1:  # A glove, or a camera that gets the colour wrong.
        skin = skin + (_some_dye(random) - skin) * random.uniform(0.3, 1)
    paint[parts == 1] = skin
    if random.random() < 0.25:  # Nails.
        polish = _some_dye(random) if random.random() < 0.5 else np.minimum(skin * 1.15 + 20, 255)
        for tip in ends[[1, 4, 7, 10, 13], 1].astype(int).tolist():
            cv2.circle(paint, tip, 4, polish.tolist(), -1)
    if random.random() < 0.2:  # A watch or a bracelet.
        wrist, along = ends[-2, 0], ends[-1, 1] - ends[-2, 0]
        across = np.array([along[1], -along[0]]) / np.linalg.norm(along) * radii[-2, 0] * 1.3
        one, other = ((wrist + way * across).astype(int).tolist() for way in (-1, 1))
        cv2.line(paint, one, other, _some_dye(random).tolist(), int(random.integers(3, 18)))
    return _mottled(random, paint) if random.random() < 0.5 else paint


def _mottled(random: Generator, paint: np.ndarray) -> np.ndarray:
    """With blotches of colour and of light, as knuckles, veins and two lamps make them."""
    bumps = int(random.integers(6, 30))
    blotches = random.normal(1, random.uniform(0, 0.2), (bumps, bumps, 1))
    blotches = blotches + random.normal(0, random.uniform(0, 0.07), (bumps, bumps, 3))
    gains = cv2.resize(blotches.astype(np.float32), paint.shape[:2])
    return cv2.multiply(paint, gains, dtype=cv2.CV_8U)


def _shading(random: Generator, heights: np.ndarray, cover: np.ndarray, room: Room) -> np.ndarray:
    """0 beside the arm."""
    smooth = cv2.GaussianBlur(heights.astype(np.float32), (0, 0), random.uniform(1.2, 3))
    east, south = (cv2.Sobel(smooth, -1, *way, scale=FINE / 25 / 8) for way in ((1, 0), (0, 1)))
    lit = (room.lamp[2] - east * room.lamp[0] - south * room.lamp[1]) / np.sqrt(1 + east**2 + south**2)
    ambient = random.uniform(0.2, 0.9)
    light = ambient + (1 - ambient) * np.maximum(lit, 0) / room.lamp[2]
    folds = smooth_noise(random, len(cover), int(random.integers(8, 50))) * random.uniform(0, 0.09)
    return (light + folds) * cover * np.float32(1 / 255)
