"""Plays the benchmark's dialogues in Inspect AI, and prints the seconds that eval() took.

BenchmarkInspect runs this with each dialogue's two opening prompts on standard input.
Start-up and imports are not timed, and one dialogue warms it up first.
"""
import json
import sys
import time

from inspect_ai import Task, eval
from inspect_ai.dataset import Sample
from inspect_ai.model import (
    ChatMessageAssistant,
    ChatMessageSystem,
    ChatMessageUser,
    get_model,
)
from inspect_ai.solver import solver

ROLES = {"system": ChatMessageSystem, "user": ChatMessageUser, "assistant": ChatMessageAssistant}
url, concurrency, log_dir = sys.argv[1], int(sys.argv[2]), sys.argv[3]


@solver
def two_agents():
    async def solve(state, generate):
        model = get_model()
        chats = [[ROLES[m["role"]](content=m["content"]) for m in side["messages"]] for side in state.metadata["sides"]]
        chats[1].pop()  # the seller's first reply, which is about to be made
        for turn in range(18):
            speaker, listener = chats[turn % 2], chats[1 - turn % 2]
            text = (await model.generate(speaker)).completion
            speaker.append(ChatMessageAssistant(content=text))
            listener.append(ChatMessageUser(content=text))
            if "I accept" in text:
                break
        state.messages = chats[0]
        return state

    return solve


def play(dialogues):
    samples = [Sample(input="negotiate", metadata={"sides": sides}) for sides in dialogues]
    start = time.perf_counter()
    [log] = eval(Task(dataset=samples, solver=two_agents()), model="openai-api/local/m", model_base_url=url,
                 model_args={"api_key": "none"}, max_connections=concurrency, max_samples=concurrency,
                 log_dir=log_dir, display="none", log_realtime=False)
    assert log.status == "success", log.error
    return time.perf_counter() - start


dialogues = json.load(sys.stdin)
play(dialogues[:1])
print(play(dialogues * 3))
