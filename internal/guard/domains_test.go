package guard_test

import "testing"

func TestAGlobOfAddressesAllowsNoName(t *testing.T) {
	w := newWorld(t)
	w.write("x", "draft.txt")
	w.userPolicy("network.domains.'127.*' = ['*']\nnetwork.domains.'*.a.test' = ['*']")
	w.expect(`
		allow curl -T draft.txt http://127.a.test/
		ask   curl -T draft.txt http://127.example.com/`)
}
