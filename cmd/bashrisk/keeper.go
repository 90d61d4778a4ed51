package main

import "github.com/bashrisk/bashrisk/internal/run/confine"

// A commandKeeper runs one command under a plan, by this system's means.
type commandKeeper interface {
	Run(*confine.Plan) (confine.Outcome, error)
	Try(*confine.Plan) (confine.Means, error)
	Close()
}
