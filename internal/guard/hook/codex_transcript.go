package hook

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
)

// A codexTurn is what Codex's transcript tells of the turn that it is in.
type codexTurn struct {
	Cwd     string `json:"cwd"`
	Version string `json:"cli_version"`
	Sandbox struct {
		Type string `json:"type"`
	} `json:"sandbox_policy"`
}

// codexTurnIn reads the first line, which is about the conversation, and the last that is about a turn, if that is not far from the end.
// What cannot be read stays empty.
func codexTurnIn(transcript string) (turn codexTurn) {
	const longestFirstLine, nearest, furthest = 1 << 20, 64 << 10, 4 << 20
	info, err := os.Stat(transcript)
	if err != nil || !info.Mode().IsRegular() {
		return turn
	}
	file, err := os.Open(transcript)
	if err != nil {
		return turn
	}
	defer file.Close()
	first, _ := bufio.NewReader(io.LimitReader(file, longestFirstLine)).ReadBytes('\n')
	turn, _ = codexLine(first, "session_meta")
	for size := int64(nearest); size <= furthest; size *= 8 {
		end := make([]byte, min(size, info.Size()))
		count, _ := file.ReadAt(end, info.Size()-int64(len(end)))
		for end = end[:count]; len(end) > 0; {
			start := bytes.LastIndexByte(end, '\n')
			if latest, found := codexLine(end[start+1:], "turn_context"); found {
				latest.Cwd, latest.Version = cmp.Or(latest.Cwd, turn.Cwd), turn.Version
				return latest
			}
			end = end[:max(start, 0)]
		}
		if size >= info.Size() {
			break
		}
	}
	return turn
}

func codexLine(text []byte, kind string) (turn codexTurn, found bool) {
	const kindWithin = 256
	var line struct {
		Type    string
		Payload codexTurn
	}
	if !bytes.Contains(text[:min(len(text), kindWithin)], []byte(kind)) || json.Unmarshal(text, &line) != nil || line.Type != kind {
		return turn, false
	}
	return line.Payload, true
}

// tellsCwd reports whether this release is known to send a call's own folder.
func (t codexTurn) tellsCwd() bool {
	var major, minor int
	_, err := fmt.Sscanf(t.Version, "%d.%d", &major, &minor)
	return err == nil && (major > 0 || minor >= 169)
}
