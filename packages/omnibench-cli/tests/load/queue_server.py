"""A loopback server with a known queue: `slots` requests at a time, first come first served."""

import asyncio
import json

from aiohttp import web

FIRST_TOKEN_S, TOKEN_S, TOKENS, CLIP_S = 0.02, 0.01, 4, 0.05
"""So a request holds its slot for 0.05 s."""


class QueueServer:
    """`kind` is `llamacpp`, which honours `cache_prompt`; `silent`, which caches without a word; or `telling`."""

    def __init__(self, slots=2, kind="llamacpp", most_waiting=None, answer=lambda crowd: "word "):
        self.slots, self.kind, self.answer = asyncio.Semaphore(slots), kind, answer
        self.bodies, self.seen, self.crowd, self.largest_crowd = [], set(), 0, 0
        self.room = None if most_waiting is None else slots + most_waiting
        self.on_request = {}  # by its number, a coroutine function to await first
        self._awake_at = 0

    async def start(self):
        app = web.Application(client_max_size=2**24)
        app.router.add_get("/v1/models", self.models)
        app.router.add_post("/v1/chat/completions", self.queued(self.chat))
        app.router.add_post("/v1/audio/transcriptions", self.queued(self.transcribe))
        self.runner = web.AppRunner(app, handler_cancellation=True, shutdown_timeout=0.01)
        await self.runner.setup()
        await web.TCPSite(self.runner, "127.0.0.1", 0, backlog=1024).start()
        self.url = f"http://127.0.0.1:{self.runner.addresses[0][1]}"

    async def stall(self):
        """No request gets further for one second."""
        self._awake_at = asyncio.get_running_loop().time() + 1

    async def models(self, request):
        return web.json_response({"data": [{"id": "m", "owned_by": self.kind}]})

    def queued(self, serve):
        async def handle(request):
            self.bodies.append(body := await request.read())
            if hook := self.on_request.get(len(self.bodies)):
                await hook()
            if self.crowd == self.room:
                return web.Response(status=429, headers={"Retry-After": "30"})
            self.crowd += 1
            self.largest_crowd = max(self.largest_crowd, self.crowd)
            try:
                async with self.slots:
                    await asyncio.sleep(self._awake_at - asyncio.get_running_loop().time())
                    return await serve(request, body)
            finally:
                self.crowd -= 1

        return handle

    async def transcribe(self, request, body):
        await asyncio.sleep(CLIP_S)
        return web.json_response({"text": self.answer(self.crowd)})

    async def chat(self, request, body):
        fields = json.loads(body)
        prompt = fields["messages"][0]["content"]
        cached = prompt in self.seen and fields.get("cache_prompt", True)
        self.seen.add(prompt)
        response = web.StreamResponse()
        await response.prepare(request)
        text = self.answer(self.crowd)
        for wait_s in [0 if cached else FIRST_TOKEN_S] + [TOKEN_S] * (TOKENS - 1):
            await asyncio.sleep(wait_s)
            await response.write(event({"choices": [{"delta": {"content": text}}]}))
        usage = {"prompt_tokens": len(prompt), "completion_tokens": TOKENS}
        if self.kind != "silent":
            usage["prompt_tokens_details"] = {"cached_tokens": len(prompt) - 10 if cached else 0}
        last = event({"choices": [{"delta": {}, "finish_reason": "stop"}], "usage": usage})
        await response.write_eof(last + b"data: [DONE]\n\n")
        return response


def event(chunk):
    return f"data: {json.dumps(chunk)}\n\n".encode()
