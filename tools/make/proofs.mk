# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# The proofs. docs/proofs.md says what they cover.

.PHONY: prove test-proofs
AUDIT += prove test-proofs

prove: ## Prove the arithmetic that ships
	$(PYTHON) -m proofs --jobs $(JOBS)

test-proofs: ## Check the prover against the emulator, and that planted faults fail the proofs
	$(PYTEST) tests/proofs
