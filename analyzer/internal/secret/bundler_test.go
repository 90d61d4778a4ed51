package secret

import "testing"

func TestBundlersLoginsAreWithheld(t *testing.T) {
	for _, c := range []struct {
		name, value string
		stays       bool
	}{
		{"BUNDLE_GEMS__EXAMPLE__COM", "user:word", false}, {"BUNDLE_GITHUB__HTTPS", "true", true},
		{"BUNDLE_BUILD__PG", "--with-pg=/opt/pg", true}, {"BUNDLE_JOBS", "4", true},
	} {
		if _, stays := ValueWithout(c.name, c.value); stays != c.stays {
			t.Errorf("%s: stays is %v", c.name, stays)
		}
	}
}
