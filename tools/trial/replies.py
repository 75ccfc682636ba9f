"""A limit on the size of an engine's reply, which is read into memory."""

from collections.abc import Iterator

import httpx

LIMIT = 256 << 20


def limit_size(reply: httpx.Response) -> None:
    """A response hook for httpx."""
    if isinstance(reply.stream, httpx.SyncByteStream):
        reply.stream = _Limited(reply.stream)


class _Limited(httpx.SyncByteStream):
    def __init__(self, stream: httpx.SyncByteStream) -> None:
        self._stream = stream

    def __iter__(self) -> Iterator[bytes]:
        size = 0
        for chunk in self._stream:
            if (size := size + len(chunk)) > LIMIT:
                raise httpx.ReadError(f"the reply is larger than {LIMIT >> 20} MB")
            yield chunk

    def close(self) -> None:
        self._stream.close()
