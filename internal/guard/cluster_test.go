package guard_test

import "testing"

func TestTheCurrentContextTellsALiveCluster(t *testing.T) {
	w := newWorld(t)
	t.Setenv("KUBECONFIG", "")
	w.write("current-context: kind-shop\n", "../.kube/config")
	w.expect(`
		allow kubectl apply -f a.yml; helm upgrade --install a b; kubectl scale deploy/a --replicas=0
		ask   kubectl --context eu-1 apply -f a.yml => deploys`)
	w.write("current-context: eu-1\n", "../.kube/config")
	w.expect(`
		ask   kubectl apply -f a.yml => deploys
		allow kubectl get pods; kubectl --context minikube apply -f a.yml`)
}

func TestALocalClusterInAnyKubeconfig(t *testing.T) {
	w := newWorld(t)
	t.Setenv("KUBECONFIG", "")
	w.write(`{"current-context": "kind-shop"}`, "../as.json")
	w.write("\uFEFFcurrent-context: 'minikube' # ours\r\n", "../.kube/config")
	w.write("current-context: eu-1 # not dev\n", "../commented")
	w.write("current-context:\n  eu-1\n", "../folded")
	w.write(`current-context: ""`, "../blank")
	w.write("current-context: [", "../broken")
	w.expect(`
		allow kubectl apply -f a.yml
		allow kubectl --kubeconfig ~/as.json apply -f a.yml
		allow KUBECONFIG=$HOME/absent::$HOME/blank:$HOME/as.json:$HOME/folded kubectl apply -f a.yml
		ask   kubectl --kubeconfig ~/commented apply -f a.yml => deploys
		ask   KUBECONFIG=$HOME/folded:$HOME/as.json kubectl apply -f a.yml => deploys
		ask   KUBECONFIG=$HOME/broken:$HOME/as.json kubectl apply -f a.yml => deploys
		ask   date > new; KUBECONFIG=$PWD/new:$HOME/as.json kubectl apply -f a.yml => deploys`)
}
