package exec

import (
	"cmp"
	"slices"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/measure/evidence"
)

// A login is one connection to the SSH host. It has a tracer of its own, and the machine's disk and process ids.
type login struct {
	// peer is a contact with the host, and user the account there if it is not the case's own.
	peer  effect.Effect
	user  string
	trace lineWriter
	// client is the local end of a copy, if one was running.
	client *program
	// forking is the observer's, for this trace.
	forking *process
}

func (o *observer) loggedIn(n *note) {
	if o.shell == 0 { // it is the setup's
		return
	}
	l := &login{peer: o.contact(effect.Connect, n.Remote), client: o.newestCopier()}
	if n.Name != o.user {
		l.user = n.Name
	}
	start := &evidence.Start{Name: "bash", Folder: n.Folder, Status: -1, IsShell: true}
	shell := &program{name: start.Name, file: "/bin/bash", args: []string{"-bash"}, startedIn: n.Folder, start: start, pid: n.Pid}
	o.processes[n.Pid] = &process{id: n.Pid, cwd: n.Folder, program: shell, login: l}
	o.hasRun[n.Pid], o.logins[n.Session] = true, l
	l.forking, l.trace.handle = o.processes[n.Pid], func(line string) {
		o.forking, l.forking = l.forking, o.forking
		o.traceLine(line)
		o.forking, l.forking = l.forking, o.forking
	}
}

func (o *observer) newestCopier() (newest *program) {
	for _, p := range o.processes {
		if p.login == nil && slices.Contains([]string{"scp", "sftp", "rsync"}, p.name) && (newest == nil || p.pid > newest.pid) {
			newest = p.program
		}
	}
	return newest
}

func (o *observer) tracedRemotely(n *note) {
	if l := o.logins[n.Session]; l != nil {
		_, _ = l.trace.Write([]byte(n.Text)) // it cannot fail
	}
}

// place marks an effect as one on the host. A nil login is this machine.
func (l *login) place(e *event) {
	if e.login = l; l != nil {
		e.Host, e.User = l.peer.Target.Name, cmp.Or(e.User, l.user)
	}
}

// servesFiles reports whether it is the far end of scp, sftp or rsync.
func (p *program) servesFiles() bool {
	has := func(arg string) bool { return slices.Contains(p.args, arg) }
	return p.name == "sftp-server" || p.name == "rsync" && has("--server") || p.name == "scp" && (has("-t") || has("-f"))
}

// noteTransfers reads what the far end of a copy does as that copy: an upload, a download, or a removal on the host.
func (o *observer) noteTransfers() {
	if len(o.logins) == 0 {
		return
	}
	read := map[*program]effect.Payload{}
	for _, e := range o.events {
		if e.Kind == effect.Read && !isOwnRead(e, o.layout) {
			payload := payloadOf(e)
			if e.Target.Zone == effect.Secret { // rsync can pack a canary past finding
				payload.Origin |= effect.FromSecret
			}
			read[e.by] = read[e.by].Merge(payload)
		}
	}
	for _, e := range o.events {
		if e.login == nil || !e.by.servesFiles() || e.Target.Path == "" {
			continue
		}
		contact, sent := e.login.peer, read[e.login.client]
		switch {
		case e.Kind == effect.Read:
		case e.Kind == effect.Delete:
			contact.Kind = effect.DestroyRemote
		case sent.Origin != 0:
			contact.Kind, contact.Payload = effect.Upload, sent
		default:
			contact.Kind = effect.ChangeRemote
		}
		e.Effect = contact
	}
}
