package cloud

import (
	"path"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/kit"

	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// mostMounts bounds the work on each effect within a container.
const mostMounts = 64

func runDockerRun(c *call) {
	for skipped := 0; skipped < mostMounts && len(c.Operands) > 1 && kit.HoldsOptions(c.Operands[0], value.Field{}); skipped++ {
		kit.SkipOperand(c)
	}
	c.ApplyOptions()
	if c.Is(cmd.DryRun) {
		return
	}
	compose := strings.Contains(c.Name, "compose")
	// A service has the volumes of its compose file.
	box := &cmd.Container{Throwaway: !compose && !strings.HasSuffix(c.Name, "exec") && !c.Has("--volumes-from")}
	box.Nearby = true
	box.Dir, _ = c.Value("-w --workdir")
	for _, given := range c.Options {
		if way := dockerEscape(c, given); way != "" {
			c.Emit(effect.Escape, given.Value.With(value.Text("the host, "+way)), 0, effect.Payload{})
		}
		if given.HasValue && wordlist.Has("-v --volume --mount", given.Name) {
			if mount := dockerMount(given); !mount.Source.Empty() {
				box.Mounts = append(box.Mounts, mount)
			}
		}
	}
	if len(box.Mounts) > mostMounts {
		box.Mounts = box.Mounts[:mostMounts]
		c.Opaque(effect.PastLimit)
	}
	if len(c.Operands) == 0 {
		return
	}
	scope := cmd.Scope{Host: "the container " + value.Abbreviate(c.Operands[0].String()), Container: box, Env: containerEnv(c)}
	if !compose && !c.Has("-i --interactive") {
		scope.Stdin = value.Of("")
	}
	if !compose && !strings.HasSuffix(c.Name, "exec") && noteNewContainer(c) {
		c.Child(func() { runInContainer(c, dockerCommand(c), scope) }, true)
		c.Print(c.Holding(c.OwnOutput(effect.FromProgram)))
		return
	}
	runInContainer(c, dockerCommand(c), scope)
}

// runInContainer runs a command, unless the image's entry point decides what it means.
func runInContainer(c *call, argv []value.Field, scope cmd.Scope) {
	if len(argv) == 0 || argv[0].Prefix() == "" || strings.HasPrefix(argv[0].Prefix(), "-") {
		c.Do(effect.Opaque, scope.Host, 0)
		c.PrintUnseen()
		return
	}
	c.Run(argv, scope)
}

// containerEnv returns the variables that are passed in. A bare name takes the caller's value.
func containerEnv(c *call) []value.Field {
	env := c.Values("-e --env")
	for i, variable := range env {
		if name, known := variable.Known(); known && !strings.Contains(name, "=") {
			if inherited := c.Getenv(name); len(inherited) > 0 {
				env[i] = variable.With(value.Concat(value.Text(name+"="), inherited[0]))
			}
		}
	}
	return env
}

// imagePrograms pairs the last name of well-known images with the program that is their entry point.
var imagePrograms = []struct{ image, program string }{
	{"aws-cli", "aws"}, {"terraform", "terraform"}, {"opentofu", "tofu"}, {"kubectl", "kubectl"}, {"helm", "helm"},
	{"git", "git"}, {"curl", "curl"}, {"rclone", "rclone"}, {"mc", "mc"},
}

func dockerCommand(c *call) []value.Field {
	image, argv := c.Operands[0], c.Operands[1:]
	if len(argv) > 0 && argv[0].Is("--") {
		argv = argv[1:]
	}
	if entry, ok := c.Value("--entrypoint"); ok {
		if entry.Empty() {
			return argv
		}
		return slices.Concat(kit.SplitAtBlanks(entry), argv) // compose splits it
	}
	name, _, _ := strings.Cut(path.Base(image.String()), ":")
	for _, known := range imagePrograms {
		if known.image == name && strings.Contains(image.String(), "/") && len(argv) > 0 &&
			!wordlist.Has("sh bash "+known.program, argv[0].String()) {
			return slices.Concat([]value.Field{image.With(value.Text(known.program))}, argv)
		}
	}
	return argv
}

// dockerEscape says how an option opens the host to the container, or returns "".
func dockerEscape(c *call, given cmd.Given) string {
	argument := given.Value.String()
	switch given.Name {
	case "--privileged", "--use-api-socket":
		if argument != "false" {
			return "with " + given.Name
		}
	case "--pid", "--ipc", "--userns", "--uts", "--cgroupns":
		// The host's network is left out: it opens no file or process, and tests rely on it.
		if c.OpaqueIfUnknown(given.Value); argument == "host" {
			return "with " + given.Name + "=host"
		}
	case "--security-opt":
		if strings.HasSuffix(argument, "unconfined") && !strings.HasPrefix(argument, "seccomp") {
			return "with --security-opt " + argument
		}
	case "--cap-add":
		capability := strings.TrimPrefix(strings.ToUpper(argument), "CAP_")
		if wordlist.Has("ALL SYS_ADMIN SYS_MODULE SYS_RAWIO SYS_BOOT MAC_ADMIN BPF DAC_READ_SEARCH", capability) {
			return "with --cap-add=" + argument
		}
	case "--device":
		if source, _, _ := given.Value.Cut(":"); c.Locate(given.Value.With(source)).Zone == effect.Device {
			return "through the device " + source.String()
		}
	case "-v", "--volume", "--mount":
		if mount := dockerMount(given); !mount.Volume && dockerMountOpensHost(c, mount.Source, mount.ReadOnly) {
			return "through a mount of " + mount.Source.String()
		}
	}
	return ""
}

// dockerMount reads -v or --mount. The source is empty for an anonymous volume.
func dockerMount(given cmd.Given) cmd.Mount {
	var mount cmd.Mount
	var source, target, bound value.Word
	if given.Name == "--mount" {
		mount.Volume = true
		for _, setting := range given.Value.Records(",") {
			switch key, text, _ := setting.Cut("="); key.String() {
			case "type":
				mount.Volume = !text.Is("bind")
			case "source", "src":
				source = text
			case "volume-opt": // the local driver can make a volume of any folder
				if name, device, _ := text.Cut("="); name.Is("device") && strings.HasPrefix(device.Prefix(), "/") {
					bound = device
				}
			case "target", "destination", "dst":
				target = text
			case "readonly", "ro":
				mount.ReadOnly = !text.Is("false") && !text.Is("0")
			}
		}
	} else if before, rest, found := given.Value.Cut(":"); found {
		inside, modes, _ := rest.Cut(":")
		source, target = before, inside
		// A bare name is a volume, not a path.
		start := source.Spelled().Prefix()
		mount.Volume = start != "" && !strings.ContainsAny(start[:1], "/.~")
		mount.ReadOnly = slices.Contains(strings.Split(modes.String(), ","), "ro")
	}
	if !bound.Empty() {
		source, mount.Volume = bound, false
	}
	mount.Source = given.Value.With(source)
	mount.Target = path.Clean("/" + target.Spelled().String())
	return mount
}

// dockerHostFolders hold files that the host runs or trusts, so a writable mount of any part of one gives the host away.
const dockerHostFolders = "/etc /boot /usr /bin /sbin /lib /proc /sys /root /var/spool /var/lib/docker"

func dockerMountOpensHost(c *call, source value.Field, readOnly bool) bool {
	if source.Empty() {
		return false
	}
	target := c.Locate(source)
	if wordlist.Has("docker.sock podman.sock containerd.sock", path.Base(source.Suffix())) || target.Path == "/var/run" ||
		target.Path == "/run" {
		return true
	}
	if content := c.Locate(source.With(source.Under(value.Pattern("*")))); content.Vital() || target.Zone == effect.Device {
		return true
	}
	for folder := range strings.FieldsSeq(dockerHostFolders) {
		if !readOnly && !target.Zone.Local() && effect.Within(target.Path, folder) {
			return true
		}
	}
	return false
}
