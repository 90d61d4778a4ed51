package main

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
)

// A platform is named as Go, npm and a wheel's tag name it.
type platform struct{ os, arch, npmCPU, wheelTag string }

// The Linux programs are static, so one wheel serves glibc and musl. Go 1.26 needs macOS 12.
var platforms = []platform{
	{"linux", "amd64", "x64", "manylinux_2_17_x86_64.manylinux2014_x86_64.musllinux_1_1_x86_64"},
	{"linux", "arm64", "arm64", "manylinux_2_17_aarch64.manylinux2014_aarch64.musllinux_1_1_aarch64"},
	{"darwin", "amd64", "x64", "macosx_12_0_x86_64"},
	{"darwin", "arm64", "arm64", "macosx_12_0_arm64"},
}

func (p platform) String() string { return p.os + "-" + p.npmCPU }

func platformsFor(onlyHere bool) ([]platform, error) {
	if !onlyHere {
		return platforms, nil
	}
	for _, p := range platforms {
		if p.os == runtime.GOOS && p.arch == runtime.GOARCH {
			return []platform{p}, nil
		}
	}
	return nil, fmt.Errorf("there are no packages for %s on %s; use go install ./cmd/... instead", runtime.GOOS, runtime.GOARCH)
}

func (b *build) programs(p platform) string { return filepath.Join(b.scratch, "programs", p.String()) }

// compile uses the flags of .goreleaser.yaml, so that a release compiles each platform once.
func (b *build) compile(p platform) error {
	fmt.Fprintln(os.Stderr, "compiling for", p)
	return call([]string{"CGO_ENABLED=0", "GOOS=" + p.os, "GOARCH=" + p.arch},
		"go", "build", "-trimpath", "-ldflags=-s -w -X main.release=v"+b.version, "-o", b.programs(p)+string(filepath.Separator), "./cmd/...")
}
