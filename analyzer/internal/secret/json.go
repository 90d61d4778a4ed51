package secret

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// json marks each string by the last key before it, or by the option before it in a list of arguments.
// It needs no valid JSON, since many settings have comments.
func (r *reader) json() {
	key, previous := "", ""
	for at := 0; at < len(r.text); {
		open := strings.IndexByte(r.text[at:], '"')
		if open < 0 {
			r.within(at, len(r.text))
			return
		}
		start, end := at+open+1, closingQuote(r.text, at+open+1)
		if strings.Contains(r.text[at:at+open], "/") { // a comment
			r.within(at, at+open)
		}
		at = min(end+1, len(r.text))
		next := r.skip(at, len(r.text), " \t\r\n")
		switch text := r.text[start:end]; {
		case strings.HasPrefix(r.text[next:], ":"):
			key, previous = text, ""
			r.within(start, end)
			if digits := r.skip(next+1, len(r.text), " "); namingOf(key) == namesSecret {
				r.mark(digits, r.skip(digits, len(r.text), "0123456789"))
			}
		case strings.HasPrefix(previous, "--") && !strings.Contains(previous, "=") && !strings.HasPrefix(text, "-"):
			r.value(previous, start, end)
			previous = text
		default:
			r.value(key, start, end)
			previous = text
		}
	}
}

func closingQuote(text string, at int) int {
	for ; at < len(text) && text[at] != '"' && text[at] != '\n'; at++ {
		if text[at] == '\\' {
			at++
		}
	}
	return min(at, len(text))
}

// AnyMember is the step of a path that takes every member of an object or a list.
const AnyMember = "[]"

// Pick returns the values that some paths lead to, if the file is JSON. A step is a key, an index or AnyMember.
func (f File) Pick(paths [][]string) (File, bool) {
	whole := Join(f.Lines, "\n")
	if f.Loose || len(f.Lines) > 0 && !json.Valid([]byte(whole.held.text)) {
		return f, false
	}
	picked := File{Name: f.Name, Loose: true}
	for _, steps := range paths {
		for _, value := range pick(whole, steps) {
			if !value.IsSecret() {
				continue
			}
			// The layout of the output is not known, so each line that it could have holds the whole value.
			picked.Lines = append(picked.Lines, newLine(whole.from.source, standIn, strings.Repeat(secretByte, len(standIn))), value)
		}
	}
	return picked, true
}

func pick(value Line, steps []string) []Line {
	if len(steps) == 0 || !value.IsSecret() {
		return []Line{value}
	}
	var picked []Line
	members := membersOf(value)
	for _, name := range slices.Sorted(maps.Keys(members)) {
		if steps[0] == AnyMember || steps[0] == name {
			picked = append(picked, pick(members[name], steps[1:])...)
		}
	}
	return picked
}

// membersOf returns those of an object or a list, by key or index.
func membersOf(value Line) map[string]Line {
	members := map[string]Line{}
	decoder := json.NewDecoder(strings.NewReader(value.held.text))
	opening, _ := decoder.Token()
	for index := 0; (opening == json.Delim('{') || opening == json.Delim('[')) && decoder.More(); index++ {
		name := strconv.Itoa(index)
		if opening == json.Delim('{') {
			key, _ := decoder.Token()
			name, _ = key.(string)
		}
		var member json.RawMessage
		if decoder.Decode(&member) != nil {
			break
		}
		end := int(decoder.InputOffset())
		members[name] = value.Slice(end-len(member), end)
	}
	return members
}
