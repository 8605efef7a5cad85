# `make install` and `make uninstall` take PREFIX and DESTDIR. `make package` builds a .deb in $(BUILD).

PREFIX ?= /usr/local
STRIP ?= strip
MAINTAINER ?= $(shell git log -1 --format='%an <%ae>')
ROOT = $(DESTDIR)$(PREFIX)
OWN_FOLDERS := lib/beamcc share/beamcc share/doc/beamcc

.PHONY: install uninstall package test-install

# beamcc looks for the runtime beside its real executable, and every link is relative, so the tree can be moved.
install: | $(AFTER_DEPS)
	@$(MAKE) all
	@$(MAKE) uninstall
	install -d $(foreach folder,bin share/man/man1 $(OWN_FOLDERS),'$(ROOT)/$(folder)')
	cp -R $(BUILD)/beamcc $(BUILD)/runtime '$(ROOT)/lib/beamcc'
	$(STRIP) --strip-debug '$(ROOT)/lib/beamcc/beamcc' '$(ROOT)/lib/beamcc/runtime/libbeam.a'
	ln -s ../lib/beamcc/beamcc '$(ROOT)/bin/beamcc'
	cp -R samples packaging/vim packaging/vscode '$(ROOT)/share/beamcc'
	cp -R README.md CHANGELOG.md docs '$(ROOT)/share/doc/beamcc'
	ln -s ../../beamcc/samples '$(ROOT)/share/doc/beamcc/samples'
	install -m 644 packaging/beamcc.1 '$(ROOT)/share/man/man1'
	chmod -R u=rwX,go=rX $(foreach folder,$(OWN_FOLDERS),'$(ROOT)/$(folder)')

uninstall:
	rm -rf $(foreach path,bin/beamcc share/man/man1/beamcc.1 $(OWN_FOLDERS),'$(ROOT)/$(path)')

PACKAGE_TREE := $(BUILD)/package
package: | $(AFTER_DEPS)
	rm -rf $(PACKAGE_TREE)
	@$(MAKE) install DESTDIR=$(PACKAGE_TREE) PREFIX=/usr
	@VERSION=$(VERSION) MAINTAINER="$(MAINTAINER)" packaging/debian/build.sh $(PACKAGE_TREE) $(BUILD)

test-install: | $(AFTER_DEPS)
	@tests/install.sh
