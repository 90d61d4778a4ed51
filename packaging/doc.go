// Package packaging tests the npm package, the wheel and the Claude Code plugin as a user meets them. Its folder build makes them.
package packaging
