package advisory

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/bashrisk/bashrisk/analyzer/effect"
)

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func malware(id, name, more string) string {
	return fmt.Sprintf(`{"id": %q, %s "affected": [{"package": {"ecosystem": "npm", "name": %q},
		"ranges": [{"type": "SEMVER", "events": [{"introduced": "0"}]}]}]}`, id, more, name)
}

func archiveOf(tb testing.TB, records ...string) string {
	tb.Helper()
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for i, record := range records {
		member, err := archive.Create(fmt.Sprintf("MAL-2026-%d.json", i))
		must(tb, err)
		_, err = member.Write([]byte(record))
		must(tb, err)
	}
	must(tb, archive.Close())
	path := filepath.Join(tb.TempDir(), "all.zip")
	must(tb, os.WriteFile(path, data.Bytes(), 0o600))
	return path
}

func importInto(tb testing.TB, index string, records ...string) Summary {
	tb.Helper()
	var b Builder
	must(tb, b.AddPath(tb.Context(), filepath.Dir(archiveOf(tb, records...))))
	must(tb, b.Keep(index))
	summary, err := b.Write(index, time.Now())
	must(tb, err)
	return summary
}

func named(names ...string) *effect.Call {
	var call effect.Call
	for _, name := range names {
		call.Needs = append(call.Needs, effect.Need{Registry: "npm", Name: name})
	}
	return &call
}

func TestImportsAddUpAndWithdraw(t *testing.T) {
	const early, late = `"modified": "2025-01-01T00:00:00Z",`, `"modified": "2025-02-01T00:00:00.5Z", "withdrawn": "2025-02-01T00:00:00Z",`
	index := FileIn(t.TempDir())
	importInto(t, index, malware("MAL-1", "a", ""), malware("MAL-2", "b", ""), malware("MAL-3", "c", ""))
	summary := importInto(t, index, malware("MAL-2", "b", late), malware("MAL-3", "d", ""),
		malware("MAL-4", "e", late), malware("MAL-4", "e", early), malware("MAL-5", "f", early), malware("MAL-5", "f", late))
	hits, err := screenCall(index, named("a", "b", "c", "d", "e", "f"))
	must(t, err)
	left := []Hit{{Kind: Malware, ID: "MAL-1", Package: "npm:a"}, {Kind: Malware, ID: "MAL-3", Package: "npm:d"}}
	if !reflect.DeepEqual(hits, left) {
		t.Errorf("got %v", hits)
	}
	const want = "2 of malware and 0 critical, indexed 3 days ago; the newest record is of 2025-02-01"
	if got := summary.Describe(time.Now().Add(73 * time.Hour)); got != want {
		t.Errorf("got %q", got)
	}
}

func TestEveryRecordIsFound(t *testing.T) {
	index := FileIn(t.TempDir())
	var records, names []string
	for i := range 300 {
		records, names = append(records, malware(fmt.Sprint("MAL-", i), fmt.Sprint("p", 2*i), "")), append(names, fmt.Sprint("p", i))
	}
	importInto(t, index, records...)
	hits, err := screenCall(index, named(names...))
	if err != nil || len(hits) != 150 || hits[149].ID != "MAL-149" {
		t.Errorf("got %d hits and %v", len(hits), err)
	}
}

func TestRecordsThatAreLeftOutAreCounted(t *testing.T) {
	var b Builder
	record := malware("MAL-1", "a", "")
	must(t, b.AddPath(t.Context(), archiveOf(t, strings.Replace(record, "npm", " NPM", 1), malware("MAL-2", "", ""),
		strings.NewReplacer("MAL-1", "MAL-3", "npm", "Maven").Replace(record),
		strings.NewReplacer("MAL-1", "MAL-4", `"0"`, `"soon"`).Replace(record),
		strings.NewReplacer("MAL-1", "MAL-5", `"0"`, `"soon"`, `"ranges"`, `"versions": ["1.0.0"], "ranges"`).Replace(record))))
	if summary, err := b.Write(FileIn(t.TempDir()), time.Now()); err != nil || summary.Malware != 2 || b.Unusable != 4 {
		t.Errorf("got %v, %v and %d left out", summary, err, b.Unusable)
	}
}

func TestBrokenSourcesAreNamed(t *testing.T) {
	cut := archiveOf(t, malware("MAL-1", "a", ""))
	must(t, os.Truncate(cut, 60))
	for path, want := range map[string]string{
		cut: "is not a whole zip archive", t.TempDir(): "holds no OSV record",
		archiveOf(t, malware("MAL-1", "a", ""), "{"): "MAL-2026-1.json: is not an OSV record", archiveOf(t, "{}"): "it has no id",
		archiveOf(t, slices.Repeat([]string{strings.Repeat(" ", 20<<20)}, 2)...): "unpacks to more than",
	} {
		if err := new(Builder).AddPath(t.Context(), path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestDamageIsNeverSilence(t *testing.T) {
	index := FileIn(t.TempDir())
	var records, names []string
	for i := range 20 {
		names = append(names, fmt.Sprint("p", i))
		records = append(records, malware(fmt.Sprint("MAL-", i), names[i], ""))
	}
	importInto(t, index, records...)
	whole, err := os.ReadFile(index)
	must(t, err)
	for at := range whole {
		flipped := bytes.Clone(whole)
		flipped[at] ^= 1 << (at % 8)
		for _, damaged := range [][]byte{flipped, whole[:at], append(whole[:at:at], make([]byte, len(whole)-at)...)} {
			must(t, os.WriteFile(index, damaged, 0o600))
			_, screenErr := screenCall(index, named(names...))
			if _, err := Verify(index); (err == nil || screenErr == nil) && !bytes.Equal(damaged, whole) {
				t.Fatalf("damage at byte %d: got %v and %v", at, err, screenErr)
			}
		}
	}
}

// The schema's own evaluation, on whole numbers, is the model.
func TestSpansAgreeWithTheSchema(t *testing.T) {
	random, e := rand.New(rand.NewPCG(1, 2)), &Ecosystems[0]
	spell := func(n int) string { return fmt.Sprintf("1.%d.0", n) }
	for range 2000 {
		var events []event
		var want [14]bool
		isAffected, limit := false, random.IntN(2*len(want))
		for n := range want {
			switch version := spell(n); random.IntN(6) {
			case 0:
				events, isAffected = append(events, event{Introduced: version}), true
			case 1:
				events, isAffected = append(events, event{Fixed: version}), false
			case 2:
				events, want[n], isAffected = append(events, event{LastAffected: version}), isAffected && n < limit, false
				continue
			}
			want[n] = isAffected && n < limit
		}
		events = append(events, event{Limit: spell(limit)})
		random.Shuffle(len(events), func(i, j int) { events[i], events[j] = events[j], events[i] })
		for n := range want {
			if got := e.affects(&entry{spans: e.spansOf(events)}, spell(n)); got != want[n] {
				t.Fatalf("%v: got %v for %s", events, got, spell(n))
			}
		}
	}
}

func TestKinds(t *testing.T) {
	const worst4 = `"severity": [{"score": "CVSS:4.0/AV:N/AC:L/AT:N/PR:N/UI:N/VC:H/VI:H/VA:H/SC:N/SI:N/SA:N"}]`
	for fields, want := range map[string]Kind{
		`"aliases": ["MAL-1"]`: Malware, `"summary": "Malware in a"`: Malware, `"summary": "A malware scanner can be bypassed"`: 0,
		worst4: Critical, worst4 + `, "database_specific": {"severity": "HIGH"}`: 0,
		`"severity": [{"score": "CVSS:3.0/AV:N/AC:L/PR:L/UI:N/S:U/C:H/I:H/A:H"}]`: 0,
		`"database_specific": {"severity": [1], "cwe_ids": [{}]}`:                 0,
	} {
		var r record
		must(t, json.Unmarshal([]byte("{"+fields+"}"), &r))
		if got := r.kind(); got != want {
			t.Errorf("%s: got %d, want %d", fields, got, want)
		}
	}
}

func TestOddVersionsDoNotHideAPackageThatIsAllBad(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	pieces := strings.Fields("0 1 22 . . . * x ^ ~ ~= ~> = == != < > , || - + v rc dev post ! [ ] ( ) latest 99999999999999999999")
	all, some := &entry{spans: []span{{}}}, &entry{versions: []string{"1.0"}, spans: []span{{"1.0.0", "2.0.0-rc", true}}}
	for range 20000 {
		e, request := &Ecosystems[random.IntN(len(Ecosystems))], ""
		for range random.IntN(8) {
			request += pieces[random.IntN(len(pieces))]
		}
		e.affects(some, request)
		e.affectsNewest(some, request)
		if !e.affects(all, request) || !e.affectsNewest(all, request) {
			t.Fatalf("%s: %q passes", e.Name, request)
		}
	}
}
