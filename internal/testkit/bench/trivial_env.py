"""OpenEnv's own server, with a game that only counts to three. It prints its address."""

import socket

import uvicorn
from openenv.core.env_server import (
    Action,
    Environment,
    Observation,
    State,
    create_fastapi_app,
)


class Move(Action):
    act: str
    price: float


class Count(Observation):
    turns_left: int


class Counting(Environment):
    SUPPORTS_CONCURRENT_SESSIONS = True
    left = 0

    def reset(self, seed: int | None = None, episode_id: str | None = None) -> Count:
        self.left = 3
        return Count(turns_left=self.left)

    def step(self, action: Move) -> Count:
        self.left -= 1
        return Count(turns_left=self.left, reward=0.0, done=self.left == 0)

    @property
    def state(self) -> State:
        return State()


if __name__ == "__main__":
    listener = socket.create_server(("127.0.0.1", 0), backlog=2048)
    print(f"http://127.0.0.1:{listener.getsockname()[1]}", flush=True)
    app = create_fastapi_app(Counting, Move, Count, max_concurrent_envs=2000)
    uvicorn.Server(uvicorn.Config(app, log_level="critical")).run(sockets=[listener])
