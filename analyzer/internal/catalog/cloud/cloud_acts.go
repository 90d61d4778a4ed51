package cloud

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/catalog/kit"

	cmd "github.com/bashrisk/bashrisk/analyzer/internal/command"
	"github.com/bashrisk/bashrisk/analyzer/internal/lang/query"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
)

// service names the other side, whose address lies in the tool's own settings.
func (c *cloudCall) service() string { return "the service behind " + c.program }

// act records an effect on what the command line names.
func (c *cloudCall) act(kind effect.Kind, what string) { c.actAs(kind, what, 0) }

func (c *cloudCall) actAs(kind effect.Kind, what string, traits effect.Traits) {
	// The operands of a change may be passwords, which no message should repeat.
	c.actOn(kind, what, traits, kind != effect.ChangeRemote && kind != effect.Account)
}

func (c *cloudCall) actOn(kind effect.Kind, what string, traits effect.Traits, isNamed bool) {
	spelled := []string{c.Name}
	if isNamed {
		for _, word := range c.rest()[:min(2, len(c.rest()))] {
			if !effect.IsSecretVariable(c.optionBefore(word)) && !strings.Contains(word.String(), "=") {
				spelled = append(spelled, value.Abbreviate(word.String()))
			}
		}
	}
	resource, names := c.resource(isNamed)
	c.On(resource, names...).Do(kind, what+" `"+strings.Join(spelled, " ")+"`", traits|c.reach())
	c.PrintUnseen()
}

// reach tells an emulator on this machine from the real service.
func (c *cloudCall) reach() effect.Traits {
	if endpoint, ok := c.Value("--endpoint-url"); ok && !endpoint.Empty() && cmd.IsLoopback(cmd.HostOf(endpoint.Word)) {
		return effect.Loopback
	}
	return 0
}

func (c *cloudCall) upload(payload effect.Payload) {
	if payload.Origin.Has(cmd.LocalData) && !c.Is(cmd.DryRun) {
		c.Emit(effect.Upload, c.Implied(c.service()), c.reach(), payload)
	}
}

// sent returns where the arguments and the input come from, apart from the credentials that the tool logs in with.
func (c *cloudCall) sent() effect.Payload {
	payload := c.Stdin().Payload()
	for _, arg := range c.Args {
		_, text, joined := arg.Cut("=")
		if !joined {
			text = arg.Word
		}
		if effect.IsSecretVariable(cmp.Or(c.optionBefore(arg), c.optionBefore(arg.With(text)))) {
			continue
		}
		payload = payload.Merge(text.Payload())
		for _, mark := range []string{"file://", "fileb://", "@"} {
			if strings.HasPrefix(text.Prefix(), mark) {
				payload = payload.Merge(c.Read(arg.With(text.Drop(len(mark)))).Payload())
			}
		}
	}
	return payload
}

// isSecretFile leaves out a token from a variable or another tool, which is how deployments are given theirs.
func isSecretFile(payload effect.Payload) bool {
	return payload.Origin.Has(effect.FromSecret) && payload.Origin.Has(effect.FromFile)
}

// entrust records that data goes to a store for secrets, which is an upload but no leak.
func (c *cloudCall) entrust(payload effect.Payload) {
	if isSecretFile(payload) {
		payload.Origin &^= effect.FromSecret
		c.upload(payload)
	}
}

func cloudWorksLocally(c *cloudCall) { c.PrintUnseen() }
func cloudPrintsSetup(c *cloudCall)  { c.Print(c.Produce(value.Setup)) }

func cloudRunsProject(c *cloudCall) {
	c.Opaque(effect.ProjectCode)
	c.PrintUnseen()
}

func cloudReads(c *cloudCall) {
	c.Do(effect.Connect, c.service(), c.reach())
	c.PrintUnseen()
}

func cloudChanges(c *cloudCall)  { c.change("remote resources, with", 0) }
func cloudDeploys(c *cloudCall)  { c.change("remote resources, with", effect.Deploys) }
func cloudDisrupts(c *cloudCall) { c.change("a live service, with", effect.Disrupts) }

func cloudOpensUp(c *cloudCall) { c.change("who can reach a service, with", effect.Disrupts) }

func (c *cloudCall) change(what string, traits effect.Traits) {
	if payload := c.sent(); isSecretFile(payload) {
		c.upload(payload)
	}
	c.actAs(effect.ChangeRemote, what, traits)
}

func cloudStoresSecret(c *cloudCall) {
	c.entrustArguments()
	c.act(effect.ChangeRemote, "remote resources, with")
}

// cloudReplacesSecret is for a store that keeps no older versions, and never shows a value again.
func cloudReplacesSecret(c *cloudCall) {
	c.entrustArguments()
	c.actOn(effect.DestroyRemote, "any earlier value of the secret, with", 0, false)
}

func (c *cloudCall) entrustArguments() {
	payload := c.sent()
	for _, file := range c.Values("--data-file --file") {
		payload = payload.Merge(c.Read(file).Payload())
	}
	c.entrust(payload)
}

func cloudDestroys(c *cloudCall)  { c.act(effect.DestroyRemote, "remote resources, with") }
func cloudDropsData(c *cloudCall) { c.act(effect.DropData, "stored data, with") }
func cloudTakesDown(c *cloudCall) {
	c.actOn(effect.ChangeRemote, "what is running, with", effect.Disrupts, true)
}
func cloudMayDestroy(c *cloudCall) {
	c.act(effect.DestroyRemote, "whatever is replaced or removed by an unattended")
}
func cloudEndsAudit(c *cloudCall) {
	c.act(effect.DestroyRemote, "the audit trail or a safeguard, with")
}
func cloudGrantsWide(c *cloudCall)  { c.act(effect.Account, "who has access, with") }
func cloudEscapesHost(c *cloudCall) { c.act(effect.Escape, "the node, with") }

func cloudPrintsSecret(c *cloudCall) { c.Print(kit.SecretOutput(c.call, 0)) }

// cloudExportsSecret prints assignments for eval.
func cloudExportsSecret(c *cloudCall) { c.Print(kit.SecretOutput(c.call, value.Setup)) }

// cloudPrintsNamed prints one setting, which is a secret if its name says so, or else all of them.
func cloudPrintsNamed(c *cloudCall) {
	if len(c.rest()) == 0 {
		cloudPrintsSecret(c)
		return
	}
	if slices.ContainsFunc(c.rest(), mayNameCredential) {
		cloudPrintsSecret(c)
	} else {
		cloudReads(c)
	}
}

func mayNameCredential(name value.Field) bool {
	text, known := name.Known()
	text = strings.ToUpper(strings.ReplaceAll(text, "-", "_"))
	return !known || effect.IsSecretVariable(text) || (fitsAny(credentialNames, " ", text) && !fitsAny(referenceNames, " ", text))
}

const (
	credentialNames = "*DATABASE_URL *DB_URL *REDIS_URL *MONGODB_URI *CONNECTION_STRING* *CONNECTION_URI *DSN *KUBECONFIG* *KUBE_CONFIG* " +
		"*PASSWORD* *SECRET* *CREDENTIAL* *PRIVATE_KEY* *PRIMARY_KEY *ADMIN_KEY *CLIENT_KEY"
	// referenceNames say where a credential is.
	referenceNames = "*_ARN *_ARNS *_ID *_IDS *_NAME *_NAMES *_PATH *_FILE"
)

// cloudSavesSecret writes secrets to the file that an option names, or else prints them.
func cloudSavesSecret(c *cloudCall) {
	if file, ok := c.Value("--out-file --output-file --file"); ok {
		c.Write(file, kit.SecretOutput(c.call, 0))
		return
	}
	cloudPrintsCredential(c)
}

// cloudRunsQuery finds the SQL statements that empty or drop a table.
func cloudRunsQuery(c *cloudCall) {
	texts := c.Stdin()
	for _, arg := range append(c.Values("--command --sql --query-string"), c.rest()...) {
		texts = append(slices.Clip(texts), arg.Word)
	}
	for _, file := range c.Values("--file") {
		texts = append(slices.Clip(texts), c.Read(file)...)
	}
	if kit.DestroysData(c.call, query.MySQL, texts...) {
		cloudDropsData(c)
	} else {
		cloudChanges(c)
	}
}

// runOnMachine runs the code that an option or the words after "--" give on another machine, as ssh does.
func runOnMachine(c *cloudCall, options string, scope cmd.Scope) {
	code, ok := c.Value(options)
	if !ok {
		argv := kit.AfterDashes(c.call)
		if len(argv) > 0 && strings.HasPrefix(argv[0].Prefix(), "-") {
			argv = cmd.Parse(c.Shell, &sshArguments, c.Name, argv, c.Span).Operands
		}
		code, ok = value.Join(argv), len(argv) > 0
	}
	piped := kit.PipedData(c.call)
	c.Do(effect.Connect, c.service(), 0)
	c.upload(piped.Payload())
	if piped == nil {
		scope.Stdin = value.Of("")
	}
	switch {
	case c.Is(cmd.DryRun):
	case ok:
		c.RunCode(code, scope)
	case piped != nil:
		c.RunShell(scope)
	default:
		c.Opaque(0) // a session, which can carry anything
	}
}

// sshArguments skips the options that a tool passes on to ssh.
var sshArguments = spec{
	Style:   cmd.OptionsFirst | cmd.AnyOptions,
	Options: []option{{Names: "-L -R -D -i -o -p -l -J -F", Value: cmd.Text}},
}

func cloudRunsOnMachine(c *cloudCall) {
	host := "the machine"
	if name, ok := c.Value("--name"); ok {
		host = name.String()
	} else if len(c.rest()) > 0 {
		host = c.rest()[0].String()
	}
	runOnMachine(c, "--command --ssh-command --scripts -c", cmd.Scope{Host: value.Abbreviate(host)})
}

func cloudRunsInApp(c *cloudCall) {
	runOnMachine(c, "--command -C", cmd.Scope{Host: "the app's container", Container: &cmd.Container{}})
}

// runWithSecrets runs a local command that is handed secrets in its environment.
func runWithSecrets(c *call) {
	argv := c.Operands
	if c.Dashes >= 0 {
		argv = kit.AfterDashes(c)
	}
	code, ok := c.Value("--command")
	switch {
	case ok:
		c.RunCode(code, cmd.Scope{})
	case len(argv) > 0 && (argv[0].Is("printenv") || (len(argv) == 1 && argv[0].Is("env"))):
		c.Print(kit.SecretOutput(c, 0))
	default:
		c.Run(argv, cmd.Scope{})
	}
}
