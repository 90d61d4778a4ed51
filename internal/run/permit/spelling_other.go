//go:build !darwin

package permit

func asStored(actual string) string { return actual }
