"""Finds the frames of an undamaged file, for tests that damage or look for one."""
import io
import typing

import zstandard

from reader import read_varint
from schema import proto
from writer import FOOTER_MAGIC


class Frame(typing.NamedTuple):
    start: int
    stop: int
    data: bytes
    first: proto.Record


def split(data):
    """Yields all frames but the footers."""
    start = 0
    while start < len(data):
        if int.from_bytes(data[start:start + 4], "little") == FOOTER_MAGIC:
            start += 32
            continue
        decompressor = zstandard.ZstdDecompressor().decompressobj()
        content = io.BytesIO(decompressor.decompress(data[start:]))
        stop = len(data) - len(decompressor.unused_data)
        yield Frame(start, stop, data[start:stop],
                    proto.Record.FromString(content.read(read_varint(content))))
        start = stop


def chunks(data):
    return [frame for frame in split(data) if frame.first.HasField("batch")]


def flip(data, offset, bit=0):
    return data[:offset] + bytes([data[offset] ^ 1 << bit]) + data[offset + 1:]
