package permit

import (
	"fmt"
	"os"
	"testing"
)

func TestAFolderThatOpensAndCannotBeReadIsNotListed(t *testing.T) {
	dir := t.TempDir()
	if _, listed := list(dir, mostNames); !listed {
		t.Error("an empty folder is not listed")
	}
	held, err := os.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer held.Close()
	if err := os.Remove(dir); err != nil {
		t.Fatal(err)
	}
	// Linux still opens a deleted folder by its descriptor, and then refuses to read it.
	if _, listed := list(fmt.Sprintf("/proc/self/fd/%d", held.Fd()), mostNames); listed {
		t.Error("a failed read counts as a listing")
	}
}
