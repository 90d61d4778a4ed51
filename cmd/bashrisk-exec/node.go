package main

import (
	"errors"
	"os"

	"github.com/bashrisk/bashrisk/exec"
)

// What the Python package needs to spread a run over the nodes of a cluster. It starts only the program of its own
// version, so none of this is promised to anyone else.

// exitTryAgain stands in for exitMisuse on a node, where the sandbox is at fault and the input is not.
const exitTryAgain = 75

// nodeRoot is the folder in which a node has its copies of the input files, under their absolute paths; "" if this is no node.
func nodeRoot() string { return os.Getenv("BASHRISK_NODE_ROOT") }

// nodeJournal is the folder that goes with a shard of eval from one try to the next; "" if this is no node.
func nodeJournal() string { return os.Getenv("BASHRISK_NODE_JOURNAL") }

// A sandboxFailure says that some cases could not be run.
type sandboxFailure struct{ error }

func nodeMayTryAgain(err error) bool {
	_, failed := errors.AsType[sandboxFailure](err)
	return nodeRoot() != "" && (failed || errors.Is(err, exec.ErrNoEngine))
}
