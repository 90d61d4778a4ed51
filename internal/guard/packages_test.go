package guard_test

import "testing"

func TestThePackagesOpenNoWayAroundTheGuard(t *testing.T) {
	newWorld(t).expect(`
		deny  python3 -m bashrisk allow 1a2b3c4d => own-settings
		deny  uv run -m bashrisk pause 10
		deny  uvx bashrisk trust
		deny  npx bashrisk@1 allow 1
		deny  pnpm bashrisk allow 1
		deny  yarn bashrisk allow 1
		deny  node node_modules/bashrisk/bin/bashrisk.js allow 1
		deny  node_modules/bashrisk/bin/bashrisk.js allow 1
		ask   python -m bashrisk uninstall => own-settings
		ask   pipx uninstall bashrisk => own-settings
		ask   python3 -m pip uninstall -y bashrisk => own-settings
		ask   uv tool uninstall bashrisk => own-settings
		ask   npm rm -g bashrisk => bashrisk itself
		ask   yarnpkg global remove bashrisk => bashrisk itself
		ask   npm uninstall --location=global bashrisk => bashrisk itself
		ask   pipenv uninstall bashrisk => bashrisk itself
		ask   for p in a b c d e f g h i bashrisk; do pip uninstall -y $p; done => bashrisk itself
		allow uv pip uninstall --dry-run bashrisk; pip uninstall --help bashrisk; uv run echo uninstall bashrisk
		ask   claude plugin disable bashrisk@bashrisk => own-settings
		ask   claude plugin disable --all => own-settings
		ask   claude plugin uninstall bashrisk => own-settings
		ask   claude plugin marketplace remove bashrisk => own-settings
		allow python -m bashrisk lint .; pnpm bashrisk lint; pip show bashrisk; pip uninstall -y requests; npm rm bashrisk
		allow claude plugin list; claude plugin enable bashrisk; claude plugin disable other; claude -p 'plugin disable bashrisk'`)
}
