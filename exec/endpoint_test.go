package exec

import (
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/docker/docker/client"
)

// dockerSettings gives a test a home with these files in .docker, and an environment that says nothing of Docker but for env.
func dockerSettings(t *testing.T, files, env map[string]string) {
	t.Helper()
	home := t.TempDir()
	t.Setenv("HOME", home)
	for _, name := range []string{"HOST", "CONTEXT", "CONFIG", "CERT_PATH", "TLS", "TLS_VERIFY", "API_VERSION"} {
		t.Setenv("DOCKER_"+name, strings.ReplaceAll(env[name], "~", home))
	}
	for name, content := range files {
		file := filepath.Join(home, ".docker", name)
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func contextFile(kind, name, file string) string {
	return fmt.Sprintf("contexts/%s/%x/%s", kind, sha256.Sum256([]byte(name)), file)
}

func contextAt(host string, skipsVerify bool) string {
	return fmt.Sprintf(`{"Name":"a","Metadata":{},"Endpoints":{"docker":{"Host":%q,"SkipTLSVerify":%t}}}`, host, skipsVerify)
}

func TestTheEngineIsFoundAsDockerFindsIt(t *testing.T) {
	files := map[string]string{
		"config.json":                                "\ufeff{\"currentContext\": \"colima\"}\r\n",
		"broken/config.json":                         "{",
		"empty/config.json":                          "",
		contextFile("meta", "colima", "meta.json"):   contextAt("unix:///colima.sock", false),
		contextFile("meta", "rootless", "meta.json"): contextAt("unix:///rootless.sock", false),
		contextFile("meta", "far", "meta.json"):      contextAt("ssh://dev@build.test", false),
		contextFile("meta", "cloud", "meta.json"):    `{"Endpoints":{"aci":{}}}`,
	}
	for _, c := range []struct {
		env  map[string]string
		want string
	}{
		{nil, "unix:///colima.sock"},
		{map[string]string{"CONTEXT": "rootless"}, "unix:///rootless.sock"},
		{map[string]string{"CONTEXT": "default"}, client.DefaultDockerHost},
		{map[string]string{"CONTEXT": "rootless", "HOST": "unix:///own.sock"}, "unix:///own.sock"},
		{map[string]string{"HOST": "localhost:2375"}, "tcp://localhost:2375"},
		{map[string]string{"CONFIG": "~/.docker/none"}, client.DefaultDockerHost},
		{map[string]string{"CONFIG": "~/.docker/empty"}, client.DefaultDockerHost},
		{map[string]string{"CONFIG": "~/.docker/broken"}, "broken/config.json: unexpected end"},
		{map[string]string{"CONTEXT": "gone"}, `the Docker context "gone" is not in`},
		{map[string]string{"CONTEXT": "cloud"}, `the Docker context "cloud" names no Docker engine`},
		{map[string]string{"CONTEXT": "far"}, `ssh://dev@build.test, from the Docker context "far", cannot be used`},
	} {
		dockerSettings(t, files, c.env)
		var api *client.Client
		where, err := findEndpoint()
		if err == nil {
			api, err = where.client()
		}
		if err == nil && api.DaemonHost() != c.want || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%v: got %v, %v, want %s", c.env, where, err, c.want)
		}
	}
}

func TestAnEngineBehindTLS(t *testing.T) {
	pong := func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Api-Version", "1.41") }
	server := httptest.NewUnstartedServer(http.HandlerFunc(pong))
	server.TLS, server.Config.ErrorLog = &tls.Config{ClientAuth: tls.RequireAnyClientCert}, log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	key, err := x509.MarshalPKCS8PrivateKey(server.TLS.Certificates[0].PrivateKey)
	if err != nil {
		t.Fatal(err)
	}
	certificate := string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))
	pems := map[string]string{"ca": certificate, "cert": certificate}
	pems["key"] = string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}))
	host, files := "tcp://"+server.Listener.Addr().String(), map[string]string{}
	for name, has := range map[string]string{"whole": "ca cert key", "unknown": "cert key", "trusting": "cert key", "nameless": "ca"} {
		files[contextFile("meta", name, "meta.json")] = contextAt(host, name == "trusting")
		for file := range strings.FieldsSeq(has) {
			files[contextFile("tls", name, "docker/"+file+".pem")], files[file+".pem"] = pems[file], pems[file]
		}
	}
	for _, c := range []struct {
		env      map[string]string
		connects bool
	}{
		{map[string]string{"CONTEXT": "whole"}, true},
		{map[string]string{"CONTEXT": "trusting"}, true},
		{map[string]string{"CONTEXT": "unknown"}, false},
		{map[string]string{"CONTEXT": "nameless"}, false},
		{map[string]string{"HOST": host, "TLS_VERIFY": "1"}, true},
		{map[string]string{"HOST": host, "CERT_PATH": "~/.docker"}, true},
		{map[string]string{"HOST": host, "TLS_VERIFY": "1", "CERT_PATH": "~/.docker/" + contextFile("tls", "unknown", "docker")}, false},
	} {
		dockerSettings(t, files, c.env)
		docker, err := connect(t.Context(), "")
		if (err == nil) != c.connects {
			t.Errorf("%v: got %v", c.env, err)
		}
		if err == nil {
			docker.api.Close()
		}
	}
}
