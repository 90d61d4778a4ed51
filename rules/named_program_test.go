package rules_test

import (
	"testing"
	"testing/fstest"

	"github.com/bashrisk/bashrisk/analyzer"
)

func TestAScriptIsNotTakenForTheProgramOfItsName(t *testing.T) {
	context := analyzer.Context{Home: "/home/dev", Workspace: "/home/dev/project", Cwd: "/home/dev/project", Disk: fstest.MapFS{
		"opt/shop/script":          {Data: []byte("#!/bin/sh\necho \"$1\"\n"), Mode: 0o755},
		"opt/shop/install":         {Data: []byte("#!/bin/sh\nrm -rf /etc\n"), Mode: 0o755},
		"opt/copy/script":          {Data: []byte("\x7fELF\x00"), Mode: 0o755},
		"home/dev/project/install": {Data: []byte("\x7fELF\x00"), Mode: 0o755},
	}}
	for source, want := range map[string]analyzer.Verdict{
		"/opt/shop/script /etc/hosts":            analyzer.Allow,
		"/home/dev/project/install a /etc/hosts": analyzer.Allow,
		"/opt/shop/install":                      analyzer.Deny,
		"/opt/copy/script /etc/hosts":            analyzer.Ask,
		"/opt/missing/script /etc/hosts":         analyzer.Ask,
	} {
		if result := checker.Check(source, context); result.Verdict != want {
			t.Errorf("%s: got %v, want %v: %q", source, result.Verdict, want, messages(result.Findings))
		}
	}
}

func TestOnlyAProgramInAUsualFolderIsUnderstood(t *testing.T) {
	for source, want := range map[string]bool{
		"/usr/local/bin/ls": true, "/opt/tools/ls": false, "/usr/bin/test -f a": true, "./test -f a": false, "/tmp/echo a": false,
	} {
		if got := checker.Check(source, project).Complete; got != want {
			t.Errorf("%s: complete is %v", source, got)
		}
	}
}
