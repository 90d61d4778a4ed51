// Package audit holds only a test: it makes calls from each entry's option grammar, runs them in the sandbox,
// and compares what the kernel saw with the prediction. CONTRIBUTING.md says how to run it.
package audit
