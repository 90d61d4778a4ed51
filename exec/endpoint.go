package exec

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/docker/docker/client"
	"github.com/docker/go-connections/tlsconfig"
)

// An endpoint is where the engine is, found as the docker program finds it.
type endpoint struct {
	host string
	// origin is what has chosen it, for an error.
	origin string
	// certificates is the folder that may hold ca.pem, cert.pem and key.pem; empty for a plain connection.
	certificates string
	skipsVerify  bool
}

// findEndpoint goes by DOCKER_HOST, then DOCKER_CONTEXT, then the context that docker's settings name.
func findEndpoint() (endpoint, error) {
	settings := os.Getenv("DOCKER_CONFIG")
	if home, err := os.UserHomeDir(); settings == "" && err == nil {
		settings = filepath.Join(home, ".docker")
	}
	if host := os.Getenv("DOCKER_HOST"); host != "" {
		return defaultEndpoint(host, "DOCKER_HOST", settings), nil
	}
	name := os.Getenv("DOCKER_CONTEXT")
	if name == "" && settings != "" {
		var config struct{ CurrentContext string }
		if err := readSettings(filepath.Join(settings, "config.json"), &config); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return endpoint{}, err
		}
		name = config.CurrentContext
	}
	if name == "" || name == "default" {
		return defaultEndpoint(client.DefaultDockerHost, "the default Docker context", settings), nil
	}
	return contextEndpoint(name, settings)
}

func defaultEndpoint(host, origin, settings string) endpoint {
	verifies := os.Getenv("DOCKER_TLS_VERIFY") != ""
	e := endpoint{host: host, origin: origin, certificates: os.Getenv("DOCKER_CERT_PATH"), skipsVerify: !verifies}
	if verifies || os.Getenv("DOCKER_TLS") != "" {
		e.certificates = cmp.Or(e.certificates, settings, ".")
	}
	return e
}

func contextEndpoint(name, settings string) (endpoint, error) {
	id, origin := fmt.Sprintf("%x", sha256.Sum256([]byte(name))), fmt.Sprintf("the Docker context %q", name)
	var stored struct {
		Endpoints map[string]struct {
			Host          string
			SkipTLSVerify bool
		}
	}
	err := readSettings(filepath.Join(settings, "contexts", "meta", id, "meta.json"), &stored)
	docker := stored.Endpoints["docker"]
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return endpoint{}, fmt.Errorf("%s is not in %s; see 'docker context ls'", origin, cmp.Or(settings, "any folder of settings"))
	case err != nil:
		return endpoint{}, err
	case docker.Host == "":
		return endpoint{}, fmt.Errorf("%s names no Docker engine", origin)
	}
	e := endpoint{host: docker.Host, origin: origin, skipsVerify: docker.SkipTLSVerify}
	if folder := filepath.Join(settings, "contexts", "tls", id, "docker"); e.skipsVerify || existing(folder) != "" {
		e.certificates = folder
	}
	return e, nil
}

func readSettings[T any](file string, into *T) error {
	data, err := os.ReadFile(file)
	if text := strings.TrimSpace(strings.TrimPrefix(string(data), "\ufeff")); err == nil && text != "" {
		err = json.Unmarshal([]byte(text), into)
	}
	if err != nil {
		return fmt.Errorf("reading Docker's settings in %s: %w", file, err)
	}
	return nil
}

// existing returns the path, or "" if nothing is there.
func existing(path string) string {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return ""
	}
	return path
}

func (e endpoint) String() string { return e.host + ", from " + e.origin }

func (e endpoint) client() (*client.Client, error) {
	var options []client.Opt
	switch scheme, _, isURL := strings.Cut(e.host, "://"); {
	case !isURL:
		e.host = "tcp://" + e.host
	case scheme == "unix", scheme == "npipe":
		e.certificates = ""
	case scheme != "tcp":
		return nil, fmt.Errorf("the engine at %s, cannot be used: only unix:// and tcp:// can; forward its socket and set DOCKER_HOST", e)
	}
	if e.certificates != "" {
		file := func(name string) string { return existing(filepath.Join(e.certificates, name)) }
		config, err := tlsconfig.Client(tlsconfig.Options{
			CAFile: file("ca.pem"), CertFile: file("cert.pem"), KeyFile: file("key.pem"),
			InsecureSkipVerify: e.skipsVerify, ExclusiveRootPools: true,
		})
		if err != nil {
			return nil, fmt.Errorf("the TLS files in %s cannot be used: %w", e.certificates, err)
		}
		transport := &http.Transport{TLSClientConfig: config}
		options = append(options, client.WithHTTPClient(&http.Client{Transport: transport, CheckRedirect: client.CheckRedirect}))
	}
	options = append(options, client.WithHost(e.host), client.WithVersionFromEnv(), client.WithAPIVersionNegotiation())
	api, err := client.NewClientWithOpts(options...)
	if err != nil {
		return nil, fmt.Errorf("the engine at %s, cannot be used: %w", e, err)
	}
	return api, nil
}
