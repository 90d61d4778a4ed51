package mask_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/internal/report/mask"
)

func TestSecretsAreHidden(t *testing.T) {
	// A secret stands between « and ».
	for _, text := range []string{
		"API_KEY=«hunter2» make", `export DB_PASSWORD="«two words»"; ls`, "tool --token «hunter2» --password=«hunter2»",
		"curl -H 'Authorization: Bearer «hunter2»' -H 'X-Api-Key: «hunter2»' 'a.test?access_token=«hunter2»&b=1'",
		"curl -H 'authorization: Basic «aGk=»' -u dev:«hunter2» a.test",
		"psql postgres://dev:«hun@ter2»@db.test/shop", `curl -d '{"password": "«hunter2»", "apiKey":"«a»"}'`, "mysql -uroot -p«hunter2» shop",
		"mysql -p'«a b»'; mariadb -p«a»; mongosh -u a -p «b»; zip -P «a» b; keytool -storepass «a»; mkdir -p a; zip -p",
		"curl -uadmin:«a» -su admin:«b» -u «token»: -b '«sid=a»' https://«longertoken»@a.test https://git@a.test",
		"echo «a» | sudo -S id; echo '«a b»' | docker login --password-stdin; echo a | cat; gh secret set A --body «b»",
		"npm config set //a.test/:_authToken «a»; psql -c \"ALTER USER a WITH PASSWORD '«b»'\"; PASSWORD='«$a»' A_PASS=«a,b»",
		`curl -H 'Authorization: ApiKey «a»' -H 'Cookie: «a=1; sid=b»'; grep -rn "password=" src`,
		"sshpass -p «hunter2» ssh a.test", "redis-cli -a «hunter2»", "aws configure set aws_secret_access_key «hunter2»",
		"echo «ghp_" + strings.Repeat("a", 36) + "» «aB3dE5gH7jK9mN1pQ3sT5vW7y»",
		"docker login \\\n -u dev \\\n -p \\\n «hunter2»", "mysql -e 'a; b' -p«hunter2»; mkdir -p a", "ssh a.test 'mysql -p«a»; mkdir -p b'",
		`mysql -e "CREATE USER a IDENTIFIED WITH b BY '«hunter2»'"`, `psql -c "alter role a with password '«hunter2»'"`,
		"tool 'Server=a.test;Uid=a;Pwd=«hunter2»;' 'dev:«hun@ter2»@tcp(db.test:3306)/shop'; PWD=/a make",
		`printf 'machine a.test\nlogin dev\npassword «hunter2»\n'`, "echo machine a.test login dev password «hunter2» > f",
		"htpasswd -cb users dev «hunter2»; htpasswd -nbB dev '«a b»' > f; htpasswd -c users dev",
		"curl -H 'Ocp-Apim-Subscription-Key: «a»' -H 'api-key: «b»' -H 'apikey: «c»'; MAPS_KEY=«d» make", "vault login «hunter2»",
		"echo «hvs.CAESIabcdefghijklmnopqrstuv» «s.abcdefghijklMNOPQRSTUVWX» «xoxe.xoxp-1-Abcdefghijklmnop» s.SetReadDeadline",
		"curl https://hooks.example.com/«services/T0123/B0123/abcdefghijklmnop»; ls services/Tools/a webhooks/handlers/stripe.go",
		`mysql -e "SET PASSWORD FOR 'a'@'h' = '«a»'; SET PASSWORD FOR a = PASSWORD('«b»')"`, `mysql -e "create user a identified by \"«a»\""`,
		`psql -c "alter user a with password E'«a»'" -c 'alter user a password $$«b»$$' -c "alter user a password '«it''s; so»'"`,
		"psql -c \"alter user a with password\n '«a»'\"", `sqlcmd -Q "CREATE LOGIN a WITH PASSWORD = N'«a»'"`, "sqlplus -s scott/«a»@db.test",
		`tool "Server=a.test; PWD=«a»" "PWD=«a»;UID=b" "Uid=a;Pwd=«{a;b}»;" "Uid=a;Password=«a b»;Port=1"`,
		`A=dev:«a»@tcp\(db.test\)/a B="dev:«a»@/shop" tool 'dev:«a(b»@tcp(db.test)/a' postgres://dev:«a/b»@db.test/a`,
		"redis-cli AUTH «a»; redis-server --requirepass «b»; mysqladmin -u root password «c»; rabbitmqctl add_user dev «d»",
		`echo "password «a»" >> ~/.netrc`, "echo 'default login dev password «a»' > f", `printf 'machine a.test\n\tpassword\t«a»\n'`,
		`printf 'machine %s login %s password %s\n' «a.test» "$USER" «b» > f`, "echo '«db.test:5432:shop:dev:a»' >> ~/.pgpass",
		"htpasswd -C 10 -b f dev \\\n «a»; htpasswd -nb dev «a» 2>/dev/null; htpasswd -b f dev «a» # new\necho «a» | htpasswd -i f dev",
		"sudo -S id <<< '«a»'; docker login --password-stdin <<E\n«a»\nE\ncat <<< b",
		`echo -n «a» | docker login --password-stdin; printf '%s\n' "«a»" | sudo -kS id; echo -e "«a\na»" | passwd dev`,
		"curl -H 'X-AccessKey: «a»' -H 'X-JFrog-Art-Api: «a»' -H 'Proxy-Authorization: Basic «a»' -H 'X-Api-Key: «Key a»'",
		`curl -H 'Authorization: Token «token="a"»' -u "dev:«a b»" -U dev:«a» --oauth2-bearer «a» -d '{"password":"«a\"b»"}'`,
		"http -a dev:«a» a.test; smbclient -U dev%«a» //a.test/s; lftp -u dev,«a» a.test; openssl passwd -6 «a»",
		"ssh-keygen -N «a» -f k; ldapsearch -w «a»; git config --global github.token «a»",
		"kubectl create secret generic a --from-literal=db=«a»; vault kv put secret/a value=«a» b='«c»'; vault operator unseal «a»",
		"aws ssm put-parameter --name a --value «a»; aws secretsmanager create-secret --secret-string «a»; echo '<password>«a»</password>'",
		`PASSWORD=«a\ b» PASSWORD=$'«a»' PASSWORD='«a\b»' PASSWORD=«a"b c"» PASSWORD=«-a» docker run -e "DB_PASSWORD=«a b»" img`,
		"docker login \\\r\n -p «a»",
		"{ sudo -S ls\n} <<< '«a»'", "{ cd a; sudo -u dev -k -S ls\n} <<< '«a b»\n'", "(docker login --password-stdin) <<< «a»",
		"ssh -- a.test '{ sudo -S ls\n} <<< '\\''«a b»'\\'''", "{ sort -S 1G\n} <<< 'a'; sudo sort -S 1G <<< b",
		// What a command does stays in sight.
		`ssh a.test 'TOKEN=«a» rm -rf ~'; bash -c "PASSWORD=«a» make deploy"`, `PASSWORD="«a»"; mysql -p«b»; mkdir -p c`,
		"curl -F key=@$HOME/.ssh/id_ed25519 -F password=«@home» a.test; echo 'dev ALL=(ALL) NOPASSWD: ALL' > f",
		"date -u +%F; curl http://a.test:80/a@b http://localhost:$PORT/@c; scp a.test:b c; echo a | tee /etc/passwd",
		`git commit -m "Ask for the password again"; git commit -m 'Reset password' -m 'More'; vault login -method=ldap username=a`,
		"git show 6c09a88e5f1d2b3a4c5d6e7f8a9b0c1d2e3f4a5b; mkdir -p a; docker run -u 1000:1000 a; git push -u origin",
		`TOKEN=$(cat a); echo "$TOKEN" token secret; go test -run TestHandlesMoreThan2LongCamelCaseWords; é://`,
	} {
		var want strings.Builder
		for i, piece := range strings.Split(strings.ReplaceAll(text, "»", "«"), "«") {
			want.WriteString([]string{piece, mask.Hidden}[i%2])
		}
		if got := mask.Text(strings.NewReplacer("«", "", "»", "").Replace(text)); got != want.String() {
			t.Errorf(" got: %s\nwant: %s", got, &want)
		}
	}
}

func TestAKeyBlockIsHidden(t *testing.T) {
	const edge = " TEST PRIVATE KEY-----"
	got := mask.Text("echo '-----BEGIN" + edge + "\nabc\n-----END" + edge + "' > a")
	if strings.Contains(got, "abc") || !strings.HasSuffix(got, "' > a") {
		t.Errorf("got %s", got)
	}
}

func TestPasswordsOfParsedCalls(t *testing.T) {
	checker, err := analyzer.New()
	if err != nil {
		t.Fatal(err)
	}
	for source, want := range map[string]string{
		"mysql -vphunter2 shop":               "mysql -vpMASKED shop",
		"mysql shop -p":                       "mysql shop -p",
		"p=hunter2; sshpass -p $p ssh a.test": "p=MASKED; sshpass -p $p ssh a.test",
		"c=redis-cli; $c -a 'x y' ping":       "c=redis-cli; $c -a 'MASKED' ping",
		`sshpass -p "$PW" ssh a.test`:         `sshpass -p "$PW" ssh a.test`,
	} {
		calls := checker.Check(source, analyzer.Context{}).Calls
		if got := mask.Read(source, calls, len(source)).Part(effect.Span{End: len(source)}); got != want {
			t.Errorf(" got: %s\nwant: %s", got, want)
		}
	}
}

func TestGeneratedTokensAreHidden(t *testing.T) {
	const letters, digits = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ", "0123456789"
	random := rand.New(rand.NewPCG(1, 1))
	draw := func(length int, alphabet string) string {
		drawn := make([]byte, length)
		for i := range drawn {
			drawn[i] = alphabet[random.IntN(len(alphabet))]
		}
		return string(drawn)
	}
	const base62, base64 = letters + digits, letters + digits + "-_"
	for range 200 {
		for _, token := range []string{
			"hvs." + draw(24, base62), "hvs.CAES" + draw(90, base64), "hvb." + draw(130, base64), "b." + draw(120, base64),
			"s." + draw(24, base62), "r." + draw(24, base62), "s." + draw(24, base62) + "." + draw(5, base62),
			"xox" + draw(1, "abceoprs") + "-" + draw(12, digits) + "-" + draw(24, base62), "xoxe.xoxb-1-" + draw(160, base62),
			"xapp-1-A" + draw(10, digits) + "-" + draw(64, "abcdef012"), "xwfp-" + draw(30, digits),
			"xoxd-" + draw(20, base62) + "%2F" + draw(14, base62),
		} {
			for _, place := range []string{"tool @ a", "tool -t@ a", "tool a=@ b", `printf 'a\n@\n'`} {
				if got := mask.Text(strings.Replace(place, "@", token, 1)); got != strings.Replace(place, "@", mask.Hidden, 1) {
					t.Fatalf("%s in %s: got %s", token, place, got)
				}
			}
		}
	}
}

func TestAPartOrAMessageLosesWhatOnlyTheWholeGivesAway(t *testing.T) {
	const source = "echo hunter2 | sudo -S id"
	command := mask.Read(source, nil, len(source))
	if got := command.Part(effect.Span{End: len("echo hunter2")}); got != "echo MASKED" {
		t.Errorf("the part: %s", got)
	}
	if got := command.Message("prints hunter2, and TOKEN=a"); got != "prints MASKED, and TOKEN=MASKED" {
		t.Errorf("the message: %s", got)
	}
	const cut = "psql postgres://dev:hunter2"
	if got := mask.Read(cut+"@db.test", nil, len(cut)).Part(effect.Span{End: len(cut)}); got != "psql postgres://dev:MASKED" {
		t.Errorf("at the limit: %s", got)
	}
}

func TestAPersonIsHidden(t *testing.T) {
	person := mask.Person{
		Folders: map[string]string{"/Users/alice": "/home/dev", "/Users/alice/shop": "/home/dev/project"},
		Names:   []string{"alice", "node", ""}, Alias: "dev",
	}
	got := person.Hide("cp /Users/alice/shop/a /Users/alice/shopping ~alice; mysql -ualice Alice_db malice; node a.js /Users/alice")
	if want := "cp /home/dev/project/a /home/dev/shopping ~dev; mysql -udev dev_db malice; node a.js /home/dev"; got != want {
		t.Errorf(" got: %s\nwant: %s", got, want)
	}
}

func FuzzText(f *testing.F) {
	f.Add("printf 'machine %s password %s' a b | sudo -S id <<E\nSET PASSWORD FOR a = 'b'; a:b@tcp(c) sqlplus a/b -u 'a:b")
	f.Add(`vault kv put a b="c; htpasswd -b \" --from-literal=a= secret Pwd={ <token> identified by $$`)
	f.Fuzz(func(t *testing.T, text string) {
		// Whatever stands before it, a token is found.
		const token = "ghp_aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"
		if got := mask.Text(text + "\n" + token); strings.HasSuffix(got, token) {
			t.Errorf("got %q", got)
		}
		mask.Text(text)
	})
}
