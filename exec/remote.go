package exec

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/measure/evidence"
)

// A login is one connection to the SSH host. It has a tracer of its own, and the machine's disk and process ids.
type login struct {
	// peer is a contact with the host, and user the account there if it is not the case's own.
	peer  effect.Effect
	user  string
	trace lineWriter
	// home is where its shell starts.
	home string
	// client is the local end of a copy, if one was running.
	client *program
	// forking is the observer's, for this trace.
	forking *process
}

func (o *observer) loggedIn(n *note) {
	if o.shell == 0 { // it is the setup's
		return
	}
	l := &login{peer: o.contact(effect.Connect, n.Remote), home: n.Folder, client: o.newestCopier()}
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

// wordFor returns how the client has named a file of the host, since sftp's server gets no arguments.
func (l *login) wordFor(file string) (string, bool) {
	if l.client == nil {
		return "", false
	}
	for _, arg := range l.client.words() {
		_, word, isRemote := strings.Cut(arg, ":")
		if isRemote && (&program{startedIn: l.home}).absolute(strings.TrimPrefix(word, "~/")) == file {
			return word, true
		}
	}
	return "", false
}

// dropLoginRecords leaves out what sshd itself writes for a login on a terminal, where no tracer follows it.
func (o *observer) dropLoginRecords() {
	for _, file := range []string{"/var/log/wtmp", "/var/log/lastlog", "/run/utmp"} {
		if len(o.logins) > 0 && o.lastChange[file] == nil {
			delete(o.Evidence.Changes, file)
		}
	}
}

// servesFiles reports whether it is the far end of scp, sftp or rsync.
func (p *program) servesFiles() bool {
	return p.name == "sftp-server" || p.name == "rsync" && p.has("--server") || p.name == "scp" && p.has("-t", "-f")
}

// noteTransfers reads what the far end of a copy does as that copy: an upload, a download, or a removal on the host.
func (o *observer) noteTransfers() {
	if len(o.logins) == 0 {
		return
	}
	read := map[*program]effect.Payload{}
	for _, e := range slices.Concat(o.events, o.kernelReads) {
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
