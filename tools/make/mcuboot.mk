# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# MCUboot's crypto headers.

.PHONY: test-mcuboot
AUDIT += test-mcuboot

test-mcuboot: ## Test ports/mcuboot on images from imgtool, for both curves
	$(PYTEST) tests/ports/test_mcuboot.py tests/ports/test_mcuboot_releases.py

# The port and the secure boot example include the verifier's header.
TIDY_FLAGS += -Iverifier
