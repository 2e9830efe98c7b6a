#!/usr/bin/env bash
# Serves a model on this node, in OpenAI's protocol, until it is killed: serve.sh MODEL PORT.
# Load your cluster's modules here, or put another server in vLLM's place.
exec vllm serve "$1" --host 127.0.0.1 --port "$2"
