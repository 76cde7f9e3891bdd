"""The distinct texts among millions of cells, found without making a Python string of each."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Index = NDArray[np.intp]

# UTF-8 never has these two bytes, so they can end a cell and the last cell of a record.
CELL_END, RECORD_END = b"\xfe", b"\xff"
BLANK = 0
_WORD_BYTES = 8
_FILLINGS = np.array([2**64 - 256**length for length in range(_WORD_BYTES)], np.uint64)
# Arrays for this much text stay in the processor's cache.
_BATCH_BYTES = 2**18


@dataclass(frozen=True, eq=False)
class Texts:
    """Text k is the `lengths[k]` bytes of UTF-8 from `data[starts[k]]`."""

    data: bytes
    starts: Index
    lengths: Index

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, at: Any) -> str:
        start = self.starts[at]
        return self.data[start : start + self.lengths[at]].decode()

    def __iter__(self) -> Iterator[str]:
        spans = zip(self.starts.tolist(), (self.starts + self.lengths).tolist(), strict=True)
        return (self.data[start:stop].decode() for start, stop in spans)

    def take(self, chosen: Any) -> "Texts":
        return Texts(self.data, self.starts[chosen], self.lengths[chosen])

    def bytes_at(self, offset: Any) -> NDArray[np.uint8]:
        """Each text's byte at this offset; past its end, the byte that ends it."""
        places: Index = self.starts + np.minimum(offset, self.lengths)
        return np.frombuffer(self.data, np.uint8).take(places)

    def have(self, byte: bytes) -> NDArray[np.bool_]:
        if byte not in self.data:
            return np.zeros(len(self), bool)
        places = np.append(places_of(byte, self.data), len(self.data))
        return places[places.searchsorted(self.starts)] < self.starts + self.lengths


def places_of(byte: bytes, data: bytes) -> Index:
    return np.flatnonzero(np.frombuffer(data, np.uint8) == ord(byte))


def numbered_texts(data: bytes) -> tuple[Texts, NDArray[Any], Index]:
    """The distinct texts in order of appearance, each cell's number, and each record's last cell.

    Space around a text does not count, and text `BLANK` is the empty one.
    Every cell in `data` is followed by its end.
    """
    # A blank comes first, and the padding lets the last cell be read as whole words.
    data = b"".join([CELL_END, data, bytes(_WORD_BYTES)])
    # Most repeats are found within a batch, which leaves few to compare across batches.
    batches, record_ends, cell_count = [], [], -1
    for cells, ends_record in _batches(data):
        batches.append(_distinct(cells))
        record_ends.append(np.flatnonzero(ends_record) + cell_count)
        cell_count += len(cells)
    starts = np.concatenate([texts.starts for texts, _ in batches])
    lengths = np.concatenate([texts.lengths for texts, _ in batches])
    texts, overall = _distinct(_stripped(Texts(data, starts, lengths)))
    by_batch = np.split(overall, np.cumsum([len(texts) for texts, _ in batches[:-1]], dtype=int))
    numbers = [own.take(local) for own, (_, local) in zip(by_batch, batches, strict=True)]
    return texts, np.concatenate(numbers)[1:], np.concatenate(record_ends)


def _batches(data: bytes) -> Iterator[tuple[Texts, NDArray[np.bool_]]]:
    """The cells, with whether each is the last of its record."""
    start = 0
    for offset in range(0, len(data), _BATCH_BYTES):
        batch = np.frombuffer(data, np.uint8)[offset : offset + _BATCH_BYTES]
        ends = np.flatnonzero(batch >= ord(CELL_END))
        if len(ends):
            ends_record = batch.take(ends) == ord(RECORD_END)
            ends += offset
            starts = np.append(start, ends[:-1] + 1)
            yield Texts(data, starts, ends - starts), ends_record
            start = ends[-1] + 1


def _stripped(texts: Texts) -> Texts:
    edges = np.stack([texts.bytes_at(0), texts.bytes_at(texts.lengths - 1)])
    doubtful = np.flatnonzero(((edges <= ord(" ")) | (edges > ord("~"))).any(axis=0))
    starts, lengths = texts.starts.copy(), texts.lengths.copy()
    for at, text in zip(doubtful.tolist(), texts.take(doubtful), strict=True):
        if (core := text.strip()) != text:
            starts[at] += text.encode().index(core.encode())
            lengths[at] = len(core.encode())
    return Texts(texts.data, starts, lengths)


def _distinct(cells: Texts) -> tuple[Texts, NDArray[Any]]:
    """The first cell with each text, and for every cell the number of that one among them."""
    if cells.lengths.max() < _WORD_BYTES:
        first = _first_equal(_words(cells, 1))
    else:
        first = np.empty(len(cells), np.intp)
        word_counts = cells.lengths // _WORD_BYTES + 1
        for count in np.flatnonzero(np.bincount(word_counts)).tolist():
            alike = np.flatnonzero(word_counts == count)
            first[alike] = alike.take(_first_equal(_words(cells.take(alike), count)))
    firsts = np.flatnonzero(first == np.arange(len(cells)))
    number = np.empty(len(cells), np.min_scalar_type(len(firsts)))
    number[firsts] = np.arange(len(firsts))
    return cells.take(firsts), number.take(first)


def _words(cells: Texts, count: int) -> NDArray[np.uint64]:
    """A column of `count` words for each cell, filled up with a byte that no text has."""
    from_each_byte = np.ndarray(len(cells.data) - _WORD_BYTES + 1, "<u8", cells.data, strides=(1,))
    words: NDArray[np.uint64] = from_each_byte[
        cells.starts + _WORD_BYTES * np.arange(count)[:, None]
    ]
    words[-1] |= _FILLINGS.take(cells.lengths & (_WORD_BYTES - 1))
    # This loses nothing, and lets a word's last bytes reach more bits of a hash.
    words ^= words >> 32
    return words


def _first_equal(words: NDArray[np.uint64]) -> Index:
    """For each column, the first that equals it. `np.unique` would sort, which is slower.

    Random hashes propose, and the columns that they mislead try again; so the result is certain.
    """
    count = words.shape[1]
    bits = count.bit_length()
    multipliers = np.frombuffer(os.urandom(_WORD_BYTES * len(words)), np.uint64) | 1
    slots = (np.einsum("i,ij->j", multipliers, words) >> (64 - bits)).view(np.intp)
    first_in_slot = np.full(2**bits, count, np.int32)
    np.minimum.at(first_in_slot, slots, np.arange(count, dtype=np.int32))
    first: Index = first_in_slot.take(slots).astype(np.intp)
    misled = np.flatnonzero((words.take(first, axis=1) != words).any(axis=0))
    if len(misled):
        first[misled] = misled.take(_first_equal(words.take(misled, axis=1)))
    return first
