"""The transposition table, which threads share without locks.

A key is the whole position, not a hash of it. An entry that two threads wrote at once fails its checksum.
Entries come in twos: the first keeps whichever took more work, and the second takes the rest.
"""

import numpy as np

from strategies.proving.bits import compiled
from strategies.proving.frames import Array, Frame, decide
from strategies.proving.mirrors import reflect

ENTRY = np.dtype([("attack", np.int64), ("defence", np.int64), ("zone", np.int64), ("tag", np.int64)])

# A tag holds, from its low bits up: the mover, the winner, the work's logarithm, the checksum. An empty entry's is 0.
WINNER_SHIFT, WORK_SHIFT, CHECK_SHIFT = 1, 2, 8
FACTS = (1 << CHECK_SHIFT) - 1
WORK = FACTS >> WORK_SHIFT << WORK_SHIFT


@compiled
def mix(one: int, two: int) -> int:
    """A word of 63 bits that depends on every bit of two others."""
    word = (one ^ one >> 31) * 0x2545F4914F6CDD1D ^ two
    word = (word ^ word >> 32) * 0x5851F42D4C957F2D
    return (word ^ word >> 29) & 0x7FFFFFFFFFFFFFFF


@compiled
def place(table: Array, attack: int, defence: int) -> int:
    return mix(attack, defence) & (len(table) - 2)


@compiled
def seal(attack: int, defence: int, zone: int, facts: int) -> int:
    return mix(mix(attack, defence), mix(zone, facts)) << CHECK_SHIFT | facts


@compiled
def recall(table: Array, frame: Frame, images: Array) -> bool:
    """Decide the frame if the table has it."""
    attack, defence = frame.key[0], frame.key[1]
    start = place(table, attack, defence)
    for slot in range(start, start + 2):
        entry = table[slot]
        if entry.attack == attack and entry.defence == defence:
            zone, tag = entry.zone, entry.tag
            if tag & 1 == frame.mover and tag == seal(attack, defence, zone, tag & FACTS):
                decide(frame, tag >> WINNER_SHIFT & 1, reflect(images, 1, frame.mirror, zone))
                return True
    return False


@compiled
def insert(table: Array, attack: int, defence: int, zone: int, tag: int) -> None:
    slot = place(table, attack, defence)
    entry, spare = table[slot], table[slot + 1]
    if entry.tag & WORK > tag & WORK:
        entry = spare
    elif entry.tag:
        spare.attack, spare.defence, spare.zone, spare.tag = entry.attack, entry.defence, entry.zone, entry.tag
    entry.attack, entry.defence, entry.zone, entry.tag = attack, defence, zone, tag


@compiled
def remember(table: Array, frame: Frame, images: Array, nodes: int) -> None:
    """Store a decided frame, whose search took this many nodes."""
    work = 0
    while nodes:
        nodes >>= 1
        work += 1
    attack, defence, zone = frame.key[0], frame.key[1], reflect(images, 0, frame.mirror, frame.zone)
    facts = work << WORK_SHIFT | frame.winner << WINNER_SHIFT | frame.mover
    insert(table, attack, defence, zone, seal(attack, defence, zone, facts))


@compiled
def copy_entries(old: Array, new: Array) -> None:
    for slot in range(len(old)):
        entry = old[slot]
        if entry.tag:
            insert(new, entry.attack, entry.defence, entry.zone, entry.tag)
