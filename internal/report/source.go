package report

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"sort"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/internal/base/position"
	"github.com/bashrisk/bashrisk/internal/host"
)

// CommandName stands for the file of a command that has none.
const CommandName = "<command>"

// A Source is analyzed text with its result.
type Source struct {
	Name, Text string
	*analyzer.Result
	// Others holds, by name, the text of the files in which notes lie.
	Others map[string]string
	// starts are the offsets of the lines, for findings that were not made on Text as a whole.
	starts []int
}

// NewSource returns a text with findings at its own offsets.
func NewSource(name, text string, findings []analyzer.Finding) Source {
	s := Source{Name: name, Text: text, Result: &analyzer.Result{Findings: findings}, starts: []int{0}}
	if len(findings) == 0 || text == "" {
		return s
	}
	ending := "\n"
	if !strings.Contains(text, ending) {
		ending = "\r"
	}
	s.starts = position.LineStarts(text, ending)
	if strings.HasSuffix(text, ending) {
		s.starts = append(s.starts, len(text))
	}
	return s
}

// Of returns the source in which a note lies.
func (s Source) Of(note analyzer.Note) Source {
	if note.File == "" {
		return s
	}
	return NewSource(note.File, s.Others[note.File], []analyzer.Finding{{}})
}

// Position returns the line and the column, in characters, of an offset. Both count from 1.
func (s Source) Position(offset int) (line, column int) {
	if s.starts == nil {
		return s.Result.Position(offset)
	}
	offset = min(offset, len(s.Text))
	line = sort.SearchInts(s.starts, offset+1)
	return line, position.Column(s.Text[s.starts[line-1]:offset])
}

// PathInRepository returns the file's path from the top of its repository, or else as it was named.
func (s Source) PathInRepository() string {
	if absolute, err := filepath.Abs(s.Name); err == nil && !strings.HasPrefix(s.Name, "<") {
		if root, found := host.RepositoryRoot(filepath.Dir(absolute)); found {
			return filepath.ToSlash(strings.TrimLeft(absolute[len(root):], string(filepath.Separator)))
		}
	}
	return filepath.ToSlash(filepath.Clean(s.Name))
}

// Fingerprints name the findings by file, rule and the words of their line, so that they outlast moved
// lines, indentation and line endings. Baselines hold them, so the way that they are made cannot change.
func (s Source) Fingerprints() []string {
	const reach = 1000
	fingerprints := make([]string, len(s.Findings))
	seen := map[string]int{}
	path := s.PathInRepository()
	for i, f := range s.Findings {
		before := s.Text[max(0, f.Span.Start-reach):f.Span.Start]
		after := s.Text[f.Span.Start:min(len(s.Text), f.Span.Start+reach)]
		line := before[strings.LastIndexAny(before, "\r\n")+1:] + after[:strings.IndexAny(after+"\n", "\r\n")]
		key := path + "\x00" + f.Rule.ID + "\x00" + strings.Join(strings.Fields(strings.TrimPrefix(line, "\uFEFF")), " ")
		seen[key]++
		fingerprints[i] = fmt.Sprintf("%.10x:%d", sha256.Sum256([]byte(key)), seen[key])
	}
	return fingerprints
}
