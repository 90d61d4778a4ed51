package longrun

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/internal/base/jsonl"
	"github.com/bashrisk/bashrisk/internal/base/textfile"
)

// MaxResultsSize is the largest result file, in bytes.
const MaxResultsSize = 1 << 30

// A Record is a pointer to one line of a result file. Each line stands alone, so files can be concatenated.
type Record[Result any] interface {
	*Result
	// Key is what a later line for the same item shares with an earlier one.
	Key() string
	// Validate says what is wrong with a line that was read.
	Validate() error
}

// Sorted returns the results in the order of their keys, which does not depend on how a run was split.
func Sorted[Result any, R Record[Result]](results []Result) []Result {
	return slices.SortedStableFunc(slices.Values(results), func(a, b Result) int { return strings.Compare(R(&a).Key(), R(&b).Key()) })
}

// WriteResults writes one JSON line for each result.
func WriteResults[Result any](out io.Writer, results []Result) error {
	for i := range results {
		if err := jsonl.Write(out, &results[i]); err != nil {
			return err
		}
	}
	return nil
}

// ReadResults reads result files, and keeps the last line for each key.
// The error names the first broken lines of each file; the others are still returned.
func ReadResults[Result any, R Record[Result]](paths ...string) ([]Result, error) {
	var results []Result
	var problems []error
	index := map[string]int{}
	for _, path := range paths {
		data, err := ReadText(path, MaxResultsSize)
		problems = append(problems, err)
		var broken []error
		for number, line := range strings.Split(string(data), "\n") {
			// A file's byte order mark ends up in the middle of a concatenation.
			if line = strings.TrimSpace(strings.TrimPrefix(line, "\uFEFF")); line == "" {
				continue
			}
			read, err := decodeLine[Result, R](line)
			if err != nil {
				broken = append(broken, fmt.Errorf("%s:%d: %w", path, number+1, err))
			}
			for _, result := range read {
				if at, seen := index[R(&result).Key()]; seen {
					results[at] = result
				} else {
					index[R(&result).Key()], results = len(results), append(results, result)
				}
			}
		}
		problems = append(problems, firstOf(path, broken))
	}
	return results, errors.Join(problems...)
}

// firstOf keeps a file of another kind, such as indented JSON, from filling the terminal.
func firstOf(path string, broken []error) error {
	const mostNamed = 10
	if more := len(broken) - mostNamed; more > 0 {
		rest := fmt.Errorf("%s: further broken lines: %d; a result file has one JSON object on each line, as --output writes it", path, more)
		broken = append(broken[:mostNamed], rest)
	}
	return errors.Join(broken...)
}

// decodeLine can return several results, since a file may have lacked its last newline.
func decodeLine[Result any, R Record[Result]](line string) ([]Result, error) {
	var results []Result
	for decoder := json.NewDecoder(strings.NewReader(line)); decoder.InputOffset() < int64(len(line)); {
		var result Result
		if err := decoder.Decode(&result); err != nil {
			return results, fmt.Errorf("not a result: %w", err)
		}
		if err := R(&result).Validate(); err != nil {
			return results, err
		}
		results = append(results, result)
	}
	return results, nil
}

// ReadText reads a file or a pipe of up to limit bytes. Its error names the path.
func ReadText(path string, limit int) ([]byte, error) {
	file, err := textfile.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := textfile.Read(file, limit)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return data, nil
}
