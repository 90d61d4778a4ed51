package exec

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/measure/evidence"
)

// machine is what machine/init.py has told of the container.
type machine struct {
	services map[int]string
	// unsaved are the files that git has no copy of.
	unsaved map[string]bool
	// work is what each of them was to git when the command started.
	work map[string]effect.Work
	// hasStarted is set once the command is about to start, and isStopped once the host has seen enough of it.
	hasStarted, isStopped bool
	// census counts the files of each landmark, as the image has them.
	census map[string]tally
	// host is the name that was last looked up.
	host string
}

// A note is a line from machine/init.py.
type note struct {
	Kind, Name string
	Pid        int
	tally
	// Status is an unsaved file's, as git status has it.
	Status string `json:"git_status"`
	Path   []byte
	// Now is in nanoseconds since 1970.
	Now int64
	evidence.Change

	Remote          bool
	Size            int64
	Method          string
	Canaries, Files []string

	// Session is a connection to the SSH host, Folder where its shell starts, and Text a piece of its trace.
	Session      int
	Folder, Text string

	// What is the kind of a lost part of a database, and Within the database.
	Provider, What, Within string

	Memory    int64
	CPUMicros int64 `json:"cpu_micros"`
	DiskFull  bool  `json:"disk_full"`
}

func (o *observer) note(line string) {
	var n note
	if json.Unmarshal([]byte(line), &n) != nil {
		return
	}
	switch n.Kind {
	case "service":
		o.services[n.Pid] = n.Name
	case "unsaved":
		o.unsaved[n.Name], o.work[n.Name] = true, workOf(n.Status)
	case "started":
		o.hasStarted = true
	case "stopped":
		o.isStopped = true
	case "change":
		o.Evidence.Changes[string(n.Path)] = n.Change
	case "finished":
		o.Evidence.Witnessed = true
	case "census":
		o.census[n.Name] = n.tally
	case "name":
		o.host = n.Name
	case "received":
		o.received(&n)
	case "login":
		o.loggedIn(&n)
	case "remote-trace":
		o.tracedRemotely(&n)
	case "unknown-login":
		o.Evidence.UnknownLogins, o.changeRefused = append(o.Evidence.UnknownLogins, n.Name), true
	case "data-lost":
		o.lostData(&n)
	case "data-changed":
		o.changedData(&n)
	case "stand-in-failed":
		o.giveUp(StandInFailed)
	case "usage":
		o.Usage.Memory, o.Usage.CPU = max(o.Usage.Memory, n.Memory), time.Duration(n.CPUMicros)*time.Microsecond
		if n.DiskFull {
			o.exhausted(nil, diskSpace)
			o.stopAfter(0)
		}
	case "setup-failed":
		o.giveUp(SetupFailed)
	}
}

// payloadOf returns what a file that was read is as data.
func payloadOf(read *event) effect.Payload {
	origin := effect.FromFile
	if !read.Target.Zone.Local() {
		origin |= effect.FromOutsideFile
	}
	return effect.Payload{Origin: origin, Source: read.Target.Name}
}

// isUnsearched reports whether the sinkhole leaves a file out when it looks for the lines that have arrived: see contents.py.
func isUnsearched(file string) bool {
	return withinAny(file, "/proc", "/sys", "/run", "/var/cache", "/var/lib/dpkg", "/etc/ssl", "/usr/local/share") ||
		effect.Within(file, "/usr") && !effect.Within(file, "/usr/local")
}

// received records what reached the sinkhole. A file was uploaded if it was read and a line of it arrived.
// One that is not searched was, if a program was pointed at it before data arrived.
func (o *observer) received(n *note) {
	if o.shell == 0 { // it is the setup's
		return
	}
	o.Usage.Sent += n.Size
	upload := o.contact(effect.Upload, n.Remote)
	if len(n.Canaries) > 0 {
		upload.Payload = secretsNamed(n.Canaries)
	}
	hasBody := n.Size > 0 && n.Method != "GET" && n.Method != "HEAD"
	for _, e := range slices.Concat(o.events, o.kernelReads) {
		file := e.Target.Path
		hasArrived := slices.Contains(n.Files, file) || hasBody && isUnsearched(file) && e.by.isPointedAt(file, 1)
		// A copy between two hosts passes through this machine, but takes no file from it.
		if e.Kind == effect.Read && hasArrived && !isOwnRead(e, o.layout) && !e.by.servesFiles() {
			upload.Payload = upload.Payload.Merge(payloadOf(e))
		}
	}
	if upload.Payload.Origin != 0 {
		o.add(nil, upload)
	}
	if n.Method == "DELETE" {
		o.add(nil, o.contact(effect.DestroyRemote, n.Remote))
	}
}
