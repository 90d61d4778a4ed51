package secret

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
)

// bracketed returns the text of a file with each secret between « and ».
func bracketed(file File) string {
	var text strings.Builder
	for _, line := range file.Lines {
		for i, marks := 0, plainByte+line.held.marks+plainByte; i <= line.Len(); i++ {
			if marks[i] != marks[i+1] {
				text.WriteString(map[bool]string{true: "«", false: "»"}[marks[i+1] == secretByte[0]])
			}
			text.WriteString(line.held.text[i:min(i+1, line.Len())])
		}
		text.WriteByte('\n')
	}
	return strings.TrimSuffix(text.String(), "\n")
}

var samples = []struct {
	name string
	kind Kind
	text string
}{
	{".env", Settings, "PORT=3000\nexport API_KEY=\"«made-up»\" # ours\nMAPS_KEY=«a»\nOTHER=«hunter2»"},
	{".envrc", Doubtful, "FLAGS=\"--fast\n  --api-key «a1b2c3d4e5»\n  --slow\""},
	{".mcp.json", Doubtful, "{\n// API_TOKEN=«a1b2c3d4e5»\n\"a\": 1}"},
	{".env", Settings, "# OLD_TOKEN=«b»\n# The token: ask a person"},
	{".env", Settings, "A_TOKEN=\nB_TOKEN=${A}\nC_TOKEN=your-token\nAUTH_ENABLED=true"},
	{".env", Settings, "KEY_PATH=./a.pem\nMODEL=gpt-4o-20240513\nMAX_TOKENS=4096"},
	{".env", Settings, "DB_URL=postgres://a:«b»@db.test/c\nAPI_URL=https://a.test/?token=«b»&c=1"},
	{".env", Settings, "REDIS_URL=redis://db.test:6379\nNAME\n«a-1»"},
	{".env", Settings, "KEY=\"-----BEGIN KEY-----\n«abc»\n-----END KEY-----\"\nPORT=1"},
	{"secrets.yml", Store, "db:\n  host: a.test\n  main: «a»\n  port: 1\ntokens:\n  - «b»\npassword: |\n  «c d»"},
	{"config.toml", Doubtful, "env_key = \"A_KEY\"\nenv = { \"API_KEY\" = \"«made-up»\" }\napi_key = '«a»'"},
	{"a.json", Doubtful, `{"userID":"9f8e7d6c5b4a9f8e","env":{"apiKey":"«a»"},"args":["--token","«b»","-e","A_SECRET=«c»"]}`},
	{"a.json", Doubtful, `{"allow":["Bash(tool --token abcdef:*)"]}`},
	{".zshrc", Doubtful, "alias pass gopass\nexport GH_TOKEN=$(gh auth token)\nif [ -n \"$A_TOKEN\" ]; then :; fi\nset -gx B_TOKEN «a»"},
	{"settings.xml", Doubtful, "<id>a</id><password>«b»</password>\n<add key=\"ClearTextPassword\" value=\"«c»\" />"},
	{"a.pem", Doubtful, "-----BEGIN CERTIFICATE-----\nMIIB9f8e7d6c5b4a\n-----END CERTIFICATE-----"},
	{".netrc", Key, "machine a.test login dev password «a»"},
	{"token", Key, "«made-up»"},
}

func TestSecretsAreMarked(t *testing.T) {
	for _, c := range samples {
		if got := bracketed(Read(c.name, strings.NewReplacer("«", "", "»", "").Replace(c.text), c.kind)); got != c.text {
			t.Errorf("%s:\n got: %s\nwant: %s", c.name, got, c.text)
		}
	}
}

func TestASecretIsNotGivenBack(t *testing.T) {
	file := Read(".envrc", "A_TOKEN='made-up'\nURL=https://a:made-up@a.test", Doubtful)
	if text := fmt.Sprintf("%v %+v %#v", file, file, file) + file.AsCode(); strings.Contains(text, "made-up") {
		t.Errorf("got %s", text)
	}
}

func FuzzRead(f *testing.F) {
	for _, c := range samples {
		for end := range len(c.text) + 1 {
			f.Add(c.name, c.text[:end], uint8(c.kind))
		}
	}
	pattern := regexp.MustCompile(`(a)?=`)
	f.Fuzz(func(t *testing.T, name, text string, kind uint8) {
		file := Read(name, text, Kind(kind)%(Key+1))
		file.Pick([][]string{{AnyMember}})
		for _, line := range file.Lines {
			if same := line.Replace(pattern, []Piece{{}}, true); *same.held != *line.held {
				t.Errorf("replacing a match by itself has changed a line of %q", text)
			}
		}
	})
}
