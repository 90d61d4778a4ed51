package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/rules"
)

const schemaFile = "../../../docs/policy.schema.json"

func parseText(t *testing.T, text string) error {
	t.Helper()
	checker, err := analyzer.New(rules.All()...)
	if err != nil {
		t.Fatal(err)
	}
	file := source{name: "p", data: []byte(text)}
	_, err = file.parse(checker)
	return errors.Join(append(file.unknown, err)...)
}

func TestErrorsNameTheLineAndTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"\n[paths]\nprotect = []":                       `p:3: unknown key "protect"; the nearest is "protected"`,
		"[rules]\nbecome-user = { verdikt = 'ask' }":    `p:2: unknown key "verdikt"; the nearest is "verdict"`,
		"[[program]]\nname = 'a'":                       `p:2: unknown key "name"; the nearest is "names"`,
		"# becom-user\n[rules]\nbecom-user = 'ask'":     `p:3: unknown rule "becom-user"; the nearest is "become-user"`,
		"[categories]\nnet = 'ask'":                     `p:2: unknown category "net"`,
		"profile = 'lax'":                               `p:1: "lax" is not one of dev, sandbox`,
		"version = 1\nauto_approve = 2":                 `p:2: auto_approve takes a name in quotes`,
		"[rules]\nbecome-user = { verdict = 9 }":        `p:2: verdict takes a name in quotes`,
		"[paths]\n[paths]":                              `p:2: table paths already exists; merge the two into one`,
		"paths.writable = 'a'":                          `p:1: paths.writable cannot be a TOML string`,
		"paths.writable = ['[']":                        `is not a valid glob`,
		"commands.allow = ['a; b']":                     `p:1: "a; b" is not the words of one command`,
		"commands.deny = [{ message = 'a' }]":           `p:1: an entry needs a match`,
		"network.domains.'https://a.test' = []":         `is not a host name`,
		"[network.domains]\n'a.test' = ['fetch']":       `p:2: "fetch" is not one of GET`,
		"[[program]]\nnames = 'a'\nfirst = 'delets'":    `p:3: unknown word "delets"; the nearest is "deletes"`,
		"version = 2\nfuture = true":                    `p:1: version 2 is not known`,
		"[run]\nnetwork = 'lan'":                        `p:2: "lan" is not one of private, loopback, all`,
		"[run]\ntimeout = 30":                           `p:2: timeout takes an amount with its unit`,
		"[run]\nmemory = '4'":                           `p:2: "4" is not a size such as 500M`,
		"[run]\nprocesses = -1":                         `p:2: processes takes a number from 1`,
		"[run]\nprocesses = 0":                          `p:2: processes takes a number from 1`,
		"[run]\nwrap = 1":                               `p:2: wrap takes`,
		"[run]\nreadable = ['[']":                       `is not a valid glob`,
		"[[tool]]\nname = 'mcp__a'":                     `p:2: the tool "mcp__a" needs a command`,
		"\nprofile = ":                                  `p:2: `,
		"Profile = 'DEV'\n[Rules]\nBecome-User = 'Ask'": `<nil>`,
	} {
		if got := fmt.Sprint(parseText(t, text)); !strings.Contains(got, want) {
			t.Errorf("%q\n got: %s\nwant: %s", text, got, want)
		}
	}
}

func TestTheSchemaTakesTheManualsExample(t *testing.T) {
	schema, compileErr := jsonschema.NewCompiler().Compile(schemaFile)
	manual, err := os.ReadFile("../../../docs/policy.md")
	if err != nil || compileErr != nil {
		t.Fatal(err, compileErr)
	}
	_, example, _ := strings.Cut(string(manual), "## The keys")
	_, example, _ = strings.Cut(example, "```toml")
	example, _, _ = strings.Cut(example, "```")
	for text, valid := range map[string]bool{example: true, example + "nmes = 'a'": false, "profile = 'lax'": false} {
		var document map[string]any
		if err := toml.Unmarshal([]byte(text), &document); err != nil {
			t.Fatal(err)
		}
		if err := schema.Validate(document); (err == nil) != valid || (parseText(t, text) == nil) != valid {
			t.Errorf("%.40q: got %v", text, err)
		}
	}
}

func TestTheSchemaHasEveryKeyAndWord(t *testing.T) {
	type node struct {
		Properties map[string]node
		Defs       map[string]node `json:"$defs"`
		Items      *node
		Enum       []any
	}
	var schema node
	if data, err := os.ReadFile(schemaFile); err != nil || json.Unmarshal(data, &schema) != nil {
		t.Fatal(err)
	}
	program := schema.Defs["program"]
	for table, described := range map[reflect.Type]node{
		reflect.TypeFor[Policy](): schema, reflect.TypeFor[Paths](): schema.Properties["paths"],
		reflect.TypeFor[Network](): schema.Properties["network"], reflect.TypeFor[analyzer.Program](): program,
		reflect.TypeFor[Run](): schema.Properties["run"],
	} {
		if got, want := slices.Sorted(maps.Keys(described.Properties)), slices.Sorted(maps.Keys(keysOf(table))); !slices.Equal(got, want) {
			t.Errorf("the schema has %v for %v", got, want)
		}
	}
	for form, words := range map[string][]any{
		"first = %q": schema.Defs["role"].Enum, "sets = [%q]": schema.Defs["flags"].Items.Enum,
		"output = %q":            program.Properties["output"].Enum,
		"style = [%q]":           program.Properties["style"].Items.Enum,
		"does = [{ kind = %q }]": program.Properties["does"].Items.Properties["kind"].Enum,
	} {
		for _, word := range words {
			if err := parseText(t, "[[program]]\nnames = 'a'\n"+fmt.Sprintf(form, word)); err != nil {
				t.Error(err)
			}
		}
	}
}
