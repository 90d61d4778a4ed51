package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	osexec "os/exec"
	"slices"
	"testing"

	"github.com/bashrisk/bashrisk/internal/base/cli"
)

// The engine here never answers, so the program ends without a word only if it is interrupted.
func TestAKilledStarterEndsTheProgram(t *testing.T) {
	asked := make(chan struct{}, 2)
	engine := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		asked <- struct{}{}
		<-r.Context().Done()
	}))
	defer engine.Close()
	starter := osexec.Command("sh", "-c", cli.StarterVariable+`=$$ "$0" exec true 2>&1; exit`, os.Args[0])
	starter.Env = []string{"BASHRISK_TEST_AS_PROGRAM=1", "HOME=" + t.TempDir(), "DOCKER_HOST=" + engine.Listener.Addr().String()}
	output, err := starter.StdoutPipe()
	if err == nil {
		err = starter.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	defer starter.Wait() //nolint:errcheck // it is killed
	<-asked
	if err := starter.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	if said, err := io.ReadAll(output); len(said) > 0 || err != nil {
		t.Errorf("it went on to say %q, %v", said, err)
	}
}

func TestColourIsAcceptedAnywhere(t *testing.T) {
	for _, name := range []string{"exec", "agree", "eval"} {
		for at := range 3 {
			for when, isKnown := range map[string]bool{"never": true, "loud": false} {
				args := append(slices.Insert([]string{name, "operand"}, at, "--color", when), "--help")
				if err := program(t.Context(), streams{io.Discard, io.Discard}).Run(args); (err == nil) != isKnown {
					t.Errorf("%q: got %v", args, err)
				}
			}
		}
	}
}
