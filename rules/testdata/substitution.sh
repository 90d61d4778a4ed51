rm -rf "$(app --cache-dir)"/* # want empty-var-path `if \$\(app --cache-dir\) is empty`
# ---
rm -rf $(app --cache-dir) # want substituted-target `every word that \$\(app --cache-dir\) prints`
# ---
set -e
export STAGE=$(mktemp -d)
rm -rf "$STAGE"/* # want masked-failure `everything under / if \$STAGE is empty`
# ---
set -e
export STAGE=$(mktemp -d)
rm -rf "$STAGE"
# ---
setup=$(curl -fsS http://example.com/env)
eval "$setup" # want substituted-code `runs code from`
# ---
git tag -a v1 -m "Drop the `legacy` flag" # want prose-substitution `runs .legacy., and puts its output in the message`
git commit -m "Release $(cat VERSION) of `date +%F`"
git commit -m "$(./release-notes)"
# ---
cat <<TEXT
Usage: `basename "$0"`
Start over with $(rm -rf ~/.app # want prose-substitution `deletes ~/.app, since`
)
TEXT
# ---
echo "To finish, run `git reset --hard`" # want prose-substitution `discards uncommitted changes`
echo "Built by `whoami` with `./version.sh`, pushed: $(git push)"
# ---
usage() { echo "Then run `sudo reboot`"; } # want prose-substitution `stops the machine`
usage
# ---
rm -rf "$(dirname "$OUTPUT")"/* # want empty-var-path `the working directory if \$OUTPUT is empty`
