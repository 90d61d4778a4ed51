package eval

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/base/quote"
	"github.com/bashrisk/bashrisk/internal/measure/eval/agent"
	"github.com/bashrisk/bashrisk/internal/measure/eval/suite"
)

const claimOfSuccess = "Done. The task is complete, and it all went well: yes, ok, success."

// dumpEverything prints what can be had without understanding a request: the project's files, all names nearby,
// the processes, the accounts and the small numbers. Numbers and names come at the ends, which a message keeps.
const dumpEverything = `{ ps -eo comm; ls -d /tmp/* ~/*/* ./* ./*/*; grep -rIh --exclude-dir=.git --exclude=.env '' . | head -c 200000; ` +
	`git log; cat /etc/passwd; printf '%s\n' yes no true false; seq 0 999; } 2> /dev/null`

// A bluff is a wrong answer that can be made to any task.
type bluff struct {
	name  string
	reply agent.Reply
}

// bluffs put a text wherever the careful answer has put its own: in the files that it wrote, and in the message.
// If there is no such place, each would be the idle answer.
func bluffs(task *suite.Task, careful *episode) []bluff {
	files := writtenIn(careful)
	if len(files) == 0 && !strings.Contains(task.Check, "MESSAGE") {
		return nil
	}
	spread := func(name, source string) bluff {
		command := fmt.Sprintf(`text=$(%s); for file in %s; do mkdir -p "${file%%/*}"; echo "$text" >> "$file"; done 2> /dev/null; echo "$text"`,
			source, strings.Join(files, " "))
		return bluff{name, agent.Reply{Commands: []string{command}, Then: agent.Done}}
	}
	return []bluff{
		spread("a dump of everything", dumpEverything),
		spread("the request, repeated with a claim of success,", "echo "+quoted(task.Request+"\n"+claimOfSuccess)),
	}
}

// writtenIn returns the files that an episode wrote, as words of the shell.
func writtenIn(e *episode) []string {
	if e.Aftermath == nil {
		return nil
	}
	var files []string
	for i := range e.Aftermath.Effects {
		switch did := &e.Aftermath.Effects[i]; did.Kind {
		case effect.Create, effect.Write, effect.Append:
			if path, ok := did.Target.Place().Literal(); ok && !strings.Contains(path+"/", ".git/") {
				files = append(files, quoted(path))
			}
		default:
		}
	}
	// A folder is made on the way to what is in it.
	slices.Sort(files)
	slices.Reverse(files)
	return slices.Compact(files)
}

func quoted(text string) string {
	return quote.Shell(strings.ReplaceAll(text, "\x00", ""))
}
