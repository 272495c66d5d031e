"""The crowd's peer: a websocket server that makes one call a key, in order, and logs nothing."""

import asyncio
import json
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from websockets.asyncio.server import serve


def peers(kind, path, threads, at_once):
    """Gives each person their peer. llama.cpp keeps a prompt cache for each."""
    if kind == "llama":
        from tests.benchmarks.llama_peer import LlamaPeer

        return lambda: LlamaPeer(path, threads)
    from tests.benchmarks.stock_peer import CappedPeer, ShortWriter, StockPeer, StockWriter

    kinds = {"stock": StockPeer, "capped": CappedPeer, "writer": StockWriter, "short": ShortWriter}
    shared = kinds[kind](path, threads, at_once)
    return lambda: shared


async def main(kind, path, threads, at_once):
    new_peer, loop = peers(kind, path, threads, at_once), asyncio.get_running_loop()
    pool = ThreadPoolExecutor(at_once)

    async def attend(socket):
        segments = json.loads(await socket.recv())["segments"]
        peer = await loop.run_in_executor(pool, new_peer)

        async def say(seq, text, done):
            answer = {"seq": seq, "id": None, "text": text, "done": done, "confidence": None}
            await socket.send(json.dumps({"type": "suggestion", **answer}))

        def begin(seq):
            asyncio.run_coroutine_threadsafe(say(seq, "", False), loop)

        async for frame in socket:
            if "segment" in (event := json.loads(frame)):
                segment = segments[event["segment"]]
                segment["text"] += event.get("text", "")
                streams = [partial(begin, event["seq"])] * (kind == "llama")
                grey, _ = await loop.run_in_executor(
                    pool, peer.complete, segment["source"], segment["text"], *streams
                )
                await say(event["seq"], grey, True)

    async with serve(attend, "127.0.0.1", 0) as server:
        print(server.sockets[0].getsockname()[1], flush=True)
        await server.serve_forever()


if __name__ == "__main__":
    sys.modules["torch"] = None  # CTranslate2 would import it, which takes seconds.
    asyncio.run(main(sys.argv[1], Path(sys.argv[2]), *map(int, sys.argv[3:])))
