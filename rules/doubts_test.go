package rules_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/bashrisk/bashrisk/analyzer"
)

func TestAnUnknownWordThatDecidesLeavesTheAnswerIncomplete(t *testing.T) {
	for doubtful, plain := range map[string]string{
		`awk "$program" a`:                      `awk "{print $n}" a`,
		`sed "$script" a`:                       `sed "s/a/$b/" a`,
		`sed -f edits.sed a`:                    `sed -e 1d a`,
		`vim -es -c 'call system("id")' -c q a`: `vim -es -c '%s/call/b/' -c wq a`,
		`curl -X "$method" https://example.com`: `curl -X PUT "https://example.com/$id"`,
		`wget -e input=list example.com`:        `wget -e robots=off example.com`,
		`gh api -X "$method" repos/a/b`:         `gh api "repos/$repo"`,
		`gh api graphql -f query="$query"`:      `gh api graphql -f query='{viewer{login}}'`,
		`kubectl get "$kind" -o yaml`:           `kubectl get pod "$name" -o yaml`,
		`chmod "$mode" a`:                       `chmod 644 "a/$name"`,
		`curl $flags https://example.com`:       `curl -H "$header" https://example.com`,
		`sysctl "$setting"`:                     `sysctl "vm.$name"`,
		`ip link "$verb" eth0`:                  `ip link show "$device"`,
		`git gc --prune="$when"`:                `git gc --prune=never`,
		`screen -X eval 'exec id'`:              `screen -X title a`,
	} {
		if checker.Check(doubtful, project).Complete {
			t.Errorf("%s is complete", doubtful)
		}
		if !checker.Check(plain, project).Complete {
			t.Errorf("%s is not complete", plain)
		}
	}
}

func TestALongTextInAnotherLanguageHidesNothing(t *testing.T) {
	var tests []string
	for i := range 200 {
		tests = append(tests, "-name a"+strconv.Itoa(i))
	}
	for name, source := range map[string]string{
		"awk's print":  `awk '{print ` + strings.Repeat(`$1, `, 200) + `$2 > "/etc/hosts"}' a`,
		"awk's limit":  `awk '{` + strings.Repeat(`print `, 2000) + `}' a`,
		"SQL's limit":  `sqlcmd -S db.test -Q '` + strings.Repeat("update a set b = 1 where id = 1 ", 100) + `drop table a'`,
		"find's limit": `find . \( ` + strings.Join(tests, " -o ") + ` -o -name .env \) -delete`,
	} {
		if result := checker.Check(source, project); result.Verdict == analyzer.Allow {
			t.Errorf("%s: allowed", name)
		}
	}
}
