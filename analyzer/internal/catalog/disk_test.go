package catalog_test

import (
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/internal/effecttest"
)

// An entry's own examples have no disk.
func TestEntriesThatAskTheDisk(t *testing.T) {
	disk := fstest.MapFS{}
	for name := range strings.FieldsSeq("a b key d/c d/e.gz d/f.tgz d/g.xz d/sub/h into/i") {
		disk["home/dev/project/"+name] = &fstest.MapFile{Data: []byte(name), Mode: fs.FileMode(0o644)}
	}
	checker, err := analyzer.New()
	if err != nil {
		t.Fatal(err)
	}
	context := analyzer.Context{Home: "/home/dev", Workspace: "/home/dev/project", Cwd: "/home/dev/project", Disk: disk}
	for source, want := range map[string]string{
		"cp -n a b; mv -n a b":           "",
		"cp -n a new":                    "read a; create new",
		"cp -b a b":                      "move b; create b~; read a; write b",
		"cp -b a new":                    "read a; create new",
		"cp -p a b":                      "read a; write b; may chmod b",
		"cp -rT d into":                  "read d [recursive]; write into/…; may write into/…/…",
		"mv -i a new < /dev/null":        "move a [recursive]; create new",
		"mv -i a b < /dev/null":          "may move a [recursive]; may write b",
		"gzip -r a":                      "read a; create a.gz; move a",
		"gunzip a; bunzip2 d/*; unxz i*": "",
		"unxz d/*":                       "read d/*.xz; create d/*; move some of d/*.xz",
		"gzip -d d/*":                    "read d/*.gz; create d/*; move some of d/*.gz; read d/*.tgz; create d/*.tar; move some of d/*.tgz",
		"find d -type d | cpio -pd into": "write into/…",
		"find d -name z | cpio -pd into": "",
		"find d -name c | cpio -pd into": "read d/**/c; write into/…",
		"ssh-keygen -f key":              "may write key; may create key.pub",
		"ssh-keygen -f key <<< y":        "write key; create key.pub",
		"ssh-keygen -f new":              "create new; create new.pub",
	} {
		if got := effecttest.Summary(checker.Check(source, context).Effects); got != want {
			t.Errorf("%s\n got: %s\nwant: %s", source, got, want)
		}
	}
}
