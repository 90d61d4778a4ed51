package exec

import (
	"cmp"
	"context"
	"crypto/sha256"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	osexec "os/exec"
	"path"
	"slices"
	"strings"
	"time"
)

var (
	//go:embed machine/packages.txt
	packageList string
	//go:embed machine/dpkg.cfg
	dpkgSettings string
	//go:embed machine/trim.sh
	trimScript string
	//go:embed machine/furnish.sh
	furnishScript string
	//go:embed machine/stand-ins.sh
	standInsScript string
	//go:embed machine/init.py
	initProgram string
	//go:embed machine/lib/*.py
	library embed.FS
)

const (
	suite       = "bookworm"
	pulledImage = "debian:" + suite + "-slim"
	pullTimeout = 2 * time.Minute
)

// tagOf names an image by the hash of its recipe.
func tagOf(repository string, recipe ...string) string {
	return fmt.Sprintf("%s:%.6x", repository, sha256.Sum256([]byte(strings.Join(recipe, "\x00"))))
}

func baseTag() string { return tagOf("bashrisk-base", suite, packageList, dpkgSettings, trimScript) }

func withoutCR(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

// installSettings are the files that are in place before the packages are installed.
func installSettings() map[string][]byte {
	return map[string][]byte{
		"/etc/dpkg/dpkg.cfg.d/sandbox":                        []byte(withoutCR(dpkgSettings)),
		"/etc/postgresql-common/createcluster.d/sandbox.conf": []byte("create_main_cluster = false\n"),
	}
}

// ensureImage returns the id of the machine's image, and builds what is missing.
// base is a Debian with the packages; empty for the usual one.
func (e *engine) ensureImage(ctx context.Context, base string, progress io.Writer) (string, error) {
	if base == "" {
		base = baseTag()
		if e.imageID(ctx, base) == "" {
			const title = "Building the sandbox's image. This happens once, and takes a few minutes."
			if err := logged(progress, title, packageSteps, func(log io.Writer) error { return e.buildBase(ctx, base, log) }); err != nil {
				return "", err
			}
		}
	}
	baseID := e.imageID(ctx, base)
	if baseID == "" {
		return "", fmt.Errorf("the engine has no image %q; pull or build it first", base)
	}
	landmarks := slices.Concat([]string{"/", "/root", "/home/guest"}, slices.Collect(Layout("dev").Landmarks()))
	modules := libraryFiles()
	modules["/usr/local/share/sandbox/stand-ins.sh"] = []byte(withoutCR(standInsScript))
	name := tagOf("bashrisk-machine", baseID, furnishScript, strings.Join(landmarks, " "), fmt.Sprint(digestsOf(modules)))
	if e.imageID(ctx, name) == "" {
		argv := append([]string{"bash", "-c", withoutCR(furnishScript), "furnish"}, landmarks...)
		err := logged(progress, "Furnishing the sandbox image "+name, 0, func(log io.Writer) error {
			return e.run(ctx, launch{image: baseID, argv: argv, stdout: log, stderr: log, commitAs: name, programs: modules})
		})
		if err != nil {
			return "", fmt.Errorf("furnishing %s: %w", base, err)
		}
	}
	return e.imageID(ctx, name), nil
}

// libraryFiles returns the modules that the machine's programs import, by their paths in the image.
func libraryFiles() map[string][]byte {
	files := map[string][]byte{}
	names, _ := fs.Glob(library, "machine/lib/*.py") // they are part of the program
	for _, name := range names {
		files["/usr/local/share/sandbox"+strings.TrimPrefix(name, "machine")], _ = library.ReadFile(name)
	}
	return files
}

func (e *engine) buildBase(ctx context.Context, name string, log io.Writer) error {
	packages := strings.Fields(packageList)
	pullCtx, cancel := context.WithTimeout(ctx, pullTimeout)
	defer cancel()
	if err := e.pull(pullCtx, pulledImage); err != nil && e.imageID(ctx, pulledImage) == "" {
		return e.bootstrap(ctx, name, packages, log)
	}
	install := "apt-get update\nDEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends " + strings.Join(packages, " ")
	return e.run(ctx, launch{
		image: pulledImage, argv: []string{"sh", "-ec", install + "\n" + withoutCR(trimScript)}, programs: installSettings(),
		stdout: log, stderr: log, online: true, commitAs: name,
	})
}

// bootstrap needs no image registry, only a Debian mirror.
func (e *engine) bootstrap(ctx context.Context, name string, packages []string, log io.Writer) (err error) {
	if _, err := osexec.LookPath("debootstrap"); err != nil || os.Geteuid() != 0 {
		return errors.New("no base image can be pulled, and building one needs debootstrap and root; " +
			"run this once as root with debootstrap installed, or give an image with --image")
	}
	root, err := os.MkdirTemp("", "bashrisk-root-")
	if err != nil {
		return err
	}
	if err := os.Chmod(root, 0o755); err != nil {
		return err
	}
	// An interrupted debootstrap can leave /proc mounted inside.
	defer func() { err = errors.Join(err, osexec.Command("rm", "-rf", "--one-file-system", root).Run()) }()
	for at, content := range installSettings() {
		if err := errors.Join(os.MkdirAll(root+path.Dir(at), 0o755), os.WriteFile(root+at, content, 0o644)); err != nil {
			return err
		}
	}
	build := osexec.CommandContext(ctx, "debootstrap", "--variant=minbase", "--include="+strings.Join(packages, ","), suite, root)
	build.Stdout, build.Stderr = log, log
	if err := build.Run(); err != nil {
		return fmt.Errorf("debootstrap: %w", cmp.Or(ctx.Err(), err))
	}
	trim := osexec.CommandContext(ctx, "chroot", root, "sh", "-ec", withoutCR(trimScript))
	trim.Stdout, trim.Stderr = log, log
	if err := trim.Run(); err != nil {
		return fmt.Errorf("trimming the image: %w", err)
	}
	pack := osexec.CommandContext(ctx, "tar", "-c", "-C", root, "--one-file-system", "--numeric-owner", ".")
	pack.Stderr = log
	archive, err := pack.StdoutPipe()
	if err == nil {
		err = pack.Start()
	}
	if err != nil {
		return err
	}
	err = e.importRoot(ctx, archive, name)
	archive.Close() // so that tar ends if the import has failed
	return errors.Join(err, pack.Wait())
}
