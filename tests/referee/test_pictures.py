import io
import struct
import zlib
from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image, ImageOps

from engine.errors import InputError
from referee.files.pictures import is_picture, load_picture, require_memory_for

# Stored on its side, with the turn both in the container and in EXIF, as phones write it.
HEIC = (Path(__file__).parent / "fixtures" / "quarters-turned.heic").read_bytes()
RGB = np.array([[(255, 0, 0), (0, 255, 0)], [(0, 0, 255), (255, 255, 255)]], np.uint8)
QUARTERS = Image.fromarray(RGB).resize((64, 48), Image.Resampling.NEAREST)
FORMATS = ["JPEG", "PNG", "WEBP", "TIFF", "BMP", "GIF"]


def saved(picture, kind, **options):
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return file.getvalue()


def quarters_of(image):
    """The colour in the middle of each quarter, in RGB."""
    height, width = image.shape[:2]
    return image[height // 4 :: height // 2, width // 4 :: width // 2, ::-1].astype(int)


def assert_quarters(content, size=(64, 48), scale=1):
    picture = load_picture(content)
    assert (picture.image.shape, picture.image.dtype, picture.scale) == ((*size[::-1], 3), np.uint8, scale)
    assert np.abs(quarters_of(picture.image) - RGB).max() < 12


def refusal_of(source):
    with pytest.raises(InputError) as refusal:
        load_picture(source)
    return refusal.value.code


def claiming(kind, width, height, **options):
    """A small file whose header claims another size."""
    content = bytearray(saved(QUARTERS, kind, **options))
    if kind == "PNG":
        content[16:24] = struct.pack(">II", width, height)
        content[29:33] = struct.pack(">I", zlib.crc32(content[12:29]))
    elif kind == "JPEG":
        frame = content.index(b"\xff\xc2" if options else b"\xff\xc0")
        struct.pack_into(">HH", content, frame + 5, height, width)
    else:
        struct.pack_into("<HH", content, 26, width, height)
    return bytes(content)


@pytest.mark.parametrize("kind", FORMATS)
def test_each_format(kind):
    assert_quarters(saved(QUARTERS, kind))


def test_heic_is_turned_once():
    assert_quarters(HEIC)


@pytest.mark.parametrize(
    ("kind", "mode", "options"),
    [
        ("JPEG", "CMYK", {}),
        ("JPEG", "RGB", {"progressive": True}),
        ("JPEG", "RGB", {"exif": b"Exif\0\0II*\0\xff\xff\xff\x7fbroken"}),
        ("MPO", "RGB", {"save_all": True, "append_images": [QUARTERS.rotate(180)]}),
        ("PNG", "P", {}),
        ("PNG", "RGBA", {}),
        ("PNG", "RGB", {"transparency": (1, 2, 3)}),
        ("WEBP", "RGBA", {"lossless": True}),
    ],
)
def test_unusual_encodings(kind, mode, options):
    assert_quarters(saved(QUARTERS.convert(mode), kind, **options))


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_every_exif_turn(kind, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    content = saved(QUARTERS, kind, exif=exif)
    expected = np.asarray(ImageOps.exif_transpose(Image.open(io.BytesIO(content))))[..., ::-1]
    image = load_picture(content).image
    assert image.shape == expected.shape
    assert np.abs(quarters_of(image) - quarters_of(expected)).max() < 4


@pytest.mark.parametrize("channels", [1, 3, 4])
@pytest.mark.parametrize("depth", [np.uint8, np.uint16])
def test_png_comes_out_exactly(channels, depth):
    top = np.iinfo(depth).max
    # Several strips tall.
    pixels = cv2.resize(np.random.default_rng(0).integers(1, top, (20, 9, channels), depth), (91, 203))
    content = cv2.imencode(".png", pixels, [cv2.IMWRITE_PNG_COMPRESSION, 6])[1].tobytes()
    expected = pixels.reshape(203, 91, -1)[..., :3] >> (8 if depth is np.uint16 else 0)
    assert (load_picture(content).image == expected).all()


@pytest.mark.parametrize("kind", ["PNG", "WEBP"])
def test_only_what_is_wholly_transparent_is_hidden(kind):
    picture = QUARTERS.convert("RGBA")
    picture.putalpha(Image.fromarray(np.uint8([[0, 100], [255, 255]])).resize((64, 48), 0))
    top_row = quarters_of(load_picture(saved(picture, kind, lossless=True)).image)[0]
    assert top_row.tolist() == [[128, 128, 128], [0, 255, 0]]


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "BMP"])
def test_a_large_picture_is_decoded_smaller(kind):
    large = QUARTERS.resize((3200, 2400), Image.Resampling.NEAREST)
    assert_quarters(saved(large, kind, method=0, compress_level=1), (1600, 1200), scale=2)


@pytest.mark.parametrize(("kind", "options"), [("JPEG", {}), ("JPEG", {"progressive": True}), ("PNG", {})])
def test_even_a_full_pi_takes_fifty_megapixels(kind, options, monkeypatch):
    monkeypatch.setattr("referee.files.pictures.available_memory", lambda: 0)
    require_memory_for(claiming(kind, 8160, 6144, **options))
    monkeypatch.setattr("referee.files.pictures._SEARCH_MEMORY", 30_000_000)
    with pytest.raises(InputError, match="not enough memory"):
        require_memory_for(claiming(kind, 8160, 6144, **options))


@pytest.mark.parametrize(
    ("kind", "options"), [("JPEG", {"progressive": True, "subsampling": 0}), ("WEBP", {})]
)
def test_an_upload_that_would_not_fit_a_small_pi_is_refused_from_the_header(
    kind, options, tmp_path, monkeypatch
):
    monkeypatch.setattr("hardware.machine.MEMORY_FILE", free := tmp_path / "meminfo")
    free.write_text("MemTotal: 1900000 kB\nMemAvailable: 1200000 kB\n")
    require_memory_for(claiming(kind, 8160, 6144, **options))
    free.write_text("MemTotal: 900000 kB\nMemAvailable: 200000 kB\n")
    with pytest.raises(InputError, match="not enough memory"):
        require_memory_for(claiming(kind, 8160, 6144, **options))


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_too_many_pixels_are_refused_from_the_header(kind):
    with pytest.raises(InputError, match=r"12000 by 10000 pixels\. The limit is 52 megapixels"):
        load_picture(claiming(kind, 12000, 10000))


def test_too_many_bytes_are_refused(tmp_path):
    with (tmp_path / "vast.jpg").open("wb") as file:
        file.write(saved(QUARTERS, "JPEG"))
        file.truncate(101_000_000)
    assert refusal_of(tmp_path / "vast.jpg") == "picture_too_large"


@pytest.mark.parametrize("kind", [*FORMATS, "HEIC"])
@pytest.mark.parametrize("share", [0.1, 0.5, 0.9])
def test_a_cut_off_file_is_named(kind, share, capfd):
    noise = Image.fromarray(np.random.default_rng(0).integers(0, 255, (96, 96, 3), np.uint8))
    content = HEIC if kind == "HEIC" else saved(noise, kind)
    assert refusal_of(content[: int(share * len(content))]) == "damaged_picture"
    assert not capfd.readouterr().err


@pytest.mark.parametrize("kind", [*FORMATS, "HEIC"])
def test_scrambled_files_give_a_picture_or_a_clear_error(kind):
    random = np.random.default_rng(0)
    content = np.frombuffer(HEIC if kind == "HEIC" else saved(QUARTERS, kind), np.uint8)
    outcomes = set()
    for _ in range(60):
        scrambled = content.copy()
        scrambled[random.integers(0, min(len(content), 700), 3)] = random.integers(0, 256, 3)
        try:
            outcomes.add(load_picture(scrambled.tobytes()).image.shape[2])
        except InputError as error:
            outcomes.add(error.code)
    assert outcomes - {3, "not_a_picture", "picture_too_large"} == {"damaged_picture"}


def test_what_is_no_picture_is_named(tmp_path):
    assert refusal_of(b"") == "empty_file"
    assert refusal_of(b'{"walls": []}') == "not_a_picture"
    assert refusal_of(tmp_path) == "not_a_picture"
    assert refusal_of(tmp_path / "absent.jpg") == "no_file"


def test_any_name_will_do(tmp_path):
    for name in ("soirée jeux №1.JPG", "really a png.jpg", "no suffix"):
        (tmp_path / name).write_bytes(saved(QUARTERS, "PNG"))
        assert is_picture(tmp_path / name)
        assert_quarters(str(tmp_path / name))


def test_puzzles_and_videos_are_no_pictures(tmp_path):
    (tmp_path / "puzzle.json").write_text("{}")
    (tmp_path / "clip.mp4").write_bytes(b"\0\0\0\x18ftypisom" + bytes(20))
    assert not any(is_picture(tmp_path / name) for name in ("puzzle.json", "clip.mp4", "absent", "."))
