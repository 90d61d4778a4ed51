package secret

import (
	"regexp"
	"strings"
	"testing"
)

// What stands in «» has to go, and all else to stay.
var settings = [][2]string{
	{".npmrc", "\ufeff«_authToken=abc\r\n»registry=https://«me:pw@»r.test/npm/\r\n\r\nignore-scripts=true\r\nalways-auth=true\r\n"},
	{".npmrc", "@auth:registry=https://r.test:8443/\n«//r.test:8443/:_authToken=abc\n//r.test/:_password=\"cHc=\"\n_auth = bWU6cHc=\n»"},
	{".npmrc", "//r.test/:_authToken=${NPM_TOKEN}\n«; //r.test/:_authToken=old\n»cafile=/etc/ssl/a.pem\nauth-type=web"},
	{".yarnrc", "registry \"https://r.test\"\n«\"//r.test/:_authToken\" \"abc\"\n»"},
	{"pip.conf", "[global]\nindex-url = https://«tok@»r.test/simple\nextra-index-url = https://a.test\n  https://«me:p@w@»b.test/\n"},
	{"gradle.properties", "jvmargs=-Xmx2g\n«repoPassword=a\\\n  b\nsigning.password:abc=\nrepoToken abc\ngpr.key=abc\n»repoUser=me\n"},
	{"env", "GOPROXY=https://«me:pw@»r.test,direct\nGOFLAGS=-mod=mod\nGOPRIVATE=*.example.com\nGOAUTH=off\n"},
	{".gitconfig", "[url \"https://«tok@»r.test/\"]\ninsteadOf = ssh://git@r.test/\n[http]\n«extraHeader = Authorization: Basic bWU6cHc=\n»"},
	{"settings.xml", "<id>r</id><username>me</username><password>«\n pw\n»</password><passphrase>«<![CDATA[a<b]]>»</passphrase>"},
	{"settings.xml", "<!-- <password>«old»</password> --><name>Private-Token</name>\n<value>«abc»</value><url>https://«a:b@»r.test</url>"},
	{"settings.xml", "<password>${env.PW}</password><!-- a password goes here --><offline/>"},
	{"config.toml", "# mirrors\n[source.crates-io]\nreplace-with = \"m\"\n"},
}

func TestSettingsLoseOnlyTheirSecrets(t *testing.T) {
	for _, each := range settings {
		want := regexp.MustCompile(`(?s)«.*?»`).ReplaceAllString(each[1], "")
		if got := Without(each[0], strings.NewReplacer("«", "", "»", "").Replace(each[1])); got != want {
			t.Errorf("%s: got %q, want %q", each[0], got, want)
		}
	}
	for _, each := range [][3]string{
		{"config.toml", "m = { index = 'https://a:b@r.test/', token = '''\nabc''' }\n", "[m]\nindex = 'https://r.test/'\n"},
		{"uv.toml", "# password = 'old'\n[[index]]\nurl = 'https://r.test'\n", "[[index]]\nurl = 'https://r.test'\n"},
		{"uv.toml", "broken\ntoken = 'abc'\n", "broken\n"},
		{".bashrc", "if true; then\n  export NPM_TOKEN=abc\nfi\n", "if true; then\n:\nfi\n"},
	} {
		if got := Without(each[0], each[1]); got != each[2] {
			t.Errorf("%s: got %q, want %q", each[0], got, each[2])
		}
	}
}

func FuzzWithout(f *testing.F) {
	for _, each := range settings {
		f.Add(each[0], each[1])
	}
	f.Fuzz(func(t *testing.T, file, text string) {
		if rest := Without(file, text); !strings.HasSuffix(file, ".toml") && len(rest) > len(text)+1 {
			t.Errorf("%q has grown to %q", text, rest)
		}
	})
}
