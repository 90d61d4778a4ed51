// Package onmac has the tests that run bashrisk under the real sandbox-exec. They are built only on macOS.
package onmac
