"""Keys that are equal for positions that differ only by dead cells or by a symmetry of the board."""

import numpy as np

from strategies.game import Game
from strategies.proving.bits import compiled
from strategies.proving.frames import ATTACKER, DEFENDER, Array, Frame
from strategies.proving.lines import cells_of
from strategies.symmetry import symmetries


def images_of(game: Game) -> Array:
    """images[way, symmetry, byte, value] is where the cells in one byte of a set go: there (way 0) or back (way 1)."""
    back = np.array(symmetries(game))
    targets = np.zeros((2, len(back), 64), np.int64)
    targets[:, :, : game.cells] = 1 << np.array([back.argsort(), back])
    bits = np.arange(256) >> np.arange(8)[:, None] & 1
    images: Array = targets.reshape(2, -1, 8, 8) @ bits
    return images


@compiled
def reflect(images: Array, way: int, mirror: int, cells: int) -> int:
    if mirror == 0:
        return cells
    image = 0
    for byte in range(8):
        image |= images[way, mirror, byte, cells >> 8 * byte & 255]
    return image


@compiled
def set_key(frame: Frame, images: Array, mirrors: int) -> None:
    """Key the frame by the cells each side can use, in the least of the first `mirrors` of its images."""
    attack = cells_of(frame, ATTACKER) | frame.open
    defence = cells_of(frame, DEFENDER) | frame.open
    frame.key[0], frame.key[1], frame.mirror = attack, defence, 0
    for mirror in range(1, mirrors):
        image = reflect(images, 0, mirror, attack)
        if image <= frame.key[0]:
            other = reflect(images, 0, mirror, defence)
            if image < frame.key[0] or other < frame.key[1]:
                frame.key[0], frame.key[1], frame.mirror = image, other, mirror
