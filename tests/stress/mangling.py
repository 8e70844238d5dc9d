"""Sound input with a thing or two wrong in it. REFEREE_STRESS=20 tries twenty times as many cases."""

import os

EFFORT = int(os.environ.get("REFEREE_STRESS", "1"))

ODD_VALUES = [
    None, True, False, 0, -1, 1, 7, 15, 16, 99, 2.5, -0.0, 1e-320, 1e308, 10**9, 10**400,
    float("nan"), float("inf"), "", " ", "7", "\u0667", "\u00b2", "F7", "H8", "Q17", "red", "any", "vortex",
    "E", "/", "{0}{name}", "%s", "\x00", "\ud800", "\u202e", "x" * 3000,
    [], {}, [[]], [None], [0, 0], [7, 7], [15, 15], [15, 15, "E"], [[0, 0]] * 4, {"": None}, {"cell": [0, 0]},
]  # fmt: skip


def mangled(random, value):
    """A copy in which one part, at any depth, is replaced, left out or doubled."""
    if not (value and isinstance(value, list | dict)) or random.random() < 0.1:
        return random.choice(ODD_VALUES)
    copy, dice = value.copy(), random.random()
    key = random.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if dice < 0.1:
        del copy[key]
    elif dice < 0.2 and isinstance(copy, list):
        copy.append(copy[key])
    elif dice < 0.2:
        copy[random.choice([key.upper(), str(random.choice(ODD_VALUES))])] = copy[key]
    else:
        copy[key] = mangled(random, value[key])
    return copy


def scratched(random, content):
    """Bytes with a piece cut off, left out or typed over."""
    at = random.randrange(len(content) + 1)
    typed = random.choice(
        [b"", b"\n", b'"', b"{", b"]", b"\\", b"\x00", b"[" * 3000, b"9" * 5000, b"\xff\xfe"]
    )
    return content[:at] + typed + random.choice([b"", content[at:], content[at + random.randint(1, 40) :]])
