PYTHON ?= python3
BIN := .venv/bin

PROFILE ?= release

.PHONY: demo check test test-models test-spark fuzz lint build build-npm extension dist masking-off bundle schema bench bench-speed bench-agent bench-replay bench-applications format

# A local model fills a contact form without seeing the data.
demo: build
	@$(BIN)/python scripts/tools.py chromium
	@$(BIN)/python scripts/demo.py

# The linters, and every test that needs no browser or model, on unoptimised builds.
check: PROFILE = dev
check: lint
	cargo test --locked -q -p maskagent-core -p maskagent-fuzz --features maskagent-core/reqwest
	node --test maskagent-node/tests/redactor.test.js maskagent-node/tests/vault.test.js
	$(BIN)/pytest -q -m "not browser_or_model"

test: lint masking-off
	$(BIN)/python scripts/tools.py chromium
	$(BIN)/python scripts/tools.py chromium_languages
	$(BIN)/python scripts/tools.py firefox
	$(BIN)/python scripts/tools.py tesseract
	cargo test --locked -p maskagent-core -p maskagent-fuzz --features maskagent-core/reqwest
	npm test
	$(BIN)/pytest -q -n 3 --dist loadfile

# Native tools, thinking and pictures with larger models, which take 7 GB to download.
test-models: build
	$(BIN)/python scripts/tools.py chromium
	$(BIN)/pytest -q maskagent-py/tests/larger_models.py

# The Spark example, which takes Java 17 or later and 450 MB to download.
test-spark: build
	$(BIN)/pip install -q pyspark
	$(BIN)/pytest -q maskagent-py/tests/with_spark.py

# Runs each target under libFuzzer for SECONDS. It needs a C++ compiler. An input that fails is
# written to target/fuzzing, and belongs among the seeds once the fault is mended.
TARGETS ?= $(notdir $(wildcard fuzz/seeds/*))
SECONDS ?= 520
HOST = $(shell rustc --print host-tuple)
COVERAGE := level=3 inline-8bit-counters pc-table
fuzz:
	RUSTFLAGS="-Cpasses=sancov-module $(COVERAGE:%=-Cllvm-args=-sanitizer-coverage-%)" \
		cargo build --locked --profile fuzz --target $(HOST) -p maskagent-fuzz --features libfuzzer
	for name in $(TARGETS); do \
		mkdir -p target/fuzzing/$$name; \
		FUZZ_TARGET=$$name target/$(HOST)/fuzz/maskagent-fuzz target/fuzzing/$$name fuzz/seeds/$$name \
			-max_total_time=$(SECONDS) -max_len=3000 -timeout=10 -artifact_prefix=target/fuzzing/$$name- || exit 1; \
	done

lint: build build-npm
	npm run -s extension
	cargo fmt --all --check
	cargo clippy --locked --workspace --all-targets -- -D warnings
	cargo clippy --locked -p maskagent-core -- -D warnings
	$(BIN)/ruff format --check .
	$(BIN)/ruff check .
	$(BIN)/mypy
	$(BIN)/python -m mypy.stubtest maskagent._native
	npx biome ci --error-on-warnings
	npx tsc -p maskagent-core/page-script
	npx tsc -p maskagent-node/build
	npx tsc -p maskagent-extension
	$(BIN)/python scripts/tools.py actionlint
	npm run -s generate | cmp - maskagent-node/src/generated.ts \
		|| { echo "The generated types are stale. Run: make schema"; exit 1; }
	npm run -s page-script | cmp - maskagent-core/page-script/bundle.js \
		|| { echo "The page script's bundle is stale. Run: make bundle"; exit 1; }

# Builds the Python package into .venv.
build: .venv/.installed
	@command -v cargo >/dev/null || { echo "Rust is missing. Install it from https://rustup.rs"; exit 1; }
	@echo "==> Building (the first time takes a few minutes)"
	@PIP_QUIET=1 VIRTUAL_ENV="$(CURDIR)/.venv" $(BIN)/maturin develop --profile=$(PROFILE) --locked --quiet

# Builds the npm package into maskagent-node/dist, and checks its types.
build-npm: node_modules/.installed
	npm run -s build -- --profile=$(PROFILE)

# Builds maskagent-extension/dist, which Chrome loads unpacked, dist-firefox, and their zips.
extension: node_modules/.installed
	npm run -s build -- wasm js
	npm run -s extension

# The crate, the wheel, the sdist, the npm tarball and the extension, for this system.
dist: .venv/.installed node_modules/.installed
	rm -rf dist && mkdir dist
	cargo package --locked --allow-dirty -p maskagent-core
	cp target/package/maskagent-core-*.crate dist/
	$(BIN)/maturin build --release --locked --out dist
	$(BIN)/maturin sdist --out dist
	npm pack --silent --pack-destination dist
	npm run -s extension && cp maskagent-extension/*.zip dist/

# The package without its masking, against which the leak suite checks itself.
masking-off: .venv/.installed
	rm -rf target/masking-off
	$(BIN)/maturin build --locked --quiet --features masking-off --out target/masking-off
	$(BIN)/pip install -q --no-deps --target target/masking-off target/masking-off/*.whl

# Rebuilds the page script's committed bundle.
bundle: node_modules/.installed
	npm run -s page-script > maskagent-core/page-script/bundle.js

# Rewrites the JSON Schema of the options file, and the generated TypeScript types.
schema: build node_modules/.installed
	npm run -s generate > target/generated.ts && mv target/generated.ts maskagent-node/src/
	$(BIN)/python -c 'import json, maskagent; print(json.dumps(maskagent.options_schema(), indent=2))' \
		> docs/options.schema.json

# DATA is the folder of public data that docs/benchmarks.md describes.
DATA ?= ../shared/data
bench: build build-npm
	$(BIN)/python scripts/tools.py chromium
	$(BIN)/python scripts/tools.py tesseract
	$(BIN)/python benches/steps.py
	PYTHONPATH=scripts $(BIN)/python benches/cache.py
	npm run -s extension && node benches/extension.js
	PYTHONPATH=scripts $(BIN)/python benches/leaks.py
	cargo build --release --locked -p maskagent-benches
	cargo bench --locked -p maskagent-benches --bench detect
	@test -d $(DATA) || { echo "The other benchmarks need DATA=FOLDER: see docs/benchmarks.md"; exit 1; }
	PYTHONPATH=scripts $(BIN)/python benches/detection.py $(DATA)
	PYTHONPATH=scripts:training/world $(BIN)/python benches/languages.py $(DATA)
	$(MAKE) bench-speed
	$(BIN)/python benches/backend.py $(DATA)
	PYTHONPATH=scripts $(BIN)/python benches/pictures.py $(DATA)
	$(BIN)/python benches/forms.py $(DATA)
	$(BIN)/python benches/articles.py $(DATA)

bench-speed: build build-npm
	@$(BIN)/python scripts/tools.py chromium
	cargo build --release --locked -p maskagent-benches
	PYTHONPATH=scripts $(BIN)/python benches/speed.py $(DATA)

# MiniWoB++. Run again, it resumes. For another model or other tasks: ARGS="--own smollm2 --tasks a,b".
bench-agent: build masking-off
	@$(BIN)/python scripts/tools.py chromium
	PYTHONPATH=scripts $(BIN)/python benches/agent.py $(ARGS)

bench-replay: build
	@$(BIN)/python scripts/tools.py chromium
	PYTHONPATH=scripts $(BIN)/python benches/replay.py
	$(BIN)/python benches/rows.py

bench-applications: build
	@$(BIN)/python scripts/tools.py chromium
	PYTHONPATH=scripts $(BIN)/python benches/walk.py $(APPS)
	@$(BIN)/python scripts/tools.py tesseract
	PYTHONPATH=scripts $(BIN)/python benches/screens.py $(APPS)

format: .venv/.installed node_modules/.installed
	cargo fmt --all
	$(BIN)/ruff check --fix-only -q .
	$(BIN)/ruff format -q .
	npx biome check --write

.venv/.installed: requirements-dev.txt
	@echo "==> Downloading the Python tools into .venv"
	@$(PYTHON) -m venv .venv \
		|| { echo "Python 3.10 or later with venv is needed (Debian: sudo apt-get install python3-venv)"; exit 1; }
	@$(BIN)/pip install -q -r requirements-dev.txt
	@touch $@

node_modules/.installed: package-lock.json
	@command -v npm >/dev/null || { echo "Node.js 20 or later is missing. Install it from https://nodejs.org"; exit 1; }
	npm ci --ignore-scripts
	@touch $@
