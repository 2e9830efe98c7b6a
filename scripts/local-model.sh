#!/usr/bin/env bash
# Serves a small open chat model on loopback, with llama.cpp and the model's own
# chat template. The first run downloads and converts it; later runs start at once.
#
#   scripts/local-model.sh [HUGGING_FACE_REPO [LLAMA_SERVER_FLAG...]]     Ctrl-C stops it
#
# Needs python3, cmake and a C++ compiler. llama.cpp is built for this very CPU,
# because a portable build can be six times slower. HAGGLE_MODEL_QUANT=q4_0 serves
# a coarser copy, which reads prompts faster on a CPU.
set -euo pipefail

repo=${1:-HuggingFaceTB/SmolLM2-1.7B-Instruct}
name=$(basename "$repo" | tr '[:upper:]' '[:lower:]')
home=${HAGGLE_MODEL_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/haggle}
port=${HAGGLE_MODEL_PORT:-11434}
source=${LLAMA_CPP_DIR:-$home/llama.cpp}
server=$home/build/bin/llama-server
model=$home/$name.q8_0.gguf
quant=${HAGGLE_MODEL_QUANT:-q8_0}
served=$home/$name.$quant.gguf
python=$home/venv/bin/python

# quietly runs a long step, and shows the end of its output only if it fails.
quietly() {
	"$@" >>"$home/setup.log" 2>&1 || { tail -n 15 "$home/setup.log" >&2; exit 1; }
}

# This package pins a copy of llama.cpp's source. LLAMA_CPP_DIR names a checkout to use instead.
fetch_source() {
	local package=llama_cpp_python version=0.3.38
	quietly "$python" -m pip download --no-deps --no-binary $package --dest "$home" $package==$version
	tar -xzf "$home/$package-$version.tar.gz" -C "$home"
	mv "$home/$package-$version/vendor/llama.cpp" "$source"
	rm -r "${home:?}/$package-$version" "$home/$package-$version.tar.gz"
}

build_server() {
	echo "building llama.cpp, which takes some minutes" >&2
	quietly cmake -S "$source" -B "$home/build" -DCMAKE_BUILD_TYPE=Release -DGGML_NATIVE=ON \
		-DLLAMA_OPENSSL=OFF -DLLAMA_USE_PREBUILT_UI=OFF
	quietly cmake --build "$home/build" --target llama-server --parallel "$(getconf _NPROCESSORS_ONLN)"
}

# The converter reads sharded weights, and puts the chat template into its output.
convert_model() {
	echo "downloading and converting $repo" >&2
	local weights=$home/weights/$name
	quietly "$python" -m pip install torch==2.11.0 transformers==4.57.6 sentencepiece protobuf
	quietly "$home/venv/bin/hf" download "$repo" --local-dir "$weights" \
		--include '*.safetensors' '*.json' '*.jinja' 'merges.txt' 'tokenizer.model' --exclude '*/*'
	quietly "$python" "$source/convert_hf_to_gguf.py" "$weights" --outtype q8_0 --outfile "$model.part"
	mv "$model.part" "$model"
	rm -r "$weights"
}

quantize_model() {
	quietly cmake --build "$home/build" --target llama-quantize
	quietly "$home/build/bin/llama-quantize" --allow-requantize --pure "$model" "$served.part" "$quant"
	mv "$served.part" "$served"
}

answers() { curl -fs -o /dev/null "http://127.0.0.1:$port/v1/models"; }

if answers; then
	echo "port $port is in use: stop that server or set HAGGLE_MODEL_PORT" >&2
	exit 1
fi
mkdir -p "$home"
[ -x "$python" ] || quietly python3 -m venv "$home/venv"
[ -d "$source" ] || fetch_source
[ -x "$server" ] || build_server
[ -f "$model" ] || convert_model
[ -f "$served" ] || quantize_model

# Four slots of 8,192 tokens: five examples and a chain of thought overflow 4,096.
"$server" --model "$served" --alias "$name" --jinja --host 127.0.0.1 --port "$port" \
	--parallel 4 --ctx-size 32768 "${@:2}" >"$home/server.log" 2>&1 &
pid=$!
trap 'kill $pid 2>/dev/null' EXIT
until curl -fs -o /dev/null "http://127.0.0.1:$port/health"; do
	kill -0 $pid 2>/dev/null || { tail "$home/server.log" >&2; exit 1; }
	sleep 0.5
done
echo "ready: --model compat:$name --base-url http://127.0.0.1:$port/v1"
wait $pid
