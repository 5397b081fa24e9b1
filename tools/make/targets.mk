# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# Figures, and the checks on emulated targets.

.PHONY: bench figures check-figures test-boards test-toolchains test-resources
AUDIT += test-boards test-toolchains test-resources check-figures

bench: ## Print modelled cycles beside other libraries', and a profile by routine
	@$(PYTHON) -m tools.bench

figures: ## Rewrite the measured tables and the chart in the docs
	$(PYTHON) -m tools.bench.pages

check-figures:
	$(PYTHON) -m tools.bench.pages --check

# These run a slice of each matrix of builds, or with EXHAUSTIVE=1 all of it.
TARGET_DATA := $(BUILD)/data/tiny/stamp $(BUILD)/data/small/stamp

test-boards: $(TARGET_DATA) ## Run both suites and the benchmark on emulated boards
	$(PYTEST) tests/targets/boards

test-toolchains: $(TARGET_DATA) ## Build and run with many compilers and flags
	$(PYTEST) tests/targets/toolchains

test-resources: ## Check the stack bounds, the watchdog hook and the measuring tools
	$(PYTEST) tests/targets/resources
