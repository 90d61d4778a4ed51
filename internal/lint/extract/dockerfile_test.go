package extract

import (
	"fmt"
	"strings"
	"testing"
)

var dockerfiles = map[string]string{
	"FROM a AS Base\nENV X=1\nFROM base\nRUN b $X":                       "export X='1'\nb $X",
	"FROM a AS b\nENV X=1\nFROM --platform=linux/arm64 b AS c\nRUN b $X": "export X='1'\nb $X",
	"ARG B=b\nFROM a AS b\nENV X=1\nFROM ${B}\nRUN b $X":                 "export X='1'\nb $X",
	"FROM a AS base\nENV X=1\nFROM c\nRUN b $X":                          "b $X",
	"FROM a AS b\nONBUILD ENV X=1\nRUN c $x\nFROM b\nRUN d $X":           "c $x ¦ export X='1'\nd $X",
	"FROM a\nRUN b $X":                                                   ": \"${X:?}\"\nb $X",
	"FROM docker.io/library/debian:12\nRUN b $X":                         "b $X",
	"FROM a\nENV X=1\nENV X=2 Y=$X\nRUN b $Y":                            "export Y='1'\nb $Y",
	"FROM a\nENV X a  \"b\"\\$c;\nRUN b $X":                              "export X='a  ''b''$''c;'\nb $X",
	"FROM alpine\nARG A=a B='$A'\nENV X=${C:-$A}${A:+d}$B\nRUN b $X":     "export X='a''d''$A'\nb $X",
	"FROM a\nENV X=1\nENV --unset X\nRUN b $X":                           "export X=\nb $X",
	"FROM a\nSHELL [\"bash\", \"-e\", \"-c\"]\nRUN --network=none b":     "#!/bin/bash\nset -e\nb",
	"FROM a\nSHELL [\"pwsh\", \"-c\"]\nRUN b":                            "",
	"FROM a\nRUN [\"bash\", \"-o\", \"pipefail\", \"-c\", \"b\", \"c\"]": "#!/bin/bash\nset -o pipefail\nb",
	"FROM a\nRUN b \\":                                                   "b",
	"FROM a\nRUN b \\ \n\n# c\n d\nRUN e \\\\\nRUN f":                    "b  d ¦ e \\\\ ¦ f",
	"FROM a\nRUN b $((1 << 2)) <<<c\n2))\nRUN d":                         "b $((1 << 2)) <<<c\n2)) ¦ d",
	"FROM a\nRUN b <<A 3<<-\"B\"\n A\nA\n\tc\n\tB\nRUN d":                "b <<A 3<<-\"B\"\n A\nA\nc\nB ¦ d",
	"FROM a\nENV X <<A\nRUN b":                                           "b",
	"# syntax=a\n# escape=`\nFROM alpine\nRUN b `\n c\\\nFROM d\nRUN e":  "b  c\\",
	"FROM a\n# escape=`\nRUN b":                                          "b",
}

func TestDockerfile(t *testing.T) {
	for text, want := range dockerfiles {
		if got := codeOf(readInProject(t, readDockerfile, "Dockerfile", text), "#!/bin/sh\n"); got != want {
			t.Errorf("%s\n got: %q\nwant: %q", text, got, want)
		}
	}
}

func TestDockerfileCodeHasItsPlace(t *testing.T) {
	const text = "FROM a\nONBUILD RUN --b \\\n# c\n first\nRUN d <<A <<-B\nsecond\nA\n\tthird\nB\n" +
		"RUN [\"sh\", \\\n \"-c\", \"\\\"e\\\" fourth\"]\nRUN fifth \\\n"
	for _, word := range []string{"first", "second", "third", "fourth", "fifth"} {
		checkPlace(t, readDockerfile, "Dockerfile", text, word, word)
	}
}

func TestAnUnendedHereDocumentIsNamed(t *testing.T) {
	_, err := Reader(readDockerfile).Snippets("Dockerfile", "FROM a\nRUN <<END\nb\n END\n")
	if want := `not valid Dockerfile: line 2: no line ends the here-document "END"`; err == nil || err.Error() != want {
		t.Errorf("got %v", err)
	}
}

func TestEachRunGetsOnlyItsVariables(t *testing.T) {
	const pairs = 3000
	var text strings.Builder
	for i := range pairs {
		fmt.Fprintf(&text, "ENV DIR_%d=/opt/%[1]d\nRUN rm $DIR_%[1]d\n", i)
	}
	snippets := readInProject(t, readDockerfile, "Dockerfile", "FROM a\n"+text.String())
	if len(snippets) != pairs || snippets[pairs-1].Text != "#!/bin/sh\nexport DIR_2999='/opt/2999'\nrm $DIR_2999" {
		t.Errorf("got %d snippets, the last %q", len(snippets), snippets[len(snippets)-1].Text)
	}
}

func TestValuesThatAreUsedTooOftenAreRefused(t *testing.T) {
	text := "FROM a\nENV A=" + strings.Repeat("$B", 200) + "\nRUN rm " + strings.Repeat("$A", maxCopied/100)
	if _, err := Reader(readDockerfile).Snippets("Dockerfile", text); err == nil || !strings.Contains(err.Error(), "used more than") {
		t.Errorf("got %v", err)
	}
}

func FuzzDockerfile(f *testing.F) {
	for text := range dockerfiles {
		f.Add(text)
	}
	fuzzPlaces(f, readDockerfile)
}
