package exec

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/docker/docker/api/types"
	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/filters"
	"github.com/docker/docker/api/types/image"
	"github.com/docker/docker/api/types/mount"
	"github.com/docker/docker/client"
	"github.com/docker/docker/pkg/jsonmessage"
	"github.com/docker/docker/pkg/stdcopy"
)

// ErrNoEngine means that no Docker engine answers. Nothing is ever run without one.
var ErrNoEngine = errors.New("no Docker engine answers; install Docker and start it, or point DOCKER_HOST at one")

// label marks every container that the sandbox makes, with its owner. An image keeps the label of the container
// that built it and passes it on, so only the start of the name tells the sandbox's containers from a user's.
const label, namePrefix = "bashrisk.sandbox", "bashrisk-sandbox-"

func newContainerName() string { return namePrefix + rand.Text() }

const (
	drainTimeout    = 10 * time.Second
	untracedMemory  = 4 << 30
	untracedThreads = 2048
)

// An engine is the one place that talks to Docker.
type engine struct {
	api   *client.Client
	owner string
}

func connect(ctx context.Context, owner string) (*engine, error) {
	where, err := findEndpoint()
	if err != nil {
		return nil, err
	}
	api, err := where.client()
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	if _, err := api.Ping(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("%w\ntried %s: %w", ErrNoEngine, where, err), api.Close())
	}
	return &engine{api: api, owner: owner}, nil
}

// imageID returns the id of a local image, or "" if there is none.
func (e *engine) imageID(ctx context.Context, name string) string {
	inspected, err := e.api.ImageInspect(ctx, name)
	if err != nil {
		return ""
	}
	return inspected.ID
}

func (e *engine) pull(ctx context.Context, name string) error {
	return awaitStream(e.api.ImagePull(ctx, name, image.PullOptions{}))
}

func (e *engine) importRoot(ctx context.Context, archive io.Reader, name string) error {
	return awaitStream(e.api.ImageImport(ctx, image.ImportSource{Source: archive, SourceName: "-"}, name, image.ImportOptions{}))
}

func awaitStream(messages io.ReadCloser, err error) error {
	if err != nil {
		return err
	}
	defer messages.Close()
	return jsonmessage.DisplayJSONMessagesStream(messages, io.Discard, 0, false, nil)
}

// A launch is one container.
type launch struct {
	image          string
	argv           []string
	stdin          io.Reader
	stdout, stderr io.Writer
	// online is only for installing the image's packages.
	online bool
	// commitAs is the image that the container becomes if it exits with 0.
	commitAs string
	// beside is a container whose processes and network it shares.
	beside string
	// programs are copied in before it starts, by absolute path.
	programs map[string][]byte
	// untraced runs it as dev, with wider caps than a case has.
	untraced bool
	// mounts are read-only paths of the host, by their paths in the container.
	mounts map[string]string
	// created, if set, has room for the container's id.
	created chan<- string
}

func (l *launch) confinement() *container.HostConfig {
	host := &container.HostConfig{NetworkMode: "none", LogConfig: container.LogConfig{Type: "none"}}
	if l.online {
		host.NetworkMode = ""
	}
	if l.beside != "" {
		host.NetworkMode, host.PidMode = container.NetworkMode("container:"+l.beside), container.PidMode("container:"+l.beside)
		host.SecurityOpt = []string{"no-new-privileges"}
	}
	for target, source := range l.mounts {
		host.Mounts = append(host.Mounts, mount.Mount{Type: mount.TypeBind, Source: source, Target: target, ReadOnly: true})
	}
	if l.untraced {
		threads := int64(untracedThreads)
		host.CapDrop = []string{"MKNOD", "NET_RAW"}
		host.Resources = container.Resources{Memory: untracedMemory, MemorySwap: untracedMemory, PidsLimit: &threads}
	} else if l.commitAs == "" {
		processes := int64(MaxProcesses)
		// The tracer has to read the memory of other users' processes.
		host.CapAdd, host.CapDrop = []string{"SYS_PTRACE"}, []string{"MKNOD", "NET_RAW"}
		host.Resources = container.Resources{Memory: MaxMemory, MemorySwap: MaxMemory, PidsLimit: &processes, NanoCPUs: 1e9}
	}
	return host
}

// run returns once the container has ended or ctx is done, and always removes it.
func (e *engine) run(ctx context.Context, l launch) (err error) {
	// Creation and removal go on after a cancellation, or a container could be left behind.
	steady := context.WithoutCancel(ctx)
	hostname := "localhost"
	if l.beside != "" {
		hostname = "" // it comes with the network
	}
	user := "root"
	if l.untraced {
		user = "dev"
	}
	created, err := e.api.ContainerCreate(steady, &container.Config{
		Image: l.image, Entrypoint: []string{""}, Cmd: l.argv,
		User: user, Hostname: hostname, Labels: map[string]string{label: e.owner},
		OpenStdin: true, StdinOnce: true, AttachStdin: true, AttachStdout: true, AttachStderr: true,
	}, l.confinement(), nil, nil, newContainerName())
	if err != nil {
		return fmt.Errorf("creating a container: %w", err)
	}
	defer func() {
		if removeErr := e.api.ContainerRemove(steady, created.ID, container.RemoveOptions{Force: true, RemoveVolumes: true}); removeErr != nil {
			err = fmt.Errorf("removing container %.12s: %w", created.ID, removeErr)
		}
	}()
	if l.created != nil {
		l.created <- created.ID
	}
	if err := e.install(ctx, created.ID, l.programs); err != nil {
		return err
	}
	if err := e.converse(ctx, created.ID, l); err != nil || l.commitAs == "" {
		return err
	}
	return e.commit(ctx, created.ID, l.commitAs)
}

func (e *engine) converse(ctx context.Context, id string, l launch) error {
	streams, err := e.api.ContainerAttach(ctx, id, container.AttachOptions{Stream: true, Stdin: true, Stdout: true, Stderr: true})
	if err != nil {
		return fmt.Errorf("attaching to a container: %w", err)
	}
	defer streams.Close()
	// Killing it ends the streams, so all that it has written is still read.
	defer context.AfterFunc(ctx, func() {
		time.AfterFunc(drainTimeout, streams.Close)
		_ = e.api.ContainerKill(context.WithoutCancel(ctx), id, "KILL") // it may have ended by itself
	})()
	if err := e.api.ContainerStart(ctx, id, container.StartOptions{}); err != nil {
		return fmt.Errorf("starting a container: %w", err)
	}
	if l.stdin != nil {
		go io.Copy(streams.Conn, l.stdin) //nolint:errcheck // it fails only with the connection, which the next line sees
	}
	_, err = stdcopy.StdCopy(l.stdout, l.stderr, streams.Reader)
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

// join starts one more program in a running container. It is no child of the first process, so the tracer does not follow it.
func (e *engine) join(ctx context.Context, id, user string, argv []string) (streams types.HijackedResponse, err error) {
	options := container.ExecOptions{User: user, Cmd: argv, WorkingDir: "/", AttachStdin: true, AttachStdout: true, AttachStderr: true}
	created, err := e.api.ContainerExecCreate(ctx, id, options)
	if err == nil {
		streams, err = e.api.ContainerExecAttach(ctx, created.ID, container.ExecAttachOptions{})
	}
	if err != nil {
		return streams, fmt.Errorf("starting a program in a container: %w", err)
	}
	return streams, nil
}

func (e *engine) pause(ctx context.Context, id string) error {
	if err := e.api.ContainerPause(ctx, id); err != nil {
		return fmt.Errorf("freezing a container: %w", err)
	}
	return nil
}

func (e *engine) commit(ctx context.Context, id, name string) error {
	ended, failed := e.api.ContainerWait(ctx, id, container.WaitConditionNotRunning)
	select {
	case err := <-failed:
		return err
	case end := <-ended:
		if end.StatusCode != 0 {
			return fmt.Errorf("the build step exited with %d", end.StatusCode)
		}
	}
	_, err := e.api.ContainerCommit(ctx, id, container.CommitOptions{Reference: name})
	return err
}

// owners returns the owner of each of the sandbox's containers, running or not, by the container's id.
func (e *engine) owners(ctx context.Context) (map[string]string, error) {
	own := filters.NewArgs(filters.Arg("label", label), filters.Arg("name", "^/?"+namePrefix))
	all, err := e.api.ContainerList(ctx, container.ListOptions{All: true, Filters: own})
	owners := map[string]string{}
	for _, listed := range all {
		owners[listed.ID] = listed.Labels[label]
	}
	return owners, err
}

// removeOrphans clears up after runs that were killed. What it cannot remove is left for the next time.
func (e *engine) removeOrphans(ctx context.Context) {
	owners, _ := e.owners(ctx)
	for id, owner := range owners {
		if hasEnded(owner) {
			_ = e.api.ContainerRemove(ctx, id, container.RemoveOptions{Force: true, RemoveVolumes: true})
		}
	}
}
