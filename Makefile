# Each target sets up what it needs. Extra arguments: make check ARGS="p05 --device cpu"
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
VENDOR := docs/assets/vendor
# The digits alone: pyenv would trip over a byte order mark.
MINOR := $(shell tr -dc '0-9.' < .python-version)
# Outside the checkout, so that cargo finds the toolkit at one path from every checkout.
CUDA ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/asrun/cuda-13.0
CUDA_COMPUTE_CAP ?= 90
PACK ?= build/cuda.pyz
export NO_MKDOCS_2_WARNING := 1

need = command -v $(1) >/dev/null || { echo "error: $(1) is not installed. $(2)" >&2; exit 2; }
install = $(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode
apt = { $(call need,apt-get,Install what Debian calls $(1) yourself.); \
	sudo=$$([ "$$(id -u)" = 0 ] || echo sudo); \
	$$sudo apt-get update -qq && $$sudo apt-get install -y -qq $(1); }

.PHONY: site pages serve check test lint bench pack-cuda rust rust-if-needed
.PHONY: check-slow check-processors check-wgpu check-next check-search check-speed
.PHONY: check-release explore

site: $(VENV)/.experiments $(VENDOR) rust-if-needed
	$(BIN)/mkdocs build --strict $(ARGS)

# For translators: the site from the records alone, with neither torch nor Rust.
pages: $(VENV)/.site $(VENDOR)
	$(BIN)/mkdocs build --strict $(ARGS)

serve: $(VENV)/.experiments $(VENDOR) rust-if-needed
	$(BIN)/mkdocs serve --livereload $(ARGS)

check: $(VENV)/.experiments rust
	$(BIN)/asrun check $(ARGS)

# What .ci/run has no time for. It needs an x86-64 machine; on Debian it installs the rest.
check-slow:
	$(MAKE) --no-print-directory --keep-going check-processors check-wgpu check-next check-search \
		check-speed check-release

# candle on emulated Arm and with AVX2, and the builds that must fail.
check-processors: $(VENV)/.site rust
	@command -v qemu-aarch64 >/dev/null && command -v aarch64-linux-gnu-g++ >/dev/null \
		|| $(call apt,g++-aarch64-linux-gnu qemu-user)
	rustup target add aarch64-unknown-linux-gnu
	$(BIN)/asrun check --device arm64,avx2,scratch --require arm64,avx2,scratch $(ARGS)

# burn on Mesa's software GPU.
check-wgpu: $(VENV)/.site rust
	@ls /usr/share/vulkan/icd.d/lvp_icd*.json >/dev/null 2>&1 \
		|| $(call apt,mesa-vulkan-drivers libvulkan1)
	$(BIN)/asrun check --device lavapipe --require lavapipe $(ARGS)

# The libraries' later versions.
check-next: $(VENV)/.site rust
	$(BIN)/asrun check --version next $(ARGS)

# The search that backs each "same" of the operation table.
check-search: $(VENV)/.experiments rust
	$(BIN)/asrun check --device search $(ARGS)

# The programs that build burn for release.
check-release: $(VENV)/.experiments rust
	$(BIN)/asrun check checks/burn p01/burn ops/burn --device cpu --version locked \
		--skip 'checks debug' --skip 'p01/burn debug' --skip 'ops/burn debug' $(ARGS)

# The claims of the page on speed, against new timings.
check-speed: $(VENV)/.experiments rust
	$(BIN)/asrun check --device timed --require timed $(ARGS)

# Differences that the operation table's inputs hide: make explore ARGS="avg_pool2d --count 1000"
explore: $(VENV)/.experiments rust
	@$(BIN)/python -m explore $(ARGS)

test: $(VENV)/.dev $(VENDOR) rust
	$(BIN)/pytest -n auto --dist loadgroup $(ARGS)

lint: $(VENV)/.dev rust
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/asrun lint docs/*.md experiments/notes
	export CARGO_TARGET_DIR="$$($(BIN)/python -c \
		'from asrun.api import target_folder; print(target_folder())')"; \
	for workspace in crates crates/ports-* experiments/midpoint; do (cd $$workspace \
		&& cargo fmt --all --check && cargo clippy --locked --quiet -- -D warnings) || exit; done

# The peers get an environment of their own. The parts: make bench ARGS="build fences serve check status"
bench:
	$(MAKE) --no-print-directory VENV=.venv-bench .venv-bench/.bench rust
	.venv-bench/bin/python -m bench $(ARGS)

# Needs no GPU. For another one than an H100 or H200: make pack-cuda CUDA_COMPUTE_CAP=80
pack-cuda: $(VENV)/.site $(CUDA)/.installed rust
	CUDA_HOME="$(CUDA)/nvidia/cu13" CUDA_COMPUTE_CAP=$(CUDA_COMPUTE_CAP) \
		PATH="$(CUDA)/nvidia/cu13/bin:$$PATH" \
		$(BIN)/asrun pack --device cuda --max-size 50 -o "$(PACK)" $(ARGS)

# The wheels lack the names that a linker looks for, and the driver's library, which has a stub.
$(CUDA)/.installed: | $(BIN)/uv
	@$(call need,micromamba,It fetches the stub of the CUDA driver from conda-forge.)
	@$(call need,g++,Install a C++ compiler: nvcc needs one.)
	rm -rf "$(CUDA)/nvidia" "$(CUDA)/driver"
	$(BIN)/uv pip install --quiet --python $(BIN)/python --reinstall --target "$(CUDA)" \
		'cuda-toolkit[nvcc,cudart,cccl,crt,nvvm,cublas,curand,nvrtc]==13.0.*'
	micromamba create --quiet --yes --prefix "$(CUDA)/driver" --override-channels \
		--channel conda-forge cuda-driver-dev_linux-64=13.0
	cd "$(CUDA)/nvidia/cu13" && ln -s lib lib64 && mkdir lib/stubs \
		&& cp ../../driver/targets/x86_64-linux/lib/stubs/libcuda.so lib/stubs \
		&& cd lib && for name in *.so.*; do ln -s "$$name" "$${name%%.so.*}.so"; done
	@touch "$@"

# uv, since it is quick and installs the groups of pyproject.toml.
$(BIN)/uv:
	@$(call need,git,asrun asks it which files are ignored.)
	@$(call need,$(PYTHON),Install Python $(MINOR).)
	PYENV_VERSION=$${PYENV_VERSION:-$(MINOR)} $(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet uv==0.13.15

$(VENV)/.site: pyproject.toml | $(BIN)/uv
	$(install) --editable . --group site
	@touch $@

$(VENV)/.experiments: $(VENV)/.site
	@$(BIN)/python -V | grep -qF " $(MINOR)." || { echo "error: the \
	experiments need Python $(MINOR). Remove $(VENV), then name it: make PYTHON=..." >&2; exit 2; }
	$(install) --group site --group experiments
	@touch $@

$(VENV)/.dev: $(VENV)/.experiments
	$(install) --group site --group experiments --group dev
	@touch $@

$(VENV)/.bench: $(VENV)/.experiments
	$(install) --group site --group experiments --group bench
	@touch $@

$(VENDOR): package-lock.json
	@$(call need,node,Install Node.js from https://nodejs.org.)
	@$(call need,npm,It comes with Node.js.)
	npm ci --silent --ignore-scripts
	rm -rf $@ && mkdir -p $@/katex/fonts
	cp node_modules/@mermaid-js/tiny/dist/mermaid.tiny.js $@
	cp node_modules/katex/dist/katex.min.js node_modules/katex/dist/katex.min.css $@/katex
	cp node_modules/katex/dist/fonts/*.woff2 $@/katex/fonts

rust:
	@$(call need,rustup,Install it from https://rustup.rs.)
	@$(call need,cc,Install a C compiler: candle and the linker need one.)
	@RUSTUP_AUTO_INSTALL=0 rustc --version >/dev/null 2>&1 || rustup toolchain install

rust-if-needed: $(VENV)/.site
	@$(BIN)/asrun status >/dev/null 2>&1 || $(MAKE) --no-print-directory rust
