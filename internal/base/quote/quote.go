// Package quote spells text so that a shell, a glob or a terminal takes it as it is.
package quote

import "strings"

// Shell returns text as one word that the shell does nothing with.
func Shell(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// Braces returns a glob for doublestar, in which braces are plain characters as they are to git and to the shell's own globs.
func Braces(glob string) string { return Backslash(glob, "{}") }

// Backslash puts one before each of the special bytes in text.
func Backslash(text, special string) string {
	if !strings.ContainsAny(text, special) {
		return text
	}
	var quoted strings.Builder
	for i := range len(text) {
		if strings.IndexByte(special, text[i]) >= 0 {
			quoted.WriteByte('\\')
		}
		quoted.WriteByte(text[i])
	}
	return quoted.String()
}

// Command returns the command that has exactly these words.
func Command(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:@+,%"
		quoted[i] = word
		if word == "" || strings.Trim(word, plain) != "" {
			quoted[i] = Shell(word)
		}
	}
	return strings.Join(quoted, " ")
}

// Tilde returns a path with ~ for the home that it lies in.
func Tilde(path, home string) string {
	if rest, found := strings.CutPrefix(path, home); found && len(home) > 1 && (rest == "" || rest[0] == '/') {
		return "~" + rest
	}
	return path
}
