package cloud

import (
	"errors"
	"io/fs"
	"path"

	"github.com/bashrisk/bashrisk/analyzer/effect"
	"github.com/bashrisk/bashrisk/analyzer/internal/glob"
	"github.com/bashrisk/bashrisk/analyzer/internal/value"
	"github.com/bashrisk/bashrisk/analyzer/internal/world"
	"github.com/bashrisk/bashrisk/internal/base/kubeconfig"
	"github.com/bashrisk/bashrisk/internal/base/wordlist"
)

// chosenContext is the subject under which the context is remembered that the source has switched to.
const chosenContext = "kubernetes context"

// localContexts are the names that the tools for a cluster on this machine give it.
const localContexts = "kind-* k3d-* minikube* colima* docker-desktop docker-for-desktop rancher-desktop orbstack microk8s"

// kubeContext returns the name of the cluster that a call goes to, and whether anything tells of one.
func (c *cloudCall) kubeContext() (name string, told bool) {
	if context, ok := c.Value("--context --kube-context"); ok {
		return context.String(), true
	}
	if server, ok := c.Value("--server --cluster"); ok {
		return server.String(), true
	}
	file, hasFile := c.Value(kubeconfig.Option)
	if chosen, sure := c.Recall(chosenContext); chosen != nil && !hasFile {
		if name, known := chosen.Known(); known && sure {
			return name, true
		}
		return "", true
	}
	listed, _ := c.Getenv(kubeconfig.Variable).Known()
	home, _ := c.Getenv("HOME").Known()
	files := kubeconfig.Files(file.String(), listed, home)
	name, doubt := kubeconfig.Context(files, c.readKubeconfig)
	if doubt != nil {
		name = ""
	}
	if file.String() != "" || listed != "" {
		return name, true
	}
	_, _, err := c.statKubeconfig(files[0])
	return name, !errors.Is(err, fs.ErrNotExist)
}

var errUnseenKubeconfig = errors.New("the disk does not tell what the file holds")

// statKubeconfig gives fs.ErrNotExist for any file that is not one of the disk.
func (c *cloudCall) statKubeconfig(file string) (origin string, info fs.FileInfo, err error) {
	if c.World() == nil || !path.IsAbs(file) {
		return "", nil, fs.ErrNotExist
	}
	return c.World().Stat(glob.Quote(file))
}

// readKubeconfig gives fs.ErrNotExist only for a file that is surely missing.
func (c *cloudCall) readKubeconfig(file string) ([]byte, error) {
	const limit = 1 << 20
	origin, info, err := c.statKubeconfig(file)
	if err == nil && info.Mode().IsRegular() && info.Size() <= limit {
		text, err := c.World().Read(origin, limit)
		return []byte(text), err
	}
	if c.World() != nil && path.IsAbs(file) && c.World().Look(glob.Quote(file), true).Kinds == world.Absent {
		return nil, fs.ErrNotExist
	}
	return nil, errUnseenKubeconfig
}

// isLive reports whether a cluster may have users: it is neither on this machine nor named as one for trying things.
func isLive(context string) bool {
	return !fitsAny(localContexts, " ", context) &&
		(!wordlist.HasWordOf("dev development local test sandbox", context) || namesProduction(context))
}

func namesProduction(name string) bool { return wordlist.HasWordOf("prod production prd live", name) }

// onLiveCluster takes a cluster that is not named for a live one.
func onLiveCluster(c *cloudCall, does func(*cloudCall)) {
	if context, _ := c.kubeContext(); isLive(context) {
		does(c)
	} else {
		cloudChanges(c)
	}
}

func clusterDeploys(c *cloudCall)   { onLiveCluster(c, cloudDeploys) }
func clusterDisrupts(c *cloudCall)  { onLiveCluster(c, cloudDisrupts) }
func clusterTakesDown(c *cloudCall) { onLiveCluster(c, cloudTakesDown) }
func clusterOpensUp(c *cloudCall)   { onLiveCluster(c, cloudOpensUp) }

// appliesToLive is for the commands that send any object at all, and so count as deploying only on evidence.
func (c *cloudCall) appliesToLive() bool {
	context, told := c.kubeContext()
	namespace, _ := c.Value("-n --namespace")
	return isLive(context) && (told || namesProduction(namespace.String()))
}

func kubectlSwitches(c *cloudCall) {
	if rest := c.rest(); len(rest) > 0 {
		c.Remember(chosenContext, rest[0].Word)
	}
	cloudSetsUp(c)
}

// localClusterStarts is for the commands that make their cluster the default.
func localClusterStarts(c *cloudCall) {
	c.Remember(chosenContext, value.Text("kind-"+c.program))
	cloudSetsUp(c)
}

// remoteClusterChosen is for the commands that fetch a cluster's credentials, and make it the default.
func remoteClusterChosen(c *cloudCall) {
	c.Remember(chosenContext, value.Text(c.program))
	c.Do(effect.Connect, c.service(), 0)
	c.Do(effect.Configure, "the set-up of kubectl", 0)
	c.PrintUnseen()
}
