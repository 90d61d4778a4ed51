// Package prefault maps the start of the heap with one system call, as a side effect of being imported.
// A short process spends most of its time on page faults, and half of those are for the heap.
package prefault
