// Package kit holds what the handlers of several of the catalog's families use.
package kit
