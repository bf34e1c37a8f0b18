"""A chat server with no queue and fixed times, which takes little processor time. It needs Linux.

It prints its port. Once its input closes, it prints each request's true time to the first token: from when the
kernel received the request, so that the server's own delays are not laid at a client's door.
"""

import contextlib
import json
import re
import resource
import select
import socket
import struct
import sys
import time
from collections import deque

FIRST_TOKEN_S, TOKEN_S, TOKENS = 0.1, 0.02, 64
_SO_TIMESTAMP = 29
_HEAD = b"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nTransfer-Encoding: chunked\r\n\r\n"
_NOT_FOUND = b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n"


def chunk(data: bytes) -> bytes:
    return b"%x\r\n%s\r\n" % (len(data), data)


def event(delta: dict[str, str], finish_reason: str | None = None, **fields: object) -> bytes:
    choice = {"index": 0, "delta": delta, "finish_reason": finish_reason}
    body = {"id": "1", "object": "chat.completion.chunk", "model": "m", "choices": [choice], **fields}
    return f"data: {json.dumps(body)}\n\n".encode()


_USAGE = {"prompt_tokens": 200, "completion_tokens": TOKENS, "prompt_tokens_details": {"cached_tokens": 0}}
_TOKEN = chunk(event({"content": " word"}))
_END = chunk(event({}, "length", usage=_USAGE) + b"data: [DONE]\n\n") + chunk(b"")


class Server:
    """Each queue is in order of time by itself, since all its waits are equally long."""

    def __init__(self) -> None:
        self.listener = socket.create_server(("127.0.0.1", 0), backlog=4096)
        self.listener.setsockopt(socket.SOL_SOCKET, _SO_TIMESTAMP, 1)
        self.listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.true_ttft_s: list[float] = []
        self._poll = select.epoll()
        self._clients: dict[int, tuple[socket.socket, bytearray]] = {}
        self._first_tokens: deque[tuple[float, socket.socket]] = deque()
        self._later_tokens: deque[tuple[float, socket.socket, int]] = deque()

    def serve(self) -> None:
        self._poll.register(self.listener, select.EPOLLIN)
        self._poll.register(sys.stdin, select.EPOLLIN)
        while True:
            for number, _ in self._poll.poll(0.001):
                if number == sys.stdin.fileno():
                    return
                if number == self.listener.fileno():
                    client, _ = self.listener.accept()
                    self._clients[client.fileno()] = client, bytearray()
                    self._poll.register(client, select.EPOLLIN)
                else:
                    self._read(number)
            self._send_what_is_due()

    def _read(self, number: int) -> None:
        client, request = self._clients[number]
        data, stamps = b"", []
        with contextlib.suppress(OSError):
            data, stamps, _, _ = client.recvmsg(2**16, 64)
        if not data:
            del self._clients[number]
            client.close()
            return
        request += data
        head, is_whole, body = request.partition(b"\r\n\r\n")
        length = re.search(rb"(?i)content-length: (\d+)", head)
        if is_whole and len(body) >= int(length[1] if length else 0):
            request.clear()
            client.sendall(_HEAD if length else _NOT_FOUND)
            if length:
                seconds, microseconds = struct.unpack("ll", stamps[0][2])
                self._first_tokens.append((seconds + microseconds / 1e6, client))

    def _send_what_is_due(self) -> None:
        now = time.time()
        while self._first_tokens and self._first_tokens[0][0] + FIRST_TOKEN_S <= now:
            received_at, client = self._first_tokens.popleft()
            self.true_ttft_s.append(time.time() - received_at)
            self._send(client, TOKENS, now)
        while self._later_tokens and self._later_tokens[0][0] <= now:
            _, client, left = self._later_tokens.popleft()
            self._send(client, left, now)

    def _send(self, client: socket.socket, left: int, now: float) -> None:
        try:
            client.sendall(_TOKEN if left > 1 else _TOKEN + _END)
        except OSError:  # the client has gone
            return
        if left > 1:
            self._later_tokens.append((now + TOKEN_S, client, left - 1))


if __name__ == "__main__":
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    server = Server()
    print(server.listener.getsockname()[1], flush=True)
    server.serve()
    print(json.dumps(server.true_ttft_s))
