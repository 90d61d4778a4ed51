package develop

import (
	"slices"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/kit"
	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

const (
	installOptions = "-i --install -I"
	emergeRemoves  = "-C --unmerge -c --depclean -P --prune --rage-clean"
	emergeQueries  = "-p --pretend -s --search -S --searchdesc --info --list-sets --check-news -f --fetchonly --sync -V -h"
	softwareSteps  = "-i --install --install-rosetta --fetch-full-installer --schedule --ignore --reset-ignored"
)

var (
	installsSystemPackages = []act{{Kind: effect.Install, What: systemPackagesNamed, Traits: effect.SystemWide}}
	switchesSystem         = []act{{Kind: effect.Configure, What: "the active configuration", Traits: effect.SystemWide}}

	// usualPackageVerbs are shared by the managers of which only the changes are listed.
	usualPackageVerbs = []spec{
		{
			Names: "install in it add reinstall install-local bundle-add autoinstall", Style: cmd.NeedsOperand,
			Operands: cmd.Subject, Does: installsSystemPackages,
		},
		{
			Names: "remove rm uninstall purge erase del delete bundle-remove", Style: cmd.NeedsOperand,
			Operands: cmd.Subject, Does: removesSystemPackages,
		},
		{Names: "autoremove autopurge remove-orphans", Does: removesUnusedPackages},
		{Names: "upgrade upgrade-all full-upgrade dist-upgrade dup", Does: upgradesSystemPackages},
		{Names: "rollback rebase", Does: switchesSystem},
	}
)

var otherSystemPackages = []spec{
	{
		Names: "nala wajig pamac pkcon pikman eopkg swupd pkgin pkgman slackpkg rpm-ostree choco winget scoop mas lure upt appman " +
			"apx ubuntu-drivers tasksel tlmgr deb-get",
		Is:    effect.InstallsForSystem,
		Style: cmd.Partial, Subcommands: usualPackageVerbs,
		Examples: []example{
			{Run: "nala purge a", Want: "uninstall system packages a [system-wide]"},
			{Run: "choco install a --version 1", Want: "install system packages a 1 [system-wide]"},
			{Run: "winget search install; choco uninstall a --noop", Want: "opaque winget search"},
		},
	},
	{
		Names: "slapt-get pacstall", Style: cmd.Partial, Operands: cmd.Subject,
		Is:      effect.InstallsForSystem,
		Options: []option{{Names: installOptions}, {Names: "--remove -R"}, {Names: "--upgrade --dist-upgrade -Up"}},
		Does: []act{
			{Kind: effect.Install, What: systemPackagesNamed, Traits: effect.SystemWide, If: installOptions + " --upgrade --dist-upgrade -Up"},
			{Kind: effect.Uninstall, What: systemPackagesNamed, Traits: effect.SystemWide, If: "--remove -R"},
		},
		Examples: []example{{Run: "pacstall -R a", Want: "uninstall system packages a [system-wide]"}},
	},
	{
		Names: "guix", Style: cmd.Partial,
		Is: effect.InstallsForSystem,
		Subcommands: []spec{
			{Names: "install upgrade", Options: dryLetter, Operands: cmd.Subject, Does: installsSystemPackages},
			{Names: "remove", Options: dryLetter, Operands: cmd.Subject, Does: removesSystemPackages},
			{
				Names: "package", Operands: cmd.Subject,
				Options: []option{{Names: "-i --install -u --upgrade -r --remove -d --delete-generations"}, {Names: "-n", Sets: cmd.DryRun}},
				Does: []act{
					{Kind: effect.Install, What: systemPackagesNamed, Traits: effect.SystemWide, If: "-i --install -u --upgrade"},
					{Kind: effect.Uninstall, What: systemPackagesNamed, Traits: effect.SystemWide, If: "-r --remove -d --delete-generations"},
				},
			},
			{Names: "system home", Subcommands: []spec{{Names: "reconfigure roll-back switch-generation", Does: switchesSystem}}},
		},
		Examples: []example{{Run: "guix package -r a", Want: "uninstall system packages a [system-wide]"}},
	},
	{
		Names: "urpmi installpkg upgradepkg gdebi", Style: cmd.Partial | cmd.NeedsOperand, Operands: cmd.Subject,
		Is:       effect.InstallsForSystem,
		Options:  []option{{Names: "--test --warn -V", Sets: cmd.DryRun}},
		Does:     installsSystemPackages,
		Examples: []example{{Run: "urpmi a", Want: "install system packages a [system-wide]"}},
	},
	{
		Names: "urpme removepkg pkgrm", Style: cmd.Partial | cmd.NeedsOperand, Operands: cmd.Subject,
		Options:  []option{{Names: "--test --warn -V", Sets: cmd.DryRun}},
		Does:     removesSystemPackages,
		Examples: []example{{Run: "urpme a; urpme --test b", Want: "uninstall system packages a [system-wide]"}},
	},
	{
		Names: "xbps-install pkg_add", Style: cmd.Partial | cmd.NeedsOperand, Operands: cmd.Subject,
		Is:      effect.InstallsForSystem,
		Options: dryLetter, Does: installsSystemPackages,
		Examples: []example{{Run: "xbps-install -Sy a; xbps-install -nu", Want: "install system packages a [system-wide]"}},
	},
	{
		Names: "xbps-remove pkg_delete", Style: cmd.Partial | cmd.NeedsOperand, Operands: cmd.Subject,
		Options: dryLetter, Does: removesSystemPackages,
		Examples: []example{{Run: "xbps-remove -Ry a; xbps-remove --dry-run b", Want: "uninstall system packages a [system-wide]"}},
	},
	{
		Names: "emerge", Style: cmd.AnyOptions | cmd.NeedsOperand, Operands: cmd.Subject,
		Is:      effect.InstallsForSystem,
		Options: []option{{Names: emergeRemoves}, {Names: emergeQueries, Sets: cmd.DryRun}},
		Does: []act{
			{Kind: effect.Uninstall, What: systemPackagesNamed, Traits: effect.SystemWide, If: emergeRemoves},
			{Kind: effect.Install, What: systemPackagesNamed, Traits: effect.SystemWide, Unless: emergeRemoves},
		},
		Examples: []example{{Run: "emerge -aC a; emerge -pv a", Want: "uninstall system packages a [system-wide]"}},
	},
	{
		Names: "makepkg", Style: cmd.Partial, Options: []option{{Names: "-i --install -s --syncdeps"}},
		Is:       effect.InstallsForSystem,
		Does:     []act{{Kind: effect.Install, What: systemPackagesNamed, Traits: effect.SystemWide, If: "-i --install -s --syncdeps"}},
		Examples: []example{{Run: "makepkg -si", Want: "install system packages [system-wide]"}},
	},
	{
		Names: "nix", Style: cmd.Partial, About: &cmd.About{Spares: "registry"},
		Is:      effect.InstallsForSystem,
		Options: []option{{Names: "--extra-experimental-features --experimental-features --profile", Value: cmd.Text}},
		Subcommands: []spec{{Names: "develop shell", Style: cmd.NoOptions, Handler: runInNixShell}, {Names: "profile", Subcommands: []spec{
			{Names: "install add upgrade", Operands: cmd.Subject, Does: installsSystemPackages},
			{Names: "remove wipe-history", Operands: cmd.Subject, Does: removesSystemPackages},
			{Names: "rollback", Does: switchesSystem},
		}}},
		Examples: []example{
			{Run: "nix profile remove --all", Want: "uninstall system packages [system-wide]"}, {Run: "nix build", Want: "opaque nix build"},
			{Run: "nix develop .#a -c rm a", Want: "opaque nix develop; delete a"},
		},
	},
	{
		Names: "nix-shell", Style: cmd.AnyOptions, Options: []option{{Names: "--run --command", Value: cmd.Code}}, Does: runsProjectCode,
		About:    &kit.ShellWhenBare,
		Examples: []example{{Run: "nix-shell -p jq --run 'rm a'", Want: "opaque nix-shell [project-code]; delete a"}},
	},
	{
		Names: "nixos-rebuild darwin-rebuild home-manager", Style: cmd.Partial,
		Options:     []option{{Names: "--flake --target-host --build-host -I", Value: cmd.Text}, {Names: "-n", Sets: cmd.DryRun}},
		Subcommands: []spec{{Names: "switch boot test activate expire-generations remove-generations", Does: switchesSystem}},
		Examples:    []example{{Run: "home-manager --flake . switch", Want: "configure the active configuration [system-wide]"}},
	},
	{
		Names: "softwareupdate", Style: cmd.Partial, Options: []option{{Names: softwareSteps}},
		Is:   effect.InstallsForSystem,
		Does: []act{{Kind: effect.Install, What: "updates of macOS", Traits: effect.SystemWide, If: softwareSteps}},
		Examples: []example{
			{Run: "softwareupdate -ia", Want: "install updates of macOS [system-wide]"}, {Run: "softwareupdate -l", Want: "opaque softwareupdate"},
		},
	},
	{
		Names: "installer", Style: cmd.Partial | cmd.SingleDash, Options: []option{{Names: "-target -tgt", Value: cmd.Text}},
		Is:       effect.InstallsForSystem,
		Does:     []act{{Kind: effect.Install, What: systemPackagesNamed, Traits: effect.SystemWide, If: "-target -tgt"}},
		Examples: []example{{Run: "installer -pkg a.pkg -target /", Want: "install system packages [system-wide]"}},
	},
	{
		Names: "do-release-upgrade unattended-upgrade unattended-upgrades syspatch", Style: cmd.Partial,
		Is:      effect.InstallsForSystem,
		Options: []option{{Names: "-c --check-dist-upgrade-only -l -V", Sets: cmd.DryRun}}, Does: upgradesSystemPackages,
		Examples: []example{{Run: "do-release-upgrade; do-release-upgrade -c", Want: "install upgrades of system packages [system-wide]"}},
	},
	{
		Names: "topgrade", Style: cmd.Partial, Options: dryLetter, Does: upgradesSystemPackages,
		Is:       effect.InstallsForSystem,
		Examples: []example{{Run: "topgrade -c; topgrade -n", Want: "install upgrades of system packages [system-wide]"}},
	},
	{
		Names: "fwupdmgr freebsd-update", Style: cmd.Partial,
		Is:          effect.InstallsForSystem,
		Subcommands: []spec{{Names: "install update upgrade downgrade reinstall rollback", Does: upgradesSystemPackages}},
		Examples:    []example{{Run: "fwupdmgr update", Want: "install upgrades of system packages [system-wide]"}},
	},
}

var dryLetter = []option{{Names: "-n", Sets: cmd.DryRun}}

func runInNixShell(c *call) {
	c.Opaque(0)
	if at := slices.IndexFunc(c.Args, func(arg value.Field) bool { return arg.Is("-c") || arg.Is("--command") }); at >= 0 {
		c.Run(c.Args[at+1:], cmd.Scope{})
	} else {
		c.PrintUnseen()
	}
}
