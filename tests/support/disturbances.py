"""Ways to spoil a labelled photograph. Each takes a `Photo` and a random generator, and gives a `Photo`."""

import cv2
import numpy as np
from numpy.random import Generator

Photo = tuple[np.ndarray, np.ndarray]
"""A picture, and the grid's corners in it."""


def resized(photo: Photo, factor: float) -> Photo:
    image, corners = photo
    return cv2.resize(image, None, fx=factor, fy=factor, interpolation=cv2.INTER_AREA), (
        corners + 0.5
    ) * factor - 0.5


def turn(photo: Photo, random: Generator) -> Photo:
    image, corners = photo
    size = np.array(image.shape[1::-1])
    matrix = cv2.getRotationMatrix2D((size / 2).tolist(), random.uniform(0, 360), 1)
    turned_size = np.abs(matrix[:, :2]) @ size
    matrix[:, 2] += (turned_size - size) / 2
    return cv2.warpAffine(image, matrix, turned_size.astype(int).tolist()), corners @ matrix[
        :, :2
    ].T + matrix[:, 2]


def scale(photo: Photo, random: Generator) -> Photo:
    return resized(photo, random.uniform(0.3, 0.8))


def darken(photo: Photo, random: Generator) -> Photo:
    image, corners = photo
    noise = random.standard_normal(image.shape, np.float32) * random.uniform(0, 3)
    return cv2.addWeighted(image, random.uniform(0.15, 0.55), noise, 1, 0, dtype=cv2.CV_8U), corners


def brighten(photo: Photo, random: Generator) -> Photo:
    return cv2.convertScaleAbs(photo[0], alpha=random.uniform(1.1, 1.45)), photo[1]


def tint(photo: Photo, random: Generator) -> Photo:
    return cv2.transform(photo[0], np.diag(random.permutation([1.05, *random.uniform(0.55, 1, 2)]))), photo[1]


def blur(photo: Photo, random: Generator) -> Photo:
    return cv2.GaussianBlur(photo[0], (0, 0), random.uniform(1, 3)), photo[1]


def compressed(image: np.ndarray, quality: int) -> np.ndarray:
    return cv2.imdecode(cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, quality])[1], cv2.IMREAD_COLOR)


def compress(photo: Photo, random: Generator) -> Photo:
    return compressed(photo[0], int(random.integers(10, 45))), photo[1]


def several(photo: Photo, random: Generator) -> Photo:
    for disturb in (turn, scale, tint, darken, compress):
        if random.random() < 0.7:
            photo = disturb(photo, random)
    return photo


def smeared(photo: Photo, cells: float, angle: float) -> Photo:
    image, corners = photo
    length = cells * np.sqrt(cv2.contourArea(corners.astype(np.float32))) / 16
    reach = int(length / 2) + 1
    path = np.linspace(-0.5, 0.5, 400) * length
    edges = np.arange(-reach, reach + 2) - 0.5
    kernel = np.histogram2d(path * np.sin(angle), path * np.cos(angle), (edges, edges))[0]
    return cv2.filter2D(image, -1, kernel / kernel.sum()), corners


def smear(photo: Photo, random: Generator) -> Photo:
    """By up to a cell, and mostly by less: short smears mislead, and long ones are refused."""
    return smeared(photo, random.uniform(0.3, 1) ** 2, random.uniform(0, np.pi))


def mirror(photo: Photo, random: Generator) -> Photo:
    image, corners = photo
    axis = int(random.integers(2))
    flipped = corners.copy()
    flipped[:, 1 - axis] = image.shape[axis] - 1 - corners[:, 1 - axis]
    return cv2.flip(image, axis), flipped


def swap(photo: Photo, random: Generator) -> Photo:
    order = [(2, 1, 0), (1, 0, 2), (0, 2, 1)][random.integers(3)]
    return np.ascontiguousarray(photo[0][..., order]), photo[1]


def banded(image: np.ndarray, depth: float, count: float) -> np.ndarray:
    """Under a lamp that loses this share of its light, so many times down the picture."""
    light = 1 - depth * np.sin(np.linspace(0, np.pi * count, len(image), dtype=np.float32)) ** 2
    return (image * light[:, None, None]).astype(np.uint8)


def bands(photo: Photo, random: Generator) -> Photo:
    return banded(photo[0], random.uniform(0.1, 0.7), random.uniform(2, 14)), photo[1]
