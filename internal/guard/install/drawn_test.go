package install

import (
	"flag"
	"math/rand/v2"
	"strings"
	"testing"
)

var drawnCases = flag.Int("cases", 60, "how many files of settings are drawn")

// A drawer writes settings with blanks and comments wherever they may stand, which changing bytes at random seldom does.
type drawer struct{ *rand.Rand }

func (d drawer) pick(choices ...string) string { return choices[d.IntN(len(choices))] }

func (d drawer) gap() string {
	return d.pick("", "", "", " ", "\n", "\n  ", "\r\n\t", "\n\n", " // a, b\n", "//\r\n  ", "/* c */", "\n  /* d\n */ ", " // e  \n\n ")
}

func (d drawer) container(brackets string, item func() string) string {
	items := make([]string, d.IntN(4))
	for i := range items {
		items[i] = d.gap() + item() + d.gap()
	}
	end := d.gap()
	if len(items) > 0 {
		end = d.pick("", "", ","+end)
	}
	return brackets[:1] + strings.Join(items, ",") + end + brackets[1:]
}

func (d drawer) object(value func() string, names ...string) string {
	return d.container("{}", func() string { return `"` + d.pick(names...) + `"` + d.gap() + ":" + d.gap() + value() })
}

func (d drawer) settings() string {
	entry := func() string {
		return d.pick(`{"command":"mine"}`, `{"command":"mine"}`, "1", `{"command":"bashrisk hook --profile strict","timeout":3}`)
	}
	group := func() string {
		matcher := d.pick("", `"matcher":"Bash",`, `"matcher":"Write",`, `"matcher":"*",`, `"matcher":"^(Bash|apply_patch)$",`)
		return d.pick(entry(), "{"+matcher+`"hooks":`+d.container("[]", entry)+"}")
	}
	list := func() string { return d.pick(d.container("[]", group), "[]", "null") }
	events := func() string {
		return d.pick(d.object(list, "PreToolUse", "PostToolUse", "Stop", "preToolUse"), "{}", "null", "[]")
	}
	return d.pick("", "\uFEFF") + d.gap() + d.object(events, "hooks", "hooks", "a", "version") + d.gap()
}

func TestDrawnSettings(t *testing.T) {
	d := drawer{rand.New(rand.NewPCG(1, 2))}
	for i := 0; i < *drawnCases && !t.Failed(); i++ {
		checkAnySettings(t, []byte(d.settings()))
	}
}
