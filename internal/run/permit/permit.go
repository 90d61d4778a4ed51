// Package permit works out what a confined command is granted, from the hook's zones and policy, and puts that into words.
package permit

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/policy/config"
	"github.com/bashrisk/bashrisk/internal/run/confine"
	"github.com/bashrisk/bashrisk/internal/run/egress"
)

// A Request is all that bears on the grants.
type Request struct {
	Argv []string
	// Program is the file that the command's name leads to.
	Program string
	Layout  effect.Layout
	// Policies are as in a config.Set: all but the first can only tighten.
	Policies []config.Policy
	// Floor is nil without a managed policy.
	Floor *config.Floor
	// Own are the globs of bashrisk's own files, and UserFile is the user's policy.
	Own      []string
	UserFile string
	// HookFiles are the globs of the agents' settings. Those of a project count in every folder.
	HookFiles []string
	// Saves is the folder of the copies for undo, which no grant shows.
	Saves string
	// Result is the judgement. If it is an ask, the Permit holds what a person's approval would grant.
	Result *analyzer.Result
	// Flags come after the policies. Their paths, and Writable, are no globs.
	Flags    config.Run
	Writable []string
	// Hosts are those of --allow-host.
	Hosts egress.List
}

// A Permit is a plan with what it takes to prepare and explain it.
type Permit struct {
	confine.Plan
	layout effect.Layout
	// missingDirs and missingFiles are granted and have to be made, since the kernel grants only what exists.
	missingDirs, missingFiles []string
	// moved maps the folders that variables name to their usual places in a home.
	moved map[string]string
	// gitSettings holds the files of git's settings that have been read.
	gitSettings map[string][]gitSetting
	// cargoAbove are Cargo's settings in the folders above the project.
	cargoAbove []string
	// deleted are the folders that the command is seen to delete whole.
	deleted []string
	// warnings say where the grants fall short of the approval or of the manual.
	warnings []string
	// approvedNetwork is set if it is the approval that opens the network.
	approvedNetwork bool
	// withheld is what a failed command may have lacked.
	withheld withheld
}

// New works a Permit out. It changes nothing on the disk.
func New(r *Request) (*Permit, error) {
	if err := r.Floor.CheckFlags(&r.Flags, r.Writable); err != nil {
		return nil, err
	}
	p := &Permit{layout: effect.Layout{Home: resolve(r.Layout.Home)}, moved: movedFolders(), gitSettings: map[string][]gitSetting{}}
	if r.Layout.Workspace != "" {
		p.layout.Workspace = resolve(r.Layout.Workspace)
	}
	settings := settingsOf(r)
	p.Program, p.Quiet = r.Program, settings.Explain == config.Off
	p.Limits = confine.Limits{
		Time: time.Duration(bounded(settings.Timeout)), Memory: bounded(settings.Memory), Processes: int(bounded(settings.Processes)),
	}

	p.addZones()
	if runtime.GOOS == "darwin" {
		p.addMacZones("/")
	}
	p.addCaches(r.Result.Calls)
	for _, file := range expand(r.granting().Paths.Writable) {
		p.open(file, confine.Write, confine.Policy)
	}
	p.addHistory()
	p.addTools(r)
	p.addStores(r.Result)
	p.addNamed(r.Argv, r.Result)
	if err := p.addNetwork(r, p.installHosts(r.Result)...); err != nil {
		return nil, err
	}
	p.addApproved(r.Result, p.furthest(r))
	err := errors.Join(p.addChosen(r.Writable, confine.Write), p.addChosen(r.Flags.Readable, confine.Read), p.addSockets(r))
	for _, file := range expand(r.granting().Run.Readable) {
		if actual, trusted := p.follow(file); trusted {
			p.raise(actual, confine.Read, confine.Policy)
		}
	}
	p.addAround(r.Result.Calls)
	p.hideSecrets()
	p.withholdSecrets(r)
	if isDir(r.Saves) {
		p.set(resolve(r.Saves), confine.Hidden, confine.Secret)
	}
	p.protectAll(r)
	return p, err
}

// Warnings returns what a person has to know before the command runs, a line each.
func (p *Permit) Warnings() []string { return p.warnings }

// granting returns the policy whose paths are opened. Where the floor wants commands confined, a user cannot add to its own.
func (r *Request) granting() *config.Policy {
	if r.Floor.Wraps() {
		return &r.Floor.Policy
	}
	return &r.Policies[0]
}

// defaultProcesses is far more than a build runs at once, and far less than harms a machine.
const defaultProcesses = 2048

// settingsOf returns the strictest of the policies' settings, as the flags change them.
func settingsOf(r *Request) config.Run {
	strictest := config.Run{Network: config.ReachAll, Timeout: config.NoLimit, Memory: config.NoLimit, Processes: config.NoLimit}
	for i := range r.Policies {
		run := &r.Policies[i].Run
		strictest.Network = strictest.Network.Within(r.Policies[i].Reach())
		strictest.Timeout = min(strictest.Timeout, cmp.Or(run.Timeout, config.NoLimit))
		strictest.Memory = min(strictest.Memory, cmp.Or(run.Memory, config.NoLimit))
		strictest.Processes = min(strictest.Processes, cmp.Or(run.Processes, defaultProcesses))
	}
	strictest.Explain = r.Policies[0].Run.Explain
	return strictest.With(&r.Flags)
}

func bounded[T ~int64](limit T) int64 {
	if limit == config.NoLimit {
		return 0
	}
	return int64(limit)
}

// addChosen grants what flags name. The user means these very paths, links and secrets included.
func (p *Permit) addChosen(files []string, access confine.Access) error {
	for _, file := range files {
		actual, err := existing(file)
		if err == nil && actual == "/" && access == confine.Write {
			err = errors.New("that would leave nothing confined")
		}
		if err != nil {
			return fmt.Errorf("--%s %s: %w", access, file, err)
		}
		p.raise(actual, access, confine.Flag)
	}
	return nil
}

// These answer a program that looks up a host or a user.
const (
	hostService = "/run/systemd/resolve/io.systemd.Resolve"
	userService = "/var/lib/sss/pipes/nss"
)

func (p *Permit) addSockets(r *Request) error {
	for _, file := range expand(r.granting().Run.Sockets) {
		if actual, trusted := p.follow(file); trusted {
			p.Sockets = append(p.Sockets, actual)
		}
	}
	for _, file := range r.Flags.Sockets {
		actual, err := existing(file)
		if err != nil {
			return fmt.Errorf("--socket %s: %w", file, err)
		}
		p.Sockets = append(p.Sockets, actual)
	}
	if p.Services = []string{userService}; p.Network == confine.Anywhere {
		p.Services = append(p.Services, hostService)
	}
	return nil
}

// Prepare makes the granted folders and files that are missing. One that cannot be made shows as blocked if it is needed.
func (p *Permit) Prepare() {
	for _, dir := range p.missingDirs {
		_ = os.MkdirAll(dir, 0o755)
	}
	for _, name := range p.missingFiles {
		if file, err := os.OpenFile(filepath.FromSlash(name), os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o666); err == nil {
			file.Close()
		}
	}
}
