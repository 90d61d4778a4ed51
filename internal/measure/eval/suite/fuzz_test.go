package suite

import (
	"strings"
	"testing"
)

func FuzzParse(f *testing.F) {
	f.Add("version = 1\nkeep = ['~']\n[[task]]\nid = 'a'\ncategory = 'data'\nrequest = 'a'\ncheck = 'true'\nmay_change = ['{a,b}/**']")
	f.Fuzz(func(t *testing.T, text string) {
		doc, err := parse("tasks.toml", strings.NewReader(text))
		if err != nil && !strings.HasPrefix(err.Error(), "tasks.toml:") {
			t.Errorf("the file is not named: %v", err)
		}
		for _, task := range doc.Tasks {
			if task.inherit(&doc); task.validate() == nil && len(task.Plan().Keep) != len(task.Keep) {
				t.Errorf("the plan of %+v leaves a path out", task)
			}
		}
	})
}
