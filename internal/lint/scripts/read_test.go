package scripts_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/internal/lint/scripts"
)

func TestRead(t *testing.T) {
	for _, c := range []struct {
		name, data, want string
		err              error
	}{
		{"plain", "ls\n", "ls\n", nil},
		{"empty", "", "", nil},
		{"UTF-16LE", "\xff\xfel\x00s\x00", "\uFEFFls", nil},
		{"UTF-16BE", "\xfe\xff\x00l\x00s", "\uFEFFls", nil},
		{"stray NUL", "#!/bin/sh\nl\x00s\nls\n", "#!/bin/sh\nl\x00s\nls\n", nil},
		{"installer", "#!/bin/sh\nexit\n\x1f" + strings.Repeat("\x00(", 20), "#!/bin/sh\nexit\n", nil},
		{"program", "\x7fELF\x00\x00", "", scripts.ErrBinary},
		{"Python", "#!/usr/bin/env python3\n", "", scripts.ErrNotShell},
	} {
		if got, err := scripts.Read(strings.NewReader(c.data)); got != c.want || !errors.Is(err, c.err) {
			t.Errorf("%s: got %q, %v", c.name, got, err)
		}
	}
}

type endless struct{}

func (endless) Read(buffer []byte) (int, error) {
	return copy(buffer, strings.Repeat("x", len(buffer))), nil
}

func TestReadStopsJustPastTheLimit(t *testing.T) {
	if text, err := scripts.Read(endless{}); err != nil || len(text) != analyzer.MaxScriptSize+1 {
		t.Errorf("got %d bytes, %v", len(text), err)
	}
}

func TestOnlyAHostMayNameMakeOrJust(t *testing.T) {
	for text, want := range map[string]error{
		"#!/usr/bin/make -f\n%:\n\tdh $@\n":        nil,
		"\uFEFF#! /usr/bin/env -S just --justfile": nil,
		"#!/usr/bin/gmake\r\n":                     nil,
		"#!/usr/bin/cmake -P\n# make\n":            scripts.ErrNotShell,
	} {
		if got, err := scripts.ReadHost(strings.NewReader(text)); !errors.Is(err, want) || (err == nil && got != text) {
			t.Errorf("%q: got %q, %v", text, got, err)
		}
		if _, err := scripts.Read(strings.NewReader(text)); !errors.Is(err, scripts.ErrNotShell) {
			t.Errorf("%q as a script: got %v", text, err)
		}
	}
}
