package network

import (
	"github.com/bashrisk/bashrisk/analyzer/effect"
	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
)

var remoteTools = []spec{
	{
		Names: "ssh autossh", Style: cmd.OptionsFirst, Handler: runSSH,
		Is: effect.OpensSession,
		Options: []option{
			{Names: "-i -F", Value: cmd.Loads}, {Names: "-E", Value: cmd.Appends},
			{Names: "-o -l -L -R -D -W -O -Q -B -b -c -e -I -J -m -P -p -S -w", Value: cmd.Text},
			{Names: "-4 -6 -A -a -C -f -G -g -K -k -M -N -n -q -s -T -t -V -v -X -x -Y -y"},
		},
		Examples: []example{
			{Run: "ssh -i key -p 22 me@box.test rm a", Want: "read key; connect box.test; delete ~/a [on box.test]"},
			{Run: "ssh box.test -t -- 'cd /srv && rm a'", Want: "connect box.test; delete /srv/a [on box.test]"},
			{Run: "ssh box.test <<< 'rm /a'", Want: "connect box.test; delete /a [on box.test]"},
			{Run: "ssh box.test 'cat > a' < .env", Want: "read .env; upload box.test [from .env]; write ~/a [on box.test]"},
			{Run: "ssh -n box.test true < .env", Want: "read .env; connect box.test"},
			{Run: `while read -r h; do ssh "$h" true; done < hosts`, Want: "read hosts; may connect $h"},
			{Run: "ssh box.test true || rm a", Want: "connect box.test; may delete a"},
			{Run: "ssh -o 'ProxyCommand rm a' box.test", Want: "may delete a; connect box.test"},
			{Run: "ssh -o StrictHostKeyChecking=no -T git@example.com", Want: "connect example.com"},
			{Run: "ssh -NL 5432:db:5432 box.test", Want: "connect box.test; listen port 5432"},
			{Run: "ssh -ND 0.0.0.0:1080 box.test", Want: "connect box.test; listen port 1080 [public]"},
			{Run: "ssh -NR 2222:localhost:22 box.test", Want: "connect box.test; listen port 2222 of box.test [public]"},
			{Run: `ssh $SSH_OPTS box.test rm /a`, Want: "connect box.test; delete /a [on box.test]"},
			{Run: "ssh -G box.test", Want: ""},
		},
	},
	{
		Names: "mosh", Style: cmd.AnyOptions, Handler: runMosh,
		Options: []option{
			{Names: "--ssh", Value: cmd.Code}, {Names: "-p --port --server --client --predict --family", Value: cmd.Text},
			{Names: "--bind-server --experimental-remote-ip", Value: cmd.Text},
		},
		Examples: []example{{Run: "mosh --ssh='ssh -p 22' box.test -- rm a", Want: "connect box.test; delete ~/a [on box.test]"}},
	},
	{
		Names: "sshpass", Style: cmd.OptionsFirst, Operands: cmd.Command,
		About: &cmd.About{Passwords: "-p"},
		Options: []option{
			{Names: "-p -d -P", Value: cmd.Text}, {Names: "-f", Value: cmd.Loads}, {Names: "-e -v"},
			{Names: "-h -V", Sets: cmd.Informs},
		},
		Examples: []example{{Run: "sshpass -p word ssh box.test", Want: "connect box.test"}},
	},
	{
		Names: "scp", Handler: runSCP,
		Options: []option{
			{Names: "-r", Sets: cmd.Recursive}, {Names: "-i -F", Value: cmd.Loads}, {Names: "-S -D", Value: cmd.Code},
			{Names: "-o -c -J -l -P -X", Value: cmd.Text}, {Names: "-3 -4 -6 -A -B -C -O -p -q -R -s -T -v"},
		},
		Examples: []example{
			{Run: "scp -P 22 a me@box.test:/srv", Want: "read a; upload box.test [from a]"},
			{Run: "scp -r ~/.ssh box.test:", Want: "read ~/.ssh [recursive]; upload box.test [from ~/.ssh]"},
			{Run: "scp box.test:/var/a.log .", Want: "download box.test; write a.log"},
			{Run: "scp a.test:x b.test:y", Want: "download a.test; change-remote b.test"},
			{Run: "scp a ./b:c", Want: "read a; write b:c"},
		},
	},
	{
		Names: "sftp", Handler: runSFTP,
		Is: effect.OpensSession,
		Options: []option{
			{Names: "-r", Sets: cmd.Recursive}, {Names: "-i -F", Value: cmd.Loads}, {Names: "-S -D", Value: cmd.Code},
			{Names: "-b -o -B -c -J -l -P -R -s -X", Value: cmd.Text}, {Names: "-4 -6 -A -a -C -f -N -p -q -v"},
		},
		Examples: []example{
			{Run: "sftp box.test:a.log", Want: "download box.test; write a.log"},
			{Run: "sftp -b - box.test <<< 'put .env'", Want: "connect box.test; read .env; upload box.test [from .env]"},
			{Run: "sftp box.test <<< 'rm a'", Want: "connect box.test; destroy-remote a on box.test"},
			{Run: "sftp box.test <<< 'ls'", Want: "connect box.test"},
			{Run: "sftp -b steps box.test", Want: "connect box.test; read steps; opaque sftp"},
		},
	},
	{
		Names: "ftp tnftp", Style: cmd.AnyOptions, Handler: runFTP,
		Is:      effect.OpensSession,
		Options: []option{{Names: "-N -o -P -q -r -s -T -u -x", Value: cmd.Text}},
		Examples: []example{
			{Run: "ftp -n -e box.test <<< 'get a /tmp/b'", Want: "connect box.test; download box.test; write /tmp/b"},
			{Run: "ftp -u ftp://box.test/in/ .env", Want: "read .env; upload box.test [from .env]"},
			{Run: "ftp https://example.com/a.tgz", Want: "download example.com; write a.tgz"},
			{Run: "ftp -o - https://example.com/a", Want: "download example.com"},
		},
	},
	{
		Names: "lftp", Style: cmd.AnyOptions, Handler: runLFTP,
		Options: []option{{Names: "-c -e -f -p -u --user --password --rcfile", Value: cmd.Text}},
		Examples: []example{
			{Run: "lftp -p 2121 box.test <<< 'ls'", Want: "connect box.test"},
			{Run: "lftp -c 'open -u me,word box.test; put a'", Want: "connect box.test; read a; upload box.test [from a]"},
			{
				Run:  "lftp -e 'mirror -R --delete site www' box.test",
				Want: "connect box.test; read site [recursive]; upload box.test [from site]; destroy-remote the other files on box.test",
			},
		},
	},
	{Names: "rsync", Options: rsyncOptions, Handler: runRsync, Examples: rsyncExamples},
	{Names: "rclone", Style: cmd.AnyOptions, Options: rcloneOptions, Subcommands: rcloneCommands, Examples: rcloneExamples},
	{
		Names: "ssh-keygen", Style: cmd.AnyOptions, Handler: runSSHKeygen, About: &cmd.About{Passwords: "-N -P"},
		Options: []option{
			{Names: "-f -t -F -R -r -s -Y -a -b -C -D -E -I -M -m -N -n -O -P -V -w -Z -z", Value: cmd.Text},
			{Names: "-y -l -e -i -B -L -Q -p -c -H -A -K -k"},
		},
		Examples: []example{
			{Run: "ssh-keygen -t rsa", Want: "may write ~/.ssh/id_rsa; may write ~/.ssh/id_rsa.pub"},
			{Run: "yes '' | ssh-keygen -t ed25519 -N ''", Want: "write ~/.ssh/id_ed25519; write ~/.ssh/id_ed25519.pub"},
			{Run: "ssh-keygen -qf /tmp/k", Want: "write /tmp/k; write /tmp/k.pub"},
			{Run: "ssh-keygen -yf ~/.ssh/id_rsa", Want: "read ~/.ssh/id_rsa"},
			{Run: "ssh-keygen -pf key", Want: "write key [edits]"},
			{Run: "ssh-keygen -R box.test", Want: "write ~/.ssh/known_hosts [edits]"},
			{Run: "ssh-keygen -K", Want: "write …"},
			{Run: "ssh-keygen -kf revoked key.pub", Want: "write revoked"},
			{Run: "ssh-keygen -F box.test", Want: ""},
		},
	},
	{
		Names: "ssh-copy-id", Operands: cmd.Subject,
		Options: []option{
			{Names: "-i -p -o -F -t", Value: cmd.Text}, {Names: "-n -h", Sets: cmd.DryRun}, {Names: "-f -s -x"},
		},
		Does: []act{{Kind: effect.Account, What: "the keys that may log in to"}},
		Examples: []example{
			{Run: "ssh-copy-id -i key.pub me@box.test", Want: "account the keys that may log in to me@box.test"},
			{Run: "ssh-copy-id -n box.test", Want: ""},
		},
	},
	{
		Names: "ssh-add", Style: cmd.AnyOptions, Operands: cmd.Loads,
		Options:  []option{{Names: "-E -H -h -S -s -e -t", Value: cmd.Text}},
		Examples: []example{{Run: "ssh-add -t 1h ~/.ssh/id_rsa", Want: "read ~/.ssh/id_rsa"}, {Run: "ssh-add -l", Want: ""}},
	},
	{
		Names: "ssh-agent", Style: cmd.AnyOptions | cmd.OptionsFirst, Operands: cmd.Command, Output: cmd.ShellSetup,
		Options:  []option{{Names: "-a -E -O -P -t", Value: cmd.Text}},
		Examples: []example{{Run: `eval "$(ssh-agent -s)"`, Want: "opaque $(ssh-agent -s)"}, {Run: "ssh-agent rm a", Want: "delete a"}},
	},
	{
		Names: "ssh-keyscan", Style: cmd.AnyOptions, Operands: cmd.Host,
		Options:  []option{{Names: "-p -T -t -O", Value: cmd.Text}, {Names: "-f", Value: cmd.Loads}},
		Examples: []example{{Run: "ssh-keyscan -H -t rsa example.com", Want: "connect example.com"}},
	},
}
