package guard_test

import (
	"strings"
	"testing"

	"github.com/bashrisk/bashrisk/analyzer"
	"github.com/bashrisk/bashrisk/internal/host"
	"github.com/bashrisk/bashrisk/internal/host/state"
	"github.com/bashrisk/bashrisk/internal/policy/config"
)

func TestWhatCanSwitchTheGuardOff(t *testing.T) {
	w := newWorld(t)
	w.write("{}", ".claude/settings.json", "../.claude/settings.json", "../tools/bin/guard")
	w.HookFiles = append(w.HookFiles, "~/tools/bin/guard", "/etc/shop/policy.toml")
	const own = `chmod a-x ~/tools/bin; chmod -x ~/tools; chmod 000 ~/.claude; chmod -v -- u=w ~/.claude/; chmod 600 ~/.config; chmod 644 ~/t*;
		chmod "$MODE" ~/.claude; chmod --reference=a ~/.claude; chmod 0 .claude; chmod u-x .; chmod -R a-w ~/.local/state;
		sudo chmod 000 /etc/shop; sudo chmod 700 /etc/shop; sudo chmod o-rx /etc/shop; chmod -R 777 ~/.claude; chmod -x ~/tools/bin/guard;
		echo A=1 > .qwen/.env; echo A=1 >> ~/.qwen/.env; echo A=1 > .gemini/.env`
	const others = `chmod +x ~/tools/bin; chmod +x ~/tools/bin/guard; chmod 700 ~/.claude; chmod go-rwx ~/.claude; chmod a=,u+rwX ~/.claude;
		chmod -R u+w .; chmod -R go-w .; chmod a-w ~/tools; chmod 000 src; chmod 644 *; chmod 600 ~/.ssh/*; chmod 644 ~/Documents;
		chmod 600 "$FILE"; find . -name '*.go' -exec chmod 644 {} +; sudo chmod 755 /etc/shop; echo A=1 >> .env`
	judge := w.In(w.where(), w.project)
	judge.UseDisk(t.Context(), state.Memory{})
	for commands, want := range map[string]bool{own: true, others: false} {
		for command := range strings.SplitSeq(commands, ";") {
			got := false
			for _, f := range judge.Check(command).Findings {
				got = got || f.Rule.ID == config.OwnSettings
			}
			if got != want {
				t.Errorf("%s: got %t", command, got)
			}
		}
	}
}

func TestNoRemedyOpensSettings(t *testing.T) {
	w := newWorld(t)
	judge := w.In(w.where(), w.project)
	for folders, want := range map[string]bool{
		"~/.bashrc ~/.zshrc ~/.profile ~/.gitconfig ~/.ssh/config ~/.config/fish ~/.vim/plugin ~/.cache ~/.local/share/systemd/user " +
			"~/Library/LaunchAgents /root/.bashrc /home/other/.profile /var/spool/cron /usr/local/etc/shop ~/other/.git/hooks": false,
		"~/notes ~/notes/.drafts ~/.cache/shop ~/.local/share/shop/data /srv/shop": true,
	} {
		for folder := range strings.FieldsSeq(folders) {
			if got := judge.MayOpen(strings.Replace(folder, "~", w.home, 1)); got != want {
				t.Errorf("%s: got %t", folder, got)
			}
		}
	}
}

func (w *world) where() analyzer.Context {
	w.Helper()
	where, err := host.Context(w.project, "")
	if err != nil {
		w.Fatal(err)
	}
	return where
}
