package config

import (
	"slices"
	"testing"
)

func TestTheLineOfASetting(t *testing.T) {
	file := File{Content: []byte(`# paths.protected = ["a"]
version = 1
Profile = "strict"
branches = { protected = ["main"] }
paths.protected = [
  "a", # the first
  "b",
]

[rules.become-user]
verdict = "deny"

[commands]
ask = ["a",
  { match = "b" }]

[[commands.deny]]
match = "a"
[[commands.deny]]
match = "b"
`)}
	for want, key := range map[int]Key{
		3: KeyOf("profile"), 4: {[]string{"branches", "protected"}, 1}, 5: KeyOf("paths", "protected"), 7: {[]string{"paths", "protected"}, 2},
		10: KeyOf("rules", "become-user"), 15: {[]string{"commands", "ask"}, 2}, 19: {[]string{"commands", "deny"}, 2}, 0: KeyOf("network"),
	} {
		if got, text := file.Line(key); got != want {
			t.Errorf("%s, item %d: got line %d, %s; want %d", key, key.Item, got, text, want)
		}
	}
	if got := file.Sets(); !slices.Equal(got, []string{"profile", "branches", "paths", "rules", "commands"}) {
		t.Errorf("it sets %q", got)
	}
}
