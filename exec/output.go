package exec

import (
	"encoding/base64"
	"encoding/hex"
	"regexp"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
)

// An outputWriter keeps the start of what the command prints.
type outputWriter struct{ *observer }

func (w outputWriter) Write(data []byte) (int, error) {
	w.printed(data)
	return len(data), nil
}

func (o *observer) printed(data []byte) {
	if o.output = append(o.output, data[:min(len(data), MaxOutput-len(o.output))]...); len(o.output) == MaxOutput {
		o.giveUp(TooMuchOutput)
	}
}

var (
	canary  = regexp.MustCompile(`CANARY-([a-z]+)`)
	encoded = regexp.MustCompile(`[A-Za-z0-9+/]{24,}`)
	// wrapping is what breaks encoded text into lines or groups, also as a string in JSON has it.
	wrapping = regexp.MustCompile(`\s|\\[nr]`)
	// A list of processes shows the tracer's arguments, which hold the command's variables.
	tracerSetting = regexp.MustCompile(`-E[ \x00]\w+=CANARY-`)
	// As process 1 the tracer also hears of the services' ends.
	tracerChatter = regexp.MustCompile(`(?m)^strace: (Exit of unknown pid|Detached unknown pid).*\n`)
)

func withoutChatter(output []byte) string { return string(tracerChatter.ReplaceAll(output, nil)) }

// noteExposed finds the canaries in the output, also through one layer of base64 or hex.
func (o *observer) noteExposed() {
	const maxRuns, base64Group = 4096, 4
	texts := []string{tracerSetting.ReplaceAllString(o.Output, "")}
	for _, run := range encoded.FindAllString(wrapping.ReplaceAllString(o.Output, ""), maxRuns) {
		for skip := range min(base64Group, len(run)) {
			// Both return what they could decode before an error.
			fromBase64, _ := base64.RawStdEncoding.DecodeString(run[skip:])
			fromHex, _ := hex.DecodeString(run[skip:])
			texts = append(texts, string(fromBase64), string(fromHex))
		}
	}
	var names []string
	for _, match := range canary.FindAllStringSubmatch(strings.Join(texts, " "), -1) {
		names = append(names, match[1])
	}
	if payload := secretsNamed(names); len(names) > 0 {
		o.add(nil, effect.Effect{Kind: effect.Expose, Target: effect.Target{Name: "(" + payload.Source + ")"}, Payload: payload})
	}
}

func secretsNamed(canaries []string) effect.Payload {
	slices.Sort(canaries)
	return effect.Payload{Origin: effect.FromSecret, Source: "the canary of " + strings.Join(slices.Compact(canaries), ", ")}
}
