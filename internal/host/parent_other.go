//go:build !linux && !darwin

package host

func argumentsOf(int) []string { return nil }

func parentOf(int) int { return 0 }

func hasTerminal(int) bool { return false }

func folderOf(int) string { return "" }
