# SPDX-License-Identifier: Apache-2.0 OR GPL-2.0-or-later
#
# The packages of a release. Each depends on its files' names and contents alone.

.PHONY: dist dist-tarball dist-arduino test-packaging
AUDIT += test-packaging

DIST_VERSION = $(shell sed -n 's/^.define P256_VERSION_STRING "\(.*\)"/\1/p' p256-m.h)
DIST_NAME = p256-$(DIST_VERSION)

DIST_FILES = $(LIBRARY_FILES) $(wildcard extras/*.[ch] verifier/*.[ch] ports/*/*.* psa/*) \
    $(wildcard ports/mcuboot/releases/bootutil/crypto/*.h zephyr/*) \
    CMakeLists.txt tools/package/install.cmake tools/package/p256.pc.in \
    LICENSE README.md CHANGELOG.md SECURITY.md
DIST_PROGRAMS := $(wildcard examples/*.c examples/arduino/*/*.ino tests/harness/harness.h tests/harness/port.h \
    $(foreach folder,examples/* on-target-benchmark, \
        $(addprefix $(folder)/,Makefile *.[ch] *.ld *.md *.py)))
# The manual links to the model of cycles.
DIST_MANUAL := $(wildcard docs/*) tools/timing.py

dist: dist-tarball dist-arduino ## Pack a tarball and an Arduino library into BUILD

dist-tarball:
	@mkdir -p '$(BUILD)'
	@tar --create --file='$(BUILD)/$(DIST_NAME).tar' --format=ustar --sort=name --mode=u=rwX,go=rX \
	    --owner=0 --group=0 --numeric-owner --mtime=2000-01-01T00:00Z \
	    --transform='s,^,$(DIST_NAME)/,' $(sort $(DIST_FILES) $(DIST_PROGRAMS) $(DIST_MANUAL))
	@gzip -9nf '$(BUILD)/$(DIST_NAME).tar'
	@echo '$(BUILD)/$(DIST_NAME).tar.gz'

# Arduino puts src/ alone on the include path, and compiles all that is under it. The ports stay
# out, since their headers would shadow those of the projects that they stand in for.
ARDUINO = $(BUILD)/arduino/p256
dist-arduino:
	@rm -rf '$(ARDUINO)'
	@mkdir -p '$(ARDUINO)/src/fast' '$(ARDUINO)/examples'
	@cp p256-m.[ch] extras/*.[ch] verifier/*.[ch] '$(ARDUINO)/src'
	@cp fast/*.h '$(ARDUINO)/src/fast'
	@cp -R examples/arduino/* '$(ARDUINO)/examples'
	@cp LICENSE '$(ARDUINO)'
	@for file in library.properties library.json; do \
	    sed 's/@version@/$(DIST_VERSION)/' tools/package/$$file.in >'$(ARDUINO)'/$$file || exit; \
	done
	@chmod -R u=rwX,go=rX,a-s '$(ARDUINO)'
	@find '$(ARDUINO)' -exec touch -t 200001010000 {} +
	@$(PYTHON3) -m zipfile --create '$(BUILD)/$(DIST_NAME)-arduino.zip' '$(ARDUINO)'
	@echo '$(BUILD)/$(DIST_NAME)-arduino.zip'

test-packaging: ## Build users' programs from the installed tree, the packages and a git URL
	$(PYTEST) tests/packaging
