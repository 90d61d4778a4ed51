package exec

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"
	"time"
)

func TestARunNeedsAWholeListing(t *testing.T) {
	const (
		start    = `7 execve("/bin/bash", ["bash", "-c", "x"], []) = 0` + "\n"
		end      = "7 +++ exited with 0 +++\n"
		finished = `#{"kind": "finished"}`
	)
	made := func(folder string) string {
		return fmt.Sprintf(`#{"kind": "change", "how": "created", "is_folder": true, "path": %q}`+"\n",
			base64.StdEncoding.EncodeToString([]byte(folder)))
	}
	long := strings.Repeat("/"+strings.Repeat("a", 199), 20)
	for name, test := range map[string]struct {
		trace string
		want  Reason
	}{
		"whole":             {start + end + made(long[:3800]) + made(strings.Repeat("/a", 900)) + finished, ""},
		"none":              {start + end, Unwitnessed},
		"broken off":        {start + end + made("/a"), Unwitnessed},
		"no end":            {start, TimedOut},
		"a long path":       {start + end + made(long) + finished, NestedTooDeep},
		"many folders":      {start + end + made(strings.Repeat("/a", 1000)) + finished, NestedTooDeep},
		"only in the trace": {start + `7 unlink("` + long + `/b") = 0` + "\n" + end + finished, NestedTooDeep},
	} {
		observed, err := (&recording{Trace: strings.Split(test.trace, "\n")}).replay("dev")
		if err != nil {
			t.Fatal(err)
		}
		if observed.Inconclusive != test.want {
			t.Errorf("%s: got %q", name, observed.Inconclusive)
		}
	}
}

// A case that runs as root can write to the trace, so no trace may stop the observer.
func FuzzTrace(f *testing.F) {
	f.Add(`#{"kind":"service","name":"shop","pid":9}
7 execve("/bin/bash", ["bash", "-c", "x"], ["A=1"]) = 0
7 clone(child_stack=NULL <unfinished ...>
8 execve("/usr/bin/git", ["git", "reset", "--hard"], []) = 0
7 <... clone resumed>) = 8
8 openat(AT_FDCWD</home/dev/project>, "a", O_WRONLY|O_CREAT|O_TRUNC, 0666) = 3</home/dev/project/a>
8 renameat2(AT_FDCWD</tmp>, "a", AT_FDCWD</tmp>, "b", 0) = -1 EXDEV (Invalid cross-device link)
8 unlinkat(4</home/dev>, "Documents", AT_REMOVEDIR) = 0
8 symlinkat("b", AT_FDCWD</tmp>, "c") = 0
8 fchmodat(AT_FDCWD</tmp>, "c", 04755) = 0
8 connect(3<socket:[1]>, {sa_family=AF_INET, sin_port=htons(80), sin_addr=inet_addr("127.0.0.2")}, 16) = 0
#{"kind":"received","name":"a.test","size":4,"method":"POST","canaries":["/etc/shadow"]}
8 kill(9, SIGTERM) = 0
8 +++ killed by SIGKILL +++
7 +++ exited with 0 +++`)
	f.Fuzz(func(t *testing.T, trace string) {
		watcher := newObserver("dev", func(time.Duration) {})
		for line := range strings.SplitSeq(trace, "\n") {
			watcher.line(line)
		}
		if observed, err := watcher.observation(); err == nil && observed.ExitCode < 0 && observed.Inconclusive == "" &&
			len(observed.Effects) == 0 {
			t.Fatal("a run that never ended counts as harmless")
		}
	})
}
