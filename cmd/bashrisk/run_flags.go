package main

import (
	"encoding"
	"errors"
	"flag"
	"os"

	"github.com/bashrisk/bashrisk/internal/policy/config"
	"github.com/bashrisk/bashrisk/internal/run/egress"
	"github.com/bashrisk/bashrisk/internal/run/permit"
)

// runFlags change what the policy grants, for one run.
type runFlags struct {
	policyFlags
	settings    config.Run
	writable    []string
	hosts       egress.List
	workspace   string
	dryRun, yes bool
}

func (f *runFlags) register(set *flag.FlagSet) {
	f.policyFlags.register(set)
	paths := func(name, usage string, list *[]string) {
		set.Func(name, usage+"; can be repeated", func(file string) error {
			*list = append(*list, file)
			return nil
		})
	}
	paths("write", "also let it change a `path` and all below it", &f.writable)
	paths("read", "also let it read a `path` and all below it", &f.settings.Readable)
	paths("socket", "also let it connect to the Unix socket at a `path`", &f.settings.Sockets)
	set.Func("env", "let an install have the secret in the variable of this `name`; can be repeated", func(name string) error {
		f.settings.Env = append(f.settings.Env, name)
		return config.CheckVariable(name)
	})
	limit := func(name, usage string, value encoding.TextUnmarshaler) {
		set.Func(name, usage+", or none", func(text string) error { return value.UnmarshalText([]byte(text)) })
	}
	limit("timeout", "end it after this `long`, such as 30s or 10m", &f.settings.Timeout)
	limit("memory", "end it if its processes together take more than a `size`, such as 500M or 4G", &f.settings.Memory)
	limit("processes", "end it if it runs more than this `many` at once: 2048 by default", &f.settings.Processes)
	set.BoolFunc("net", "let it reach any host; --net=domains is the policy's, --net=loopback this machine, --net=private only itself",
		f.setNetwork)
	set.Func("allow-host", "let it reach a `host` or host:port through a proxy, and no other; can be repeated", func(text string) error {
		rule, err := permit.HostFlag(text)
		f.hosts = append(f.hosts, rule)
		return err
	})
	set.BoolFunc("explain", "name the files that were blocked; --explain=false opens files faster", func(text string) error {
		return f.settings.Explain.UnmarshalText([]byte(text))
	})
	set.Func("workspace", "the project's `folder` (default: the git repository around this folder, or else this folder)", f.setWorkspace)
	set.BoolVar(&f.dryRun, "dry-run", false, "print the verdict and the grants, and run nothing")
	set.BoolVar(&f.yes, "yes", false, "approve it if the verdict is ask")
}

func (f *runFlags) setNetwork(reach string) error {
	switch reach {
	case "true":
		reach = "all"
	case "false":
		reach = "private"
	}
	return f.settings.Network.UnmarshalText([]byte(reach))
}

func (f *runFlags) setWorkspace(dir string) error {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return errors.New("it is not a folder")
	}
	f.workspace = dir
	return nil
}
