"""The images and sounds that the verifiers send."""

import io
import math
import struct
import wave
import zlib
from pathlib import Path

SPOKEN = "the baker opens his shop every morning"
_SIDE = 112
_RATE = 16_000


def speech() -> bytes:
    """`SPOKEN`, synthesized with Piper's LJSpeech voice, as a 16 kHz WAV file."""
    return Path(__file__).with_name("speech.wav").read_bytes()


def tone() -> bytes:
    """A 440 Hz tone as long as the speech, so that both take the same number of tokens."""
    with wave.open(io.BytesIO(speech())) as spoken:
        settings = spoken.getparams()
    samples = (int(8000 * math.sin(math.tau * 440 * n / _RATE)) for n in range(settings.nframes))
    with wave.open(buffer := io.BytesIO(), "wb") as file:
        file.setparams(settings)
        file.writeframes(struct.pack(f"<{settings.nframes}h", *samples))
    return buffer.getvalue()


def square(colour: bytes) -> bytes:
    """A PNG file of one RGB colour."""

    def chunk(body: bytes) -> bytes:
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = b"IHDR" + struct.pack(">IIBBBBB", _SIDE, _SIDE, 8, 2, 0, 0, 0)
    pixels = b"IDAT" + zlib.compress((b"\0" + colour * _SIDE) * _SIDE)
    return b"\x89PNG\r\n\x1a\n" + chunk(header) + chunk(pixels) + chunk(b"IEND")
