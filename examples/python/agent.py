"""An agent that haggle plays over HTTP. It needs only Python's standard library.

    python3 examples/python/agent.py 9000
    haggle tournament linear shopkeeper http://127.0.0.1:9000/

Change decide(). It is told all that its side may know, and keeps no state.
"""

import json
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import TypedDict


class Brief(TypedDict):
    item: str
    description: str
    target: float | None
    limit: float | None
    persona: str
    instructions: list[str]


class Turn(TypedDict):
    role: str
    text: str
    state: str
    price: float | None


class Request(TypedDict):
    role: str
    currency: str
    asking: float | None
    max_turns: int
    brief: Brief
    turns: list[Turn]


class Answer(TypedDict, total=False):
    text: str
    state: str  # leave out state and price to have the text read by the run's labeler
    price: float
    reasoning: str  # stored, and never shown to the other side


def decide(request: Request) -> Answer:
    """Open at the target, and go a fifth of the remaining way to the limit in each turn."""
    role, brief = request["role"], request["brief"]
    favour = 1 if role == "seller" else -1
    # A brief has a target, a limit or both.
    target = brief["target"] or (brief["limit"] or 0) * (1 + favour / 4)
    limit = brief["limit"] or target * (1 - favour / 4)

    offers = [turn for turn in request["turns"] if turn["state"] == "offer"]
    made = sum(turn["role"] == role for turn in offers)
    theirs = [turn["price"] for turn in offers if turn["role"] != role and turn["price"]]

    price = round(limit + (target - limit) * 0.8**made, 2)
    if theirs and favour * theirs[-1] >= favour * price:
        return {"text": "I accept.", "state": "accept"}
    return {"text": f"I can do {price:,.2f} {request['currency']}.", "state": "offer", "price": price}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        request: Request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        body = json.dumps(decide(request)).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
        """Log errors only."""


class Server(ThreadingHTTPServer):
    request_queue_size = 1024  # haggle plays many trials at once


if __name__ == "__main__":
    with Server(("127.0.0.1", int(sys.argv[1]) if len(sys.argv) > 1 else 9000), Handler) as server:
        print(f"http://127.0.0.1:{server.server_port}/", flush=True)
        server.serve_forever()
