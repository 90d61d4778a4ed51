package policy

import (
	"io/fs"
	"strconv"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
)

const (
	readAndSearch fs.FileMode = 0o555
	ownersWrite   fs.FileMode = 0o200
)

// A modeChange is what chmod leaves of a mode that had every right.
type modeChange fs.FileMode

// takes reports whether the user loses any of some rights. They own the file, unless it is shared, like those of the system.
func (m modeChange) takes(rights fs.FileMode, isShared bool) bool {
	theirs := fs.FileMode(0o700)
	if isShared {
		theirs |= 0o007
	}
	return rights&theirs&^fs.FileMode(m) != 0
}

// modeChangeOf reads the mode of a call of chmod. One that it cannot read may take every right.
func modeChangeOf(e *effect.Effect) (change modeChange, isChmod bool) {
	if e.Kind != effect.Chmod || len(e.Calls) == 0 || e.Calls[0].Program != "chmod" {
		return 0, false
	}
	// A mode such as -x looks like an option, so it is not among the operands.
	for _, word := range e.Calls[0].Args[1:] {
		if word.Unknown || strings.HasPrefix(word.Text, "--ref") {
			break
		}
		if left, isMode := applied(word.Text); isMode && word.Text != "--" {
			return modeChange(left), true
		}
	}
	return 0, true
}

// applied returns what a mode such as 750 or u+x,go-w leaves of every right.
func applied(mode string) (left fs.FileMode, isMode bool) {
	if bits, err := strconv.ParseUint(mode, 8, 12); err == nil {
		return fs.FileMode(bits), true
	}
	left = fs.ModePerm
	for clause := range strings.SplitSeq(mode, ",") {
		actions := strings.TrimLeft(clause, "ugoa")
		if strings.IndexAny(actions, "+-=") != 0 || strings.Trim(actions, "+-=rwxXstugo") != "" {
			return 0, false
		}
		whose := bitsOf(strings.TrimSuffix(clause, actions))
		if whose == 0 {
			whose = fs.ModePerm
		}
		left = afterActions(left, whose, actions)
	}
	return left, true
}

func afterActions(left, whose fs.FileMode, actions string) fs.FileMode {
	var operator rune
	for _, char := range actions {
		isCopy := strings.ContainsRune("ugo", char) // of rights that are not known
		switch {
		case char == '=':
			operator, left = '+', left&^whose
		case char == '+' || char == '-':
			operator = char
		case operator == '-' && isCopy:
			left &^= whose
		case operator == '-':
			left &^= whose & bitsOf(string(char))
		case !isCopy || char == 'u':
			left |= whose & bitsOf(string(char))
		}
	}
	return left
}

// bitsOf returns those that some letters of a mode name: whose rights, or which.
func bitsOf(letters string) (bits fs.FileMode) {
	named := [...]fs.FileMode{0o700, 0o070, 0o007, 0o777, 0o444, 0o222, 0o111, 0o111}
	for _, letter := range letters {
		if at := strings.IndexRune("ugoarwxX", letter); at >= 0 {
			bits |= named[at]
		}
	}
	return bits
}
