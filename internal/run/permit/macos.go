package permit

import (
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/bashrisk/bashrisk/internal/base/inode"
	"github.com/bashrisk/bashrisk/internal/run/confine"
)

// What macOS has in other places than Linux.
const (
	// macHomes are hidden like a home. Other disks hold backups of homes, and Homebrew's var the user's databases.
	macHomes = "Users Volumes private/var/root opt/homebrew/var usr/local/var"
	// macFolders has the temp folder and the caches of each user's applications.
	macFolders = "private/var/folders"
	// macCaches are those of tools, in ~/Library/Caches. The rest of it has what browsers and mail programs have shown.
	macCaches = "go-build golangci-lint gopls staticcheck pip pip-tools pypoetry pipenv node-gyp pnpm Yarn deno typescript " +
		"ms-playwright Cypress ccache Mozilla.sccache Coursier composer org.swift.swiftpm"
	// macCompilerCaches lie beside the user's temp folder.
	macCompilerCaches = "clang org.llvm.clang"
)

// macTools are the toolchains and their settings in a home.
func macTools() []string {
	return []string{
		".CFUserTextEncoding", "Library/Python", "Library/pnpm", "Library/Java", "Library/Developer/Toolchains",
		"Library/Application Support/fnm", "Library/Application Support/virtualenv",
	}
}

// addMacZones corrects the ground for macOS, whose top folder is root.
func (p *Permit) addMacZones(root string) {
	for name := range strings.FieldsSeq(macHomes + " " + macFolders) {
		if dir := resolve(path.Join(root, name)); isDir(dir) && dir != p.layout.Workspace {
			p.set(dir, confine.Hidden, confine.Home)
		}
	}
	if dir := path.Join(root, "Library/Keychains"); isDir(dir) {
		p.set(resolve(dir), confine.Hidden, confine.Secret)
	}
	for _, name := range []string{"opt/homebrew/var/homebrew", "usr/local/var/homebrew"} {
		p.open(path.Join(root, name), confine.Read, confine.Tool)
	}
	p.addMacTemp(path.Join(root, macFolders))
	p.addMacDevices(path.Join(root, "dev"))
	for _, name := range macTools() {
		p.open(path.Join(p.layout.Home, name), confine.Read, confine.Tool)
	}
	p.addMacCaches(path.Join(p.layout.Home, "Library/Caches"), macCaches)
	p.addMacCaches(path.Join(p.layout.Home, "Library/pnpm"), "store")
}

// addMacTemp opens the user's own temp folder, which the system's tools use whatever TMPDIR says.
func (p *Permit) addMacTemp(folders string) {
	temps, _ := filepath.Glob(folders + "/*/*/T") // the pattern is well formed
	for _, dir := range temps {
		if isOwn(dir) {
			p.open(dir, confine.Write, confine.Temp)
			p.addMacCaches(path.Join(path.Dir(dir), "C"), macCompilerCaches)
		}
	}
	if dir := os.Getenv("TMPDIR"); p.isOrdinary(dir) {
		p.open(dir, confine.Write, confine.Temp)
	}
}

func isOwn(file string) bool {
	info, err := os.Stat(file)
	if err != nil {
		return false
	}
	node, known := inode.Of(info)
	return known && int(node.User) == os.Geteuid()
}

// addMacCaches makes nothing, since Seatbelt can grant a path that is not there yet. So a command could have made a link there.
func (p *Permit) addMacCaches(dir, names string) {
	actual, trusted := p.follow(dir)
	if !trusted || !isDir(actual) {
		return
	}
	for name := range strings.FieldsSeq(names) {
		cache := path.Join(actual, name)
		if info, err := os.Lstat(cache); err != nil || info.IsDir() {
			p.raise(cache, confine.Write, confine.Cache)
		}
	}
}

// addMacDevices opens the command's own files and terminal by name. Other terminals stay hidden with the rest of /dev.
func (p *Permit) addMacDevices(dev string) {
	p.open(path.Join(dev, "fd"), confine.Write, confine.Device)
	terminals, _ := filepath.Glob(dev + "/ttys[0-9][0-9][0-9]*") // the pattern is well formed
	for _, stream := range []*os.File{os.Stdin, os.Stdout, os.Stderr} {
		own, err := stream.Stat()
		for _, name := range terminals {
			if info, statErr := os.Lstat(name); err == nil && statErr == nil && os.SameFile(own, info) {
				p.set(name, confine.Write, confine.Device)
			}
		}
	}
}
