"""The program of one process under `--jobs`. It answers requests from its standard input, and ends when that does."""

import os
import pickle
import queue
import sys
import threading

from rulesdsl.analysis.balance.parcels import serve
from rulesdsl.base.collector import collect_seldom


def _listen(requests: "queue.SimpleQueue[bytes]") -> None:
    """In a thread, so that even in the middle of a long game this process goes when its parent has gone."""
    try:
        while True:
            requests.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


def main() -> None:
    collect_seldom()
    requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests,), daemon=True).start()
    try:
        while True:
            pickle.dump(serve(requests.get()), sys.stdout.buffer)
            sys.stdout.buffer.flush()
    except OSError:
        os._exit(0)


if __name__ == "__main__":
    main()
