# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# The two C suites, and the targets that need only cc, make and python3.

WARNINGS := -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wcast-qual -Wvla

LIBRARY_FILES := p256-m.c p256-m.h $(wildcard fast/*.c fast/*.h fast/*.inc)
GENERATOR_FILES := gen-test-data.py p256.py $(wildcard tests/generate/*.py)

# $(BUILD)/data/SIZE/stamp stands for that folder's headers. SIZE is tiny, small or full.
.PRECIOUS: $(BUILD)/data/%/stamp
$(BUILD)/data/%/stamp: $(GENERATOR_FILES)
	$(PYTHON3) gen-test-data.py --size $* $(@D)
	@touch $@
