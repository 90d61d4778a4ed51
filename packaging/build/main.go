// Build makes the npm packages and the Python wheels. Run it in the repository's top folder:
//
//	go run ./packaging/build [-here] [-only npm|python] [-version X.Y.Z] [-out FOLDER]
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

// A format is a kind of package, with the tool that packs it.
type format struct {
	name, tool string
	pack       func(*build) error
}

var formats = []format{{"npm", "npm", packNPM}, {"python", "python3", packWheels}}

// A build is one run's settings. Its folders are absolute.
type build struct {
	version   string
	platforms []platform
	// scratch holds the programs, and what is laid out for a packing tool.
	scratch, out string
}

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "build:", err)
		os.Exit(1)
	}
}

func run() error {
	here := flag.Bool("here", false, "build for this machine's platform only")
	only := flag.String("only", "", "build one `format`: npm or python")
	version := flag.String("version", "", "the packages' `version` (default: from git)")
	out := flag.String("out", filepath.Join("packaging", "dist"), "the `folder` for the packages; those of an earlier build are removed")
	flag.Parse()
	if flag.NArg() > 0 {
		return fmt.Errorf("%q is not a flag; see -help", flag.Arg(0))
	}
	if _, err := os.Stat(npmSource); err != nil {
		return errors.New("run this in the repository's top folder")
	}
	chosen, err := formatsFor(*only)
	if err != nil {
		return err
	}
	b := &build{}
	if b.platforms, err = platformsFor(*here); err != nil {
		return err
	}
	if b.version, err = versionFor(*version); err != nil {
		return err
	}
	if b.scratch, err = os.MkdirTemp("", "bashrisk-packages"); err != nil {
		return err
	}
	defer os.RemoveAll(b.scratch)
	b.out = filepath.Join(b.scratch, "out")
	if err := b.packAll(chosen); err != nil {
		return err
	}
	return deliver(b.out, *out)
}

func formatsFor(only string) ([]format, error) {
	chosen := slices.DeleteFunc(slices.Clone(formats), func(f format) bool { return only != "" && f.name != only })
	if len(chosen) == 0 {
		return nil, fmt.Errorf("there is no format %q; use npm or python", only)
	}
	for _, f := range chosen {
		if _, err := exec.LookPath(f.tool); err != nil {
			return nil, fmt.Errorf("the %s packages need %s on PATH; -only builds one format", f.name, f.tool)
		}
	}
	return chosen, nil
}

func (b *build) packAll(chosen []format) error {
	if err := os.Mkdir(b.out, 0o755); err != nil {
		return err
	}
	for _, p := range b.platforms {
		if err := b.compile(p); err != nil {
			return err
		}
	}
	for _, f := range chosen {
		if err := f.pack(b); err != nil {
			return err
		}
	}
	return nil
}

// deliver replaces an earlier build's packages, so that a glob names only this one's.
func deliver(from, to string) error {
	earlier, _ := os.ReadDir(to) // CopyFS makes a missing folder, and reports any other fault
	for _, entry := range earlier {
		isNPM, _ := filepath.Match("bashrisk-*.tgz", entry.Name())
		isWheel, _ := filepath.Match("bashrisk-*.whl", entry.Name())
		if !isNPM && !isWheel {
			continue
		}
		if err := os.Remove(filepath.Join(to, entry.Name())); err != nil {
			return err
		}
	}
	if err := os.CopyFS(to, os.DirFS(from)); err != nil {
		return err
	}
	built, err := os.ReadDir(from)
	for _, entry := range built {
		fmt.Println(filepath.Join(to, entry.Name()))
	}
	return err
}

// stage lays a package out in a new folder: the licence, and copies of folders by their places in it.
func (b *build) stage(name string, folders map[string]string) (string, error) {
	dir := filepath.Join(b.scratch, name)
	for place, source := range folders {
		if err := os.CopyFS(filepath.Join(dir, place), os.DirFS(source)); err != nil {
			return "", err
		}
	}
	licence, err := os.ReadFile("LICENSE")
	if err != nil {
		return "", err
	}
	return dir, os.WriteFile(filepath.Join(dir, "LICENSE"), licence, 0o644)
}

// call runs a tool, and shows what it has said only if it fails.
func call(env []string, argv ...string) error {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Env = append(os.Environ(), env...)
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", cmd, err, output)
	}
	return nil
}
