package packaging

import "testing"

const npmGlobal = "npm install --global --offline --prefix ~/npm /opt/packages/*.tgz\n"

// hookIsNative fails if the installed hook is a script, or no longer there.
const hookIsNative = `hook=$(python3 -c '
import json, os, shlex
settings = json.load(open(os.path.expanduser("~/.claude/settings.json")))
print(shlex.split(settings["hooks"]["PreToolUse"][0]["hooks"][0]["command"])[0])')
expect 0 ELF file --dereference "$hook"
expect 0 claude "$hook" doctor
`

func TestEachWayToInstallLintsAndGuards(t *testing.T) {
	for _, way := range []struct{ name, install, program, remove string }{
		{"npm global", npmGlobal, "~/npm/bin/bashrisk", "rm -r ~/.npm"},
		{"npm in a project", "npm install --offline /opt/packages/*.tgz", "node_modules/.bin/bashrisk", "rm -r node_modules ~/.npm"},
		{"npx", "", `npx --offline --yes $(printf -- '--package=%s ' /opt/packages/*.tgz) bashrisk`, "rm -r ~/.npm"},
		{"venv", newVenv, "~/venv/bin/python -m bashrisk", "rm -r ~/venv"},
		{"uv tool", "uv tool install --offline /opt/packages/*.whl", "~/.local/bin/bashrisk", "uv cache clean"},
		{"uvx", "", "uv tool run --offline --from /opt/packages/*.whl bashrisk", "uv cache clean"},
	} {
		t.Run(way.name, func(t *testing.T) {
			play(t,
				user(way.install+"\nexpect 1 empty-var-path "+way.program+" lint /opt/clean.sh"),
				user(way.program+" install"),
				user(way.remove+"\n"+hookIsNative),
				bypassing(guarded),
			)
		})
	}
}

func TestTheLauncher(t *testing.T) {
	const onPath = "PATH=~/npm/bin:$PATH; cd ~/npm/lib/node_modules\n"
	play(t,
		user(npmGlobal+onPath+`
expect 0 "bashrisk v$(node -p 'require("bashrisk/package.json").version')" bashrisk version
expect 0 allow bashrisk check 'echo "a  b"'
expect 3 deny bashrisk check - <<< 'rm -rf ~'
expect 2 no-such-flag bashrisk check --no-such-flag
expect 0 Usage bashrisk exec --help
expect 0 Usage bashrisk-exec --help
expect 0 Usage bashrisk-lsp --help
expect 0 'bashrisk-vet version' bashrisk-vet -V=full`),
		// A signal reaches the program, and its end by a signal is the launcher's.
		user(onPath+`mkfifo ~/silent; exec 3<> ~/silent
bashrisk check - <&3 & launcher=$!
until program=$(pgrep -x -P $launcher bashrisk); do sleep 0.05; done
kill -TERM $launcher; status=0; wait $launcher || status=$?
test $status = 143; test ! -e /proc/$program`),
		user(onPath+`echo 'Object.defineProperty(process, "platform", { value: "win32" })' > ~/windows.js
expect 2 'no programs for win32' node --require ~/windows.js bashrisk/bin/bashrisk.js version
chmod -x @bashrisk/*/bin/bashrisk
expect 2 'cannot start bashrisk' bashrisk version
sed -i 's/"version": ".*"/"version": "9.9.9"/' @bashrisk/*/package.json
expect 2 'is 9.9.9' bashrisk version
rm -r @bashrisk
expect 2 'optional dependency @bashrisk/linux-' bashrisk version`),
		user(`for tarball in /opt/packages/*.tgz; do
  tar -xOf $tarball package/package.json | jq -e '.scripts == null and .dependencies == null'
done`),
	)
}
