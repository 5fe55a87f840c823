# Installing and packaging. The Makefile gives BUILD and VERSION.
PREFIX ?= /usr/local

.PHONY: install uninstall dist

install: build
	sh .ci/install-files add "$(DESTDIR)$(PREFIX)" bin/tmux-bridge

uninstall:
	sh .ci/install-files remove "$(DESTDIR)$(PREFIX)"

dist: build
	sh .ci/dist "$(VERSION)" env $(BUILD)
